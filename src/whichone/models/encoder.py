"""The image-text encoder: what recognition needs of one, and which one is the default."""

from collections.abc import Sequence
from typing import Protocol

from whichone.base.arrays import Floats, Pixels
from whichone.models.siglip import SigLIP


class ImageTextEncoder(Protocol):
    """Embeds crops and texts as unit vectors of one width, in one space."""

    name: str
    """Of the pretrained model. Text embeddings are kept under it."""
    version: str
    """Changes with anything else that changes an image's embedding. Taught views are then embedded again."""
    logit_scale: float
    """This times the dot product of two embeddings is the model's logit."""
    low_res_px: int
    """The side of the crop that every object in question gets."""
    high_res_px: int
    """The side of the crop for a close call."""

    def load(self) -> None:
        """Open now whatever would be opened at its first use."""

    def embed_images(self, pictures: Sequence[Pixels]) -> Floats:
        """A row for each square RGB crop. All have the same one of the two sides, and none changes another's row."""

    def embed_text(self, text: str, *, exact: bool = False) -> Floats:
        """The embedding of a prompt. Unless it is to be `exact`, a quicker one that comes close will do."""


DEFAULT_ENCODER = SigLIP
