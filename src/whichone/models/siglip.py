"""SigLIP 2's image and text towers."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession
from PIL import Image

from whichone.base.arrays import Floats, Pixels, unit
from whichone.models.adapter import ADAPTER_FILE, fingerprint, load_adapter
from whichone.models.siglip_text import TextTower
from whichone.models.store import Checkpoint, Models

CHECKPOINT = Checkpoint(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    ("model.safetensors", "tokenizer.json"),
)
PATCH_PX = 16
FULL_GRID, LOW_RES_GRID = 14, 6
_BATCH_TOKENS = 600
"""More at once is no faster, and takes more memory."""


class SigLIP:
    """An `ImageTextEncoder`. Small crops go through our adapter, which gives for them what large ones would give."""

    name = f"{CHECKPOINT.repository}@{CHECKPOINT.revision[:8]}"
    logit_scale = 112.67
    low_res_px, high_res_px = LOW_RES_GRID * PATCH_PX, FULL_GRID * PATCH_PX

    def __init__(self, models: Models) -> None:
        self._models = models
        self._folder = models.prepared(CHECKPOINT, f"siglip2-v3-{models.precision}", partial(_prepare, models))
        adapter_file = models.trained_file(ADAPTER_FILE)
        adapter = fingerprint(adapter_file)
        self.version = f"3/{adapter}"  # raise the number when crops are cut or embedded differently
        name = f"siglip2-glance-{adapter}-{models.precision}"
        adapted = models.prepared(CHECKPOINT, name, partial(_prepare_low_res, adapter_file, int8=models.int8))
        self._low_res_tower = models.open(adapted / "glance.onnx", one_thread=True)

    @cached_property
    def _image_tower(self) -> InferenceSession:
        return self._models.open(self._folder / "image.onnx")

    @cached_property
    def _text_tower(self) -> TextTower:
        return TextTower(self._models, self._folder)

    def load(self) -> None:
        _ = self._text_tower, self._image_tower

    def embed_images(self, pictures: Sequence[Pixels]) -> Floats:
        """Embed square images of `FULL_GRID` patches a side, or at a fifth of the cost ones of `LOW_RES_GRID`."""
        tower = self._low_res_tower if len(pictures[0]) == self.low_res_px else self._image_tower
        patches = np.array([patches_of(rgb) for rgb in pictures])
        return unit(self._models.run_split(tower, "patches", patches, most=_BATCH_TOKENS // patches.shape[1]))

    def embed_text(self, text: str, *, exact: bool = False) -> Floats:
        return self._text_tower.embed(text, exact=exact)


def patches_of(rgb: Pixels) -> Floats:
    grid = rgb.shape[0] // PATCH_PX
    patches = rgb.reshape(grid, PATCH_PX, grid, PATCH_PX, 3).transpose(0, 2, 1, 3, 4).reshape(grid * grid, -1)
    return patches.astype(np.float32) / 127.5 - 1


def position_blend(grid: int) -> Floats:
    """Times the position table, that of a smaller grid. Without antialiasing, half of the accuracy would be lost."""
    along = np.asarray(
        Image.fromarray(np.eye(FULL_GRID, dtype=np.float32)).resize((FULL_GRID, grid), Image.Resampling.BILINEAR)
    )
    return np.kron(along, along)


def _prepare(models: Models, source: Path, out: Path) -> None:
    from whichone.models.siglip_graphs import prepare

    prepare(source, out, int8=models.int8)
    TextTower(models, out).save_padding()


def _prepare_low_res(adapter_file: Path, source: Path, out: Path, *, int8: bool) -> None:
    from whichone.models.siglip_graphs import prepare_low_res

    prepare_low_res(source, out, load_adapter(adapter_file), position_blend(LOW_RES_GRID), int8=int8)
