"""How much of an object is of a named colour, from its own pixels."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats, Pixels
from whichone.language.colour_words import DARK, LIGHT, colour_words
from whichone.perception.objects import SceneObject

SAMPLES = 600
MAX_GAIN = 2.5
MAX_TINT = 1.25


@dataclass(frozen=True)
class ColourRange:
    """A soft box in hue (degrees), saturation and value. Hue is None for white, grey and black."""

    hue: tuple[float, float] | None
    saturation: tuple[float, float] = (0.24, 2.0)
    value: tuple[float, float] = (0.16, 2.0)

    def membership(self, hsv: Floats) -> Floats:
        inside = _between(hsv[:, 1], self.saturation, 0.04) * _between(hsv[:, 2], self.value, 0.04)
        if self.hue is None:
            return inside
        low, high = self.hue
        from_centre = np.abs((hsv[:, 0] - (low + high) / 2 + 180) % 360 - 180)
        return inside * expit(((high - low) / 2 - from_centre) / 3)


Colour = tuple[ColourRange, ...]
"""A pixel has the colour if it lies in any of the ranges."""

_NAMED: dict[str, Colour] = {
    "red": (ColourRange((-22, 12), (0.42, 2)),),
    "orange": (ColourRange((11, 38), (0.5, 2), (0.52, 2)),),
    "yellow": (ColourRange((36, 68), (0.18, 2), (0.42, 2)), ColourRange((60, 77), (0.18, 2), (0.6, 2))),
    "green": (ColourRange((66, 188), (0.18, 2), (0.13, 2)), ColourRange((54, 70), (0.25, 2), (0.15, 0.62))),
    "blue": (ColourRange((176, 252), (0.28, 2), (0.12, 2)),),
    "purple": (ColourRange((254, 322)), ColourRange((-45, -11), (0.24, 2), (0.1, 0.4))),
    "pink": (
        ColourRange((305, 342), (0.18, 2), (0.5, 2)),
        ColourRange((-20, 10), (0.18, 0.48), (0.62, 2)),
        ColourRange((-20, 0), (0.18, 0.64), (0.85, 2)),
    ),
    "brown": (ColourRange((5, 48), (0.24, 2), (0.14, 0.58)), ColourRange((16, 40), (0.26, 0.55), (0.5, 0.8))),
    "black": (ColourRange(None, (-1, 0.55), (-1, 0.3)), ColourRange(None, (-1, 2), (-1, 0.17))),
    "grey": (ColourRange(None, (-1, 0.2), (0.27, 0.66)),),
    "white": (ColourRange(None, (-1, 0.22), (0.58, 2)),),
    "turquoise": (ColourRange((152, 198), (0.2, 2), (0.25, 2)),),
    "beige": (ColourRange((22, 60), (0.12, 0.45), (0.55, 2)),),
    "gold": (ColourRange((32, 56), (0.35, 2), (0.38, 2)),),
    "silver": (ColourRange(None, (-1, 0.2), (0.35, 0.88)),),
}
MISTAKEN_FOR = {
    "red": {"orange": 0.08, "pink": 0.1, "brown": 0.05},
    "orange": {"brown": 0.25, "yellow": 0.05, "red": 0.05},
    "yellow": {"orange": 0.05, "green": 0.05},
    "brown": {"orange": 0.2, "red": 0.05},
    "purple": {"blue": 0.1, "pink": 0.25, "red": 0.05},
    "pink": {"purple": 0.2, "red": 0.05},
    "blue": {"purple": 0.08, "black": 0.05},
    "grey": {"white": 0.1, "black": 0.1},
    "white": {"grey": 0.2},
    "black": {"grey": 0.05},
}
"""How readily people use each word for its neighbours; renders, whose labels are never in doubt, cannot teach it."""


@lru_cache(maxsize=1024)
def colour_named(words: str) -> Colour | None:
    """The colour that the words name, shade included, or None if any word is not about colour."""
    plain = colour_words(words)
    if not plain or any(word not in _NAMED.keys() | LIGHT | DARK for word in plain):
        return None
    ranges = [part for word in plain for part in _NAMED.get(word, ())]
    if not ranges:
        # A bare "light" is as often about weight, and is left to the encoder.
        return (ColourRange(None, (-1, 2), (-1, 0.38)),) if DARK.intersection(plain) else None
    if LIGHT.intersection(plain):
        ranges = [replace(part, saturation=(0.12, 0.62) if part.hue else part.saturation) for part in ranges]
        return tuple(replace(part, value=(0.45, part.value[1] + 0.15)) for part in ranges)
    if DARK.intersection(plain):
        return tuple(replace(part, value=(part.value[0] - 0.08, min(part.value[1], 0.55))) for part in ranges)
    return tuple(ranges)


def widened(colour: Colour) -> Colour:
    """The colour as other light or another camera might show it."""

    def wider(limits: tuple[float, float], by: float) -> tuple[float, float]:
        return limits[0] - by, limits[1] + by

    return tuple(
        ColourRange(part.hue and wider(part.hue, 10), wider(part.saturation, 0.08), wider(part.value, 0.12))
        for part in colour
    )


def colour_within(words: str) -> Colour | None:
    """The colour mentioned in a longer phrase, such as "red lid"."""
    return colour_named(" ".join(word for word in colour_words(words) if word in _NAMED))


def channel_gains(rgb: Pixels) -> Floats:
    """Factors that take the frame's bright parts towards white, undoing dim or tinted light."""
    step = max(1, min(rgb.shape[:2]) // 48)
    bright = np.maximum(np.percentile(rgb[::step, ::step].reshape(-1, 3), 99, axis=0), 245 / MAX_GAIN)
    # A frame may truly lack a colour, so only a mild tint is put down to the light.
    return 245 / np.maximum(bright, bright.max() / MAX_TINT)


def sample_hsv(rgb: Pixels, thing: SceneObject, gains: Floats) -> Floats:
    """(n, 3) hue, saturation and value of pixels spread over the object."""
    step = max(1, int(np.sqrt(thing.mask_in_box.sum() / SAMPLES)))
    mask = thing.mask_in_box[::step, ::step]
    # The rim is where depth and colour disagree, and where the background bleeds in.
    core = cv2.erode(mask.astype(np.uint8), np.ones((3, 3), np.uint8), borderValue=0).astype(bool)
    pixels = rgb[thing.window][::step, ::step]
    chosen = next(found for found in (pixels[core], pixels[mask], pixels.reshape(-1, 3)) if len(found))
    return cv2.cvtColor((chosen[None] * gains / 255).astype(np.float32), cv2.COLOR_RGB2HSV)[0]


def share_of(colour: Colour, hsv: Floats) -> float:
    return float(np.max([part.membership(hsv) for part in colour], axis=0).mean())


def _between(values: Floats, limits: tuple[float, float], softness: float) -> Floats:
    return expit((values - limits[0]) / softness) * expit((limits[1] - values) / softness)
