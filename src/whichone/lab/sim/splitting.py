"""Cutting a surface's points into nearly convex pieces, by the caller's measure of what is wrong with a piece."""

from collections.abc import Callable

import numpy as np

from whichone.base.arrays import Floats

_MOST_PIECES = 24

Cut = tuple[int, float]
"""An axis, and a place along it."""


def split_worst_first(
    points_m: Floats, flaw: Callable[[Floats], float], cut: Callable[[Floats], list[Floats]], *, tolerated: float
) -> list[Floats]:
    """Cut the piece with the greatest flaw, until every flaw is tolerated or there are too many pieces."""
    pieces = [(flaw(points_m), points_m)]
    while len(pieces) < _MOST_PIECES:
        pieces.sort(key=lambda piece: piece[0])
        if pieces[-1][0] <= tolerated:
            break
        pieces += [(flaw(half), half) for half in cut(pieces.pop()[1])]
    return [piece for _, piece in pieces]


def best_cut(points_m: Floats, cost: Callable[[Floats], float], *, overlap_m: float) -> Cut:
    """Of the cuts at the quartiles of each axis, the one whose parts cost least."""
    cuts = [(axis, at) for axis in range(3) for at in np.quantile(points_m[:, axis], [0.25, 0.5, 0.75])]
    return min(cuts, key=lambda cut: sum(map(cost, split_at(points_m, cut, overlap_m=overlap_m))))


def split_at(points_m: Floats, cut: Cut, *, overlap_m: float) -> list[Floats]:
    axis, at = cut
    return [points_m[points_m[:, axis] <= at + overlap_m], points_m[points_m[:, axis] >= at - overlap_m]]


def thinned(points_m: Floats, about: int) -> Floats:
    return points_m[:: max(1, len(points_m) // about)]
