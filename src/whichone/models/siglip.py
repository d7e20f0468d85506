"""SigLIP 2's image and text towers, in int8."""

from functools import cached_property, partial
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession
from PIL import Image
from tokenizers import Tokenizer

from whichone.base.arrays import Floats, Pixels, unit
from whichone.models.adapter import ADAPTER_FILE, fingerprint, load_adapter
from whichone.models.store import Checkpoint, Models

CHECKPOINT = Checkpoint(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    ("model.safetensors", "tokenizer.json"),
)
PATCH_PX = 16
FULL_GRID, LOW_RES_GRID = 14, 6
TEXT_TOKENS = 64


class SigLIP:
    """An `ImageTextEncoder`. Small crops go through our adapter, which gives for them what large ones would give."""

    name = f"{CHECKPOINT.repository}@{CHECKPOINT.revision[:8]}"
    logit_scale = 112.67
    low_res_px, high_res_px = LOW_RES_GRID * PATCH_PX, FULL_GRID * PATCH_PX

    def __init__(self, models: Models) -> None:
        self._models = models
        self._folder = models.prepared(CHECKPOINT, "siglip2-v1", _prepare)
        adapter_file = models.trained_file(ADAPTER_FILE)
        adapter = fingerprint(adapter_file)
        self.version = f"2/{adapter}"  # raise the number when crops are cut or embedded differently
        adapted = models.prepared(CHECKPOINT, f"siglip2-glance-{adapter}", partial(_prepare_low_res, adapter_file))
        self._low_res_tower = models.open(adapted / "glance.onnx")

    @cached_property
    def _image_tower(self) -> InferenceSession:
        return self._models.open(self._folder / "image.onnx")

    @cached_property
    def _text_tower(self) -> InferenceSession:
        return self._models.open(self._folder / "text.onnx")

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokenizer.enable_truncation(TEXT_TOKENS)
        return tokenizer

    @cached_property
    def _pieces(self) -> Floats:
        return np.load(self._folder / "pieces.npy", mmap_mode="r")

    def embed_image(self, rgb: Pixels) -> Floats:
        """Embed a square image of `FULL_GRID` patches a side, or at a fifth of the cost one of `LOW_RES_GRID`."""
        tower = self._low_res_tower if len(rgb) == self.low_res_px else self._image_tower
        return unit(tower.run(None, {"patches": patches_of(rgb)[None]})[0][0])

    def embed_text(self, text: str) -> Floats:
        # The padding cannot be left out: the model does much of its work in those tokens.
        pieces = self._pieces[self._tokenizer.encode(text.lower()).ids].astype(np.float32)
        return unit(self._text_tower.run(None, {"pieces": pieces[None]})[0][0])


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


def _prepare(source: Path, out: Path) -> None:
    from whichone.models.siglip_graphs import prepare

    prepare(source, out)


def _prepare_low_res(adapter_file: Path, source: Path, out: Path) -> None:
    from whichone.models.siglip_graphs import prepare_low_res

    prepare_low_res(source, out, load_adapter(adapter_file), position_blend(LOW_RES_GRID))
