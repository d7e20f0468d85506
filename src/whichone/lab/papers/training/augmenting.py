"""Appendix C's augmentation of the few labelled photos: random crops and changes of light."""

from collections.abc import Sequence

import numpy as np

from whichone.base.arrays import Pixels
from whichone.lab.papers.training.adaptation_methods import Crops
from whichone.models.mobilenet import MobileNet

VARIANTS = 16
"""Of each photo. The trunk is frozen, so they are drawn once and their features kept."""


def crops_of(
    pictures: Sequence[Pixels], names: Sequence[str], trunk: MobileNet, rng: np.random.Generator | None = None
) -> Crops:
    """With `rng`, each picture comes with its variants."""
    count = VARIANTS if rng else 0
    features = [trunk.features([one, *(_varied(one, rng) for _ in range(count) if rng)]) for one in pictures]
    return Crops(np.concatenate([Crops.none().features, *features]), tuple(np.repeat(names, 1 + count).tolist()))


def _varied(picture: Pixels, rng: np.random.Generator) -> Pixels:
    sides = np.array(picture.shape[:2])
    kept = np.ceil(sides * rng.uniform(0.65, 1, 2)).astype(int)
    (top, left), (height, width) = rng.integers(sides - kept + 1), kept
    part = picture[top : top + height, left : left + width][:, :: rng.choice((1, -1))] / np.float32(255)
    gains = rng.uniform(0.7, 1.4) * rng.uniform(0.9, 1.1, 3)
    return (255 * (gains * part ** rng.uniform(0.7, 1.4)).clip(0, 1)).astype(np.uint8)
