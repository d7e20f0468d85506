"""Frozen ImageNet features from MobileNetV2."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from whichone.base.arrays import Floats, Pixels
from whichone.models.store import Checkpoint, Models

CHECKPOINT = Checkpoint(
    "timm/mobilenetv2_100.ra_in1k", "5afa12513b048c79b9147a5d210e9bdc50035481", ("model.safetensors",)
)
WIDTH = 1280
SIDE_PX = 128
"""A third of the cost of the 224 that it was trained on; few objects fill more of a 640x480 frame."""

_REPEATS_AND_STRIDE = ((2, 2), (3, 2), (4, 2), (3, 1), (3, 2), (1, 1))
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32) * 255


class MobileNet:
    def __init__(self, models: Models) -> None:
        self._session = models.open(models.prepared(CHECKPOINT, "mobilenet-v1", _prepare) / "trunk.onnx")

    def features(self, pictures: Sequence[Pixels]) -> Floats:
        """(pictures, WIDTH), of RGB pictures of any size."""
        rows = [self._session.run(None, {"picture": as_input(picture)})[0] for picture in pictures]
        return np.array(rows, np.float32).reshape(-1, WIDTH)


def as_input(picture: Pixels) -> Floats:
    method = cv2.INTER_AREA if min(picture.shape[:2]) > SIDE_PX else cv2.INTER_LINEAR
    square = cv2.resize(picture, (SIDE_PX, SIDE_PX), interpolation=method)
    return ((square - _MEAN) / _DEVIATION).transpose(2, 0, 1)[None]


def _prepare(source: Path, out: Path) -> None:
    from whichone.models.graph import Graph

    graph = Graph(source / "model.safetensors")

    def layer(x: str, convolution: str, norm: str, *, stride: int = 1, linear: bool = False) -> str:
        """A convolution with its batch normalisation folded in."""
        kernel = graph.weight(f"{convolution}.weight")
        gain = graph.weight(f"{norm}.weight") / np.sqrt(graph.weight(f"{norm}.running_var") + 1e-5)
        bias = graph.weight(f"{norm}.bias") - gain * graph.weight(f"{norm}.running_mean")
        weights = graph.constant(kernel * gain[:, None, None, None]), graph.constant(bias)
        groups = len(kernel) if kernel.shape[1] == 1 else 1
        x = graph.op("Conv", x, *weights, strides=[stride] * 2, pads=[kernel.shape[2] // 2] * 4, group=groups)
        return x if linear else graph.op("Clip", x, graph.constant(0), graph.constant(6))

    x = layer(graph.input("picture", np.float32, [1, 3, SIDE_PX, SIDE_PX]), "conv_stem", "bn1", stride=2)
    x = layer(x, "blocks.0.0.conv_dw", "blocks.0.0.bn1")
    x = layer(x, "blocks.0.0.conv_pw", "blocks.0.0.bn2", linear=True)
    for stage, (repeats, stride) in enumerate(_REPEATS_AND_STRIDE, 1):
        for repeat in range(repeats):
            block = f"blocks.{stage}.{repeat}"
            wide = layer(x, f"{block}.conv_pw", f"{block}.bn1")
            wide = layer(wide, f"{block}.conv_dw", f"{block}.bn2", stride=1 if repeat else stride)
            narrow = layer(wide, f"{block}.conv_pwl", f"{block}.bn3", linear=True)
            x = graph.op("Add", x, narrow) if repeat else narrow
    graph.save(out / "trunk.onnx", features=graph.op("GlobalAveragePool", layer(x, "conv_head", "bn2")))
