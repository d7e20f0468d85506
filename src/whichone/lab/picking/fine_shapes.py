"""Collision shapes fine enough for fingers.

The simulator's own are several times cheaper to make and do for settling a scene, but they fill rings and flat loops.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from whichone.base.arrays import Floats
from whichone.lab.sim import Item
from whichone.lab.sim.items import Body
from whichone.lab.sim.splitting import best_cut, split_at, split_worst_first, thinned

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

    def dent_m(piece_m: Floats) -> float:
        return 0.0 if len(piece_m) < _LEAST_POINTS else float(np.quantile(_strays_m(piece_m, footprint), 0.99))

    def cut(piece_m: Floats) -> list[Floats]:
        best = best_cut(
            piece_m, lambda half: float(_strays_m(half, footprint).mean()) * len(half), overlap_m=_OVERLAP_M
        )
        return split_at(piece_m, best, overlap_m=_OVERLAP_M)

    return split_worst_first(points_m, dent_m, cut, tolerated=_DEEPEST_DENT_M)


def _strays_m(points_m: Floats, footprint: KDTree) -> Floats:
    """How deep sample points lie in their hull, or how far chords between them leave the object's footprint.

    The second finds the loop of a cable or of scissors, which is too flat to be deep.
    """
    sample_m = thinned(points_m, _SAMPLE)
    planes = ConvexHull(sample_m, qhull_options="QJ").equations
    depths_m = -(sample_m @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    middles_m = (sample_m + np.random.default_rng(0).permutation(sample_m))[:, :2] / 2
    return np.maximum(depths_m, footprint.query(middles_m)[0] - _POINT_SPACING_M)


def _solid(points_m: Floats) -> Floats:
    """Hull corners, thickened a little because MuJoCo refuses a flat mesh."""
    corners_m = points_m[ConvexHull(points_m, qhull_options=_COARSE_HULL).vertices]
    return np.concatenate([corners_m, corners_m.mean(axis=0) + 5e-4 * np.eye(3)])
