"""What a person would say of a simulated object's colour, shape, material, size and posture."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from whichone.lab.sim import TrueObject
from whichone.language.adjectives import COLOURS, MATERIALS, SHAPES, plain_adjective


def family_labels(words: Sequence[str], family: Sequence[str]) -> dict[str, float]:
    """The first word is true, later ones mostly true, and the family's others false."""
    said = [word for word in map(plain_adjective, words) if word in family]
    if not said:
        return {}
    return dict.fromkeys(family, 0.0) | dict.fromkeys(said[1:], 0.75) | {said[0]: 1.0}


def simulated_attributes(seen: TrueObject) -> dict[str, float]:
    item = seen.item
    labels = family_labels(item.colours, COLOURS) | family_labels([item.shape], SHAPES)
    # Models of fruit are plastic, but they stand for the real thing.
    if item.supercategory != "fruit":
        labels |= family_labels(item.materials, MATERIALS)
    labels["transparent"] = float(item.transparent)
    thinnest, middle, longest = np.sort(seen.size_m).tolist()
    if labels.get("rectangular") or labels.get("square"):
        labels["rectangular"] = 1.0
        labels["square"] = _beyond(middle / longest, 0.85)
    if labels.get("flat") == 0:
        labels["flat"] = _beyond(middle / thinnest, 4)
    height = float(np.ptp(seen.placement.points_m[:, 2]))
    lying = _beyond(longest / height, 1.5) * (not seen.placement.is_upright or _beyond(longest / height, 3))
    return labels | {
        "tall": _beyond(height, 0.15),
        "short": 1 - _beyond(height, 0.07),
        "big": _beyond(np.sqrt(longest * middle), 0.15),
        "small": 1 - _beyond(np.sqrt(longest * middle), 0.075),
        "lying": lying,
        "upright": 1 - lying,
    }


def _beyond(value: float, limit: float) -> float:
    """1 well above the limit, 0 well below it, and in between near it."""
    return float(np.round(expit(12 * np.log(value / limit)), 1))
