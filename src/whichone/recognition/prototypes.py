"""Whether an object is one that was seen before, from a few examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats, unit
from whichone.models.calibration import Cues

_CHROMA_CENTRES = np.linspace(-1, 1, 11)
_LIGHTNESS_CENTRES = np.linspace(-2.4, 0, 4)
_DARK = 0.12
"""Added to a pixel's brightness, so that the noise of dark pixels does not pass for colour."""

SAME_THING, SAME_TRAIT = "same thing", "same trait"


@dataclass(frozen=True, eq=False)
class Prototype:
    """The examples of one word, a row each."""

    low_res_embeddings: Floats
    high_res_embeddings: Floats
    palettes: Floats
    lengths_m: Floats
    """Of those examples that had depth."""
    distinctive: Callable[[Floats], Floats]
    """What sets an embedding apart from the average object's. That tells things apart, but blurs their traits."""

    @classmethod
    def of(
        cls,
        embeddings: Floats,
        colours: Sequence[Floats],
        lengths_m: Sequence[float | None],
        distinctive: Callable[[Floats], Floats],
    ) -> Self:
        """`embeddings` is (examples, 2, width): at low and at high resolution."""
        known = np.array([length for length in lengths_m if length])
        return cls(
            embeddings[:, 0], embeddings[:, 1], np.array([palette_of(hsv) for hsv in colours]), known, distinctive
        )

    @cached_property
    def colour_agreement(self) -> float:
        """From 0 to 1: how alike the examples' colours are. One example leaves open whether colour is the point."""
        return float((self.palettes @ self.palettes.T).min()) if len(self.palettes) > 1 else 0.5

    def cues(self, embedding: Floats, palette: Floats, length_m: float | None, *, close: bool) -> Cues:
        examples = self.distinctive(self.high_res_embeddings if close else self.low_res_embeddings)
        embedding = self.distinctive(embedding)
        ratios = np.abs(np.log(self.lengths_m / length_m)) if length_m and len(self.lengths_m) else np.zeros(1)
        return {
            # One cue, or the fit would favour the mean, and lose a thing whose sides look different.
            "looks": _steps(((examples @ embedding).max() + unit(examples.mean(axis=0)) @ embedding) / 2),
            "colour": _steps((self.palettes @ palette).max()),
            "size": float(np.clip(10 * ratios.min() - 1, 0, 6)),
        }

    def trait_cues(self, embedding: Floats, palette: Floats, *, close: bool) -> Cues:
        """For an adjective: what the examples have in common counts, and what they differ in does not."""
        examples, overlaps = self.high_res_embeddings if close else self.low_res_embeddings, self.palettes @ palette
        return {
            "nearest": _steps((examples @ embedding).max()),
            "typical": _steps((examples @ embedding).mean()),
            "colour": _steps(overlaps.mean()),
            "colour agreement": self.colour_agreement,
            "agreed colour": self.colour_agreement * _steps(overlaps.mean()),
        }


def palette_of(hsv: Floats) -> Floats:
    """A unit vector of how much there is of each colour; the product of two is the share that they have in common."""
    red, green, blue = cv2.cvtColor(hsv[None].astype(np.float32), cv2.COLOR_HSV2RGB)[0].T
    brightness = hsv[:, 2] + _DARK
    shares = np.einsum(
        "pa,pb,pc->abc",
        _soft_bins((red - green) / brightness, _CHROMA_CENTRES),
        _soft_bins((blue - (red + green) / 2) / brightness, _CHROMA_CENTRES),
        _soft_bins(np.log(brightness), _LIGHTNESS_CENTRES),
        optimize=True,
    )
    return unit(np.sqrt(shares.ravel()))


def _steps(likeness: float | Floats) -> float:
    """In tenths, from a middling likeness: the scale on which other cues are, and weights are regularised."""
    return 10 * (float(likeness) - 0.8)


def _soft_bins(values: Floats, centres: Floats) -> Floats:
    """Each value is shared among the bins near it, so that a change of light is a small change here."""
    weights = np.exp(-(((values.clip(centres[0], centres[-1])[:, None] - centres) / (centres[1] - centres[0])) ** 2))
    return weights / weights.sum(axis=1, keepdims=True)
