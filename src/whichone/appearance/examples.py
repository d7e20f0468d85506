"""Between an object as it is seen and an example as it is stored."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from whichone.appearance.crops import SIDE_PX
from whichone.appearance.evidence import Appearance, SceneEvidence
from whichone.appearance.sight import Sight
from whichone.arrays import Floats, Pixels
from whichone.errors import InputError
from whichone.memory import Example
from whichone.models.siglip import CHECKPOINT, unit
from whichone.perception import SceneObject

ENCODER = f"{CHECKPOINT.repository}@{CHECKPOINT.revision[:8]}/2"
"""Raise the last number when a `Sight` embeds differently, and the stored embeddings are made anew."""

_HSV_RANGE = np.array([360, 1, 1.5], np.float32)
_KEPT_PIXELS = 400


@dataclass(frozen=True, eq=False)
class Showing:
    """One view of an object that is being taught."""

    sight: Sight
    length_m: float | None

    @classmethod
    def of(cls, thing: SceneObject, index: int, evidence: SceneEvidence) -> Self:
        return cls(evidence.sight(index), length_of(thing))

    @classmethod
    def restored(cls, example: Example, appearance: Appearance) -> Self:
        sight = Sight(crop_of_example(example), hsv_of(example), appearance.encoder, appearance.lexicon)
        return cls(sight, example.length_m)

    def example(self) -> Example:
        _, jpeg = cv2.imencode(".jpg", self.sight.crop[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 95])
        hsv = self.sight.hsv[:: 1 + len(self.sight.hsv) // _KEPT_PIXELS]
        colours = np.rint((hsv / _HSV_RANGE).clip(0, 1) * 255).astype(np.uint8)
        return Example(jpeg.tobytes(), colours.tobytes(), self.length_m)

    def vector(self) -> bytes:
        return np.stack([self.sight.glance.embedding, self.sight.close_look.embedding]).astype("<f2").tobytes()


def encoder_of(appearance: Appearance) -> str:
    """The name under which its embeddings are stored."""
    return f"{ENCODER}/{appearance.encoder.adapter}"


def length_of(thing: SceneObject) -> float | None:
    return max(thing.size_m) if thing.size_m and thing.position_reliable else None


def embeddings_of(vector: bytes) -> Floats:
    """(2, width): the glance and the close look."""
    return unit(np.frombuffer(vector, "<f2").astype(np.float32).reshape(2, -1))


def is_intact(vector: object) -> bool:
    """Whether a stored vector still holds two embeddings of unit length, to the precision of half floats."""
    if not isinstance(vector, bytes) or len(vector) % 4:
        return False
    with np.errstate(invalid="ignore"):
        lengths = np.linalg.norm(np.frombuffer(vector, "<f2").astype(np.float32).reshape(2, -1), axis=1)
    return bool((np.abs(lengths - 1) < np.finfo(np.float16).eps).all())


def hsv_of(example: Example) -> Floats:
    return np.frombuffer(example.colours, np.uint8).reshape(-1, 3) * (_HSV_RANGE / 255)


def crop_of_example(example: Example) -> Pixels:
    bgr = cv2.imdecode(np.frombuffer(example.picture, np.uint8), cv2.IMREAD_COLOR)
    if bgr is None:
        raise InputError("a picture in the memory cannot be decoded; forget its word and teach it again")
    return np.asarray(cv2.resize(bgr, (SIDE_PX, SIDE_PX))[..., ::-1], np.uint8)
