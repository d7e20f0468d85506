"""Between an object as it is seen and an example as it is stored."""

from dataclasses import dataclass

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats, Pixels, unit
from whichone.base.errors import InputError
from whichone.perception import SceneObject
from whichone.recognition.crops import SIDE_PX
from whichone.recognition.evidence import Appearance, SceneEvidence
from whichone.recognition.features import ObjectFeatures
from whichone.recognition.memory import Example

_HSV_RANGE = np.array([360, 1, 1.5], np.float32)
_KEPT_PIXELS = 400


@dataclass(frozen=True, eq=False)
class TaughtView:
    """One view of an object that is being taught."""

    features: ObjectFeatures
    length_m: float | None

    @classmethod
    def of(cls, thing: SceneObject, index: int, evidence: SceneEvidence) -> Self:
        return cls(evidence.features_of(index), length_of(thing))

    @classmethod
    def restored(cls, example: Example, appearance: Appearance) -> Self:
        features = ObjectFeatures(crop_of_example(example), hsv_of(example), appearance.lexicon)
        return cls(features, example.length_m)

    def example(self) -> Example:
        _, jpeg = cv2.imencode(".jpg", self.features.crop[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 95])
        hsv = self.features.hsv[:: 1 + len(self.features.hsv) // _KEPT_PIXELS]
        colours = np.rint((hsv / _HSV_RANGE).clip(0, 1) * 255).astype(np.uint8)
        return Example(jpeg.tobytes(), colours.tobytes(), self.length_m)

    def vector(self) -> bytes:
        return np.stack([self.features.low_res.embedding, self.features.high_res.embedding]).astype("<f2").tobytes()


def encoder_of(appearance: Appearance) -> str:
    """The name under which its embeddings are stored."""
    return f"{appearance.lexicon.encoder.name}/{appearance.lexicon.encoder.version}"


def length_of(thing: SceneObject) -> float | None:
    return max(thing.size_m) if thing.size_m and thing.position_reliable else None


def embeddings_of(vector: bytes) -> Floats:
    """(2, width): at low and at high resolution."""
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
