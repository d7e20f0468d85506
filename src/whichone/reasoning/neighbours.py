"""Relations to several landmarks at once: between, surrounded, alone."""

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats
from whichone.perception.factors import Factors
from whichone.perception.pairs import Features, Pairs
from whichone.reasoning.choice import Fit

_NEAREST_ENDS = 6
AMID_AS_MEMBER = 0.15
"""How well an object of another kind that lies amid a group counts as being in it."""


def _between_features(to_first: Floats, to_second: Floats) -> Features:
    """From the vectors that lead from the figure to the two landmarks."""
    first, second = (np.linalg.norm(vectors, axis=-1) + 1e-9 for vectors in (to_first, to_second))
    cosine = np.clip((to_first * to_second).sum(axis=-1) / (first * second), -1, 1)
    return {"bend": np.pi - np.arccos(cosine), "lopsided": np.abs(first - second) / (first + second)}


def between(pairs: Pairs, first: Floats, second: Floats, factors: Factors) -> Fit:
    """`first` and `second` give, for each figure, the probability that each landmark is that end.

    Each figure tries only its few best ends, so the cost is not cubic.
    """
    rows = np.arange(len(pairs.figures))[:, None]
    one, other = (np.argsort(-end / (1 + pairs.distance), axis=1)[:, :_NEAREST_ENDS] for end in (first, second))
    features = _between_features(pairs.offset[rows, one][:, :, None], pairs.offset[rows, other][:, None])
    span = pairs.separation[rows, one][:, :, None] + pairs.separation[rows, other][:, None]
    presence = first[rows, one][:, :, None] * second[rows, other][:, None] * (one[:, :, None] != other[:, None])
    preference = -2 * features["bend"] ** 2 - 2 * features["lopsided"] ** 2 - 3 * np.log(np.maximum(span, 1))
    flat = (len(rows), -1)
    truth = factors.truth("between", features)
    return Fit(truth.reshape(flat), preference.reshape(flat)).for_any(presence.reshape(flat))


def surrounded(pairs: Pairs, presence: Floats) -> Fit:
    """Landmarks close by, on all sides."""
    weight = presence * expit(3 * (1.2 - pairs.gap))
    number = weight.sum(axis=1)
    directions = pairs.offset / (pairs.distance * pairs.unit)[..., None]
    one_sided = np.linalg.norm((weight[..., None] * directions).sum(axis=1), axis=1) / (number + 1e-6)
    return Fit(expit(4 * (number - 1.1)) * expit(8 * (0.75 - one_sided)), 2 * np.log(number + 0.1) - 4 * one_sided)


def alone(pairs: Pairs, presence: Floats) -> Fit:
    """No other object close by."""
    crowding = (presence / np.maximum(pairs.separation, 0.3) ** 4).sum(axis=1) + 1e-6
    clear = (1 - presence * expit(10 * (0.1 - pairs.gap))).prod(axis=1)
    return Fit(0.05 + 0.95 * clear, -2 * np.log(crowding))
