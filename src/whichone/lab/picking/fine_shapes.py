"""Collision shapes fine enough for fingers.

The simulator's own are several times cheaper to make and do for settling a scene, but they fill rings and flat loops.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from whichone.arrays import Floats
from whichone.lab.sim import Item
from whichone.lab.sim.items import Body

_MOST_PIECES = 24
_DEEPEST_DENT_M = 0.003
_LEAST_POINTS = 60
_SAMPLE = 200
_POINT_SPACING_M = 0.003
_OVERLAP_M = 0.001
_COARSE_HULL = "QJ TA60"
"""Qhull: jog coplanar points apart, and stop at 60 corners."""


@dataclass(frozen=True, eq=False)
class _FineBody(Body):
    @cached_property
    def pieces_m(self) -> tuple[Floats, ...]:
        pieces = () if self.cavity else _pieces_of(self.points_m.tobytes())
        return pieces if len(pieces) > 1 else super().pieces_m


def with_fine_shape(item: Item) -> Item:
    return replace(item, source=_fine(item.body))


@lru_cache(maxsize=256)
def _fine(body: Body) -> Body:
    return _FineBody(body.mesh)


@lru_cache(maxsize=1024)
def _pieces_of(points: bytes) -> tuple[Floats, ...]:
    """Keyed by content, which recoloured copies of a mesh share."""
    return tuple(map(_solid, _split_at_dents(np.frombuffer(points, np.float32).reshape(-1, 3))))


def _split_at_dents(points_m: Floats) -> list[Floats]:
    """Halve the piece whose hull strays furthest from the surface, until every hull follows it."""
    footprint = KDTree(points_m[:, :2])

    def measured(piece_m: Floats) -> tuple[float, Floats]:
        is_small = len(piece_m) < _LEAST_POINTS
        return 0.0 if is_small else float(np.quantile(_strays_m(piece_m, footprint), 0.99)), piece_m

    pieces = [measured(points_m)]
    while len(pieces) < _MOST_PIECES and pieces[-1][0] > _DEEPEST_DENT_M:
        pieces += map(measured, _best_halves(pieces.pop()[1], footprint))
        pieces.sort(key=lambda piece: piece[0])
    return [piece for _, piece in pieces]


def _best_halves(points_m: Floats, footprint: KDTree) -> list[Floats]:
    cuts = (
        [points_m[along <= at + _OVERLAP_M], points_m[along >= at - _OVERLAP_M]]
        for along in points_m.T
        for at in np.quantile(along, [0.25, 0.5, 0.75])
    )
    return min(cuts, key=lambda halves: sum(_strays_m(half, footprint).mean() * len(half) for half in halves))


def _strays_m(points_m: Floats, footprint: KDTree) -> Floats:
    """How deep sample points lie in their hull, or how far chords between them leave the object's footprint.

    The second finds the loop of a cable or of scissors, which is too flat to be deep.
    """
    sample_m = points_m[:: max(1, len(points_m) // _SAMPLE)]
    planes = ConvexHull(sample_m, qhull_options="QJ").equations
    depths_m = -(sample_m @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    middles_m = (sample_m + np.random.default_rng(0).permutation(sample_m))[:, :2] / 2
    return np.maximum(depths_m, footprint.query(middles_m)[0] - _POINT_SPACING_M)


def _solid(points_m: Floats) -> Floats:
    """Hull corners, thickened a little because MuJoCo refuses a flat mesh."""
    corners_m = points_m[ConvexHull(points_m, qhull_options=_COARSE_HULL).vertices]
    return np.concatenate([corners_m, corners_m.mean(axis=0) + 5e-4 * np.eye(3)])
