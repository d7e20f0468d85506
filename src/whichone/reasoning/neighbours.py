"""Relations to several landmarks at once: between, surrounded, alone."""

import numpy as np

from whichone.base.arrays import Floats
from whichone.perception.pairs import Features, Pairs
from whichone.reasoning.choice import Fit
from whichone.reasoning.layout import Layout
from whichone.reasoning.speech import at_least

_NEAREST_ENDS = 6


def _between_features(to_first: Floats, to_second: Floats) -> Features:
    """From the vectors that lead from the figure to the two landmarks."""
    first, second = (np.linalg.norm(vectors, axis=-1) + 1e-9 for vectors in (to_first, to_second))
    cosine = np.clip((to_first * to_second).sum(axis=-1) / (first * second), -1, 1)
    return {"bend": np.pi - np.arccos(cosine), "lopsided": np.abs(first - second) / (first + second)}


def between(layout: Layout, pairs: Pairs, first: Floats, second: Floats) -> Fit:
    """`first` and `second` give, for each figure, the probability that each landmark is that end.

    Each figure tries only its few best ends, so the cost is not cubic.
    """
    rows = np.arange(len(pairs.figures))[:, None]
    one, other = (np.argsort(-end / (1 + pairs.distance), axis=1)[:, :_NEAREST_ENDS] for end in (first, second))
    features = _between_features(pairs.offset[rows, one][:, :, None], pairs.offset[rows, other][:, None])
    span = pairs.separation[rows, one][:, :, None] + pairs.separation[rows, other][:, None]
    presence = first[rows, one][:, :, None] * second[rows, other][:, None] * (one[:, :, None] != other[:, None])
    straightness, closeness = (layout.calibration[factor]["plain"] for factor in ("straightness", "closeness"))
    off_centre = features["bend"] ** 2 + features["lopsided"] ** 2
    preference = -straightness * off_centre - closeness * np.log(np.maximum(span, 1))
    flat = (len(rows), -1)
    truth = layout.geometry.factors.truth("between", features)
    return Fit(truth.reshape(flat), preference.reshape(flat)).for_any(presence.reshape(flat))


def surrounded(layout: Layout, pairs: Pairs, presence: Floats) -> Fit:
    """Landmarks close by, on all sides."""
    weight = presence * layout.geometry.factors.truth("next_to", pairs.nearness)
    number = weight.sum(axis=1)
    directions = pairs.offset / (pairs.distance * pairs.unit)[..., None]
    one_sided = np.linalg.norm((weight[..., None] * directions).sum(axis=1), axis=1) / (number + 1e-6)
    # Two landmarks at a right angle are not yet round a thing.
    truth = layout.speech.clearly(number - 1) * layout.speech.clearly(np.sqrt(0.5) - one_sided)
    return Fit(truth, layout.calibration["straightness"]["plain"] * (np.log(number + 0.1) - 2 * one_sided))


def alone(layout: Layout, presence: Floats) -> Fit:
    """No other object close by."""
    crowding = (presence / np.maximum(layout.pairs.separation, 0.3) ** 4).sum(axis=1) + 1e-6
    clear = (1 - presence * layout.geometry.factors.truth("touching", layout.pairs.nearness)).prod(axis=1)
    return Fit(at_least(layout.speech.mistaken, clear), -layout.calibration["closeness"]["plain"] * np.log(crowding))
