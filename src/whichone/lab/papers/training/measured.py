"""A scene graph for a real frame, from its true boxes and labels and its depth."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.lab.papers.training.scenes import Thing
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.relations import NEXT_TO_M, Geometry, Truth
from whichone.language.program import CONVERSE, Relation, Scale
from whichone.perception.support import Support
from whichone.perception.support_search import find_support

_ABOVE_TABLE_M = 0.012
_SAME_OBJECT_M = 0.1
_LEAST_POINTS = 30


class MeasuredGraph(SceneGraph):
    """The simulator's rules and margins. Of the product it uses only the table's plane."""

    def __init__(self, frame: Frame, things: Sequence[Thing]) -> None:
        if frame.depth_m is None or (support := find_support(frame)) is None:
            raise InputError("relations are read from depth; give each frame its depth.png and camera.json")
        clouds = [_cloud_m(frame, support, thing) for thing in things]
        geometry = _MeasuredGeometry(clouds, support)
        self.objects = tuple(_seen(index, thing) for index, thing in enumerate(things))
        self.relations, self.orders = geometry.relations(), geometry.orders()
        self.nameable = np.array([thing.nameable for thing in things], bool)
        self._on_left = np.array([cloud[:, 0].mean() < 0 for cloud in clouds], bool)


class _MeasuredGeometry(Geometry):
    def __init__(self, optical_clouds_m: Sequence[Floats], support: Support) -> None:
        self._clouds = [support.to_table(cloud) for cloud in optical_clouds_m]
        self._low, self._high = np.array([np.percentile(one, (3, 97), axis=0) for one in self._clouds]).swapaxes(0, 1)
        self._low[:, 2] = 0
        self._centre, self._sizes = (self._low + self._high) / 2, np.maximum(self._high - self._low, 0.01)
        self._optical = np.array([np.median(cloud, axis=0) for cloud in optical_clouds_m])
        self._others = ~np.eye(len(self._clouds), dtype=bool)

    def relations(self) -> dict[Relation, Truth]:
        orders, gaps_m = self.orders(), self._gaps_m()
        found = {
            Relation.LEFT_OF: self._along(orders[Scale.LEFT], axis=0),
            Relation.IN_FRONT_OF: self._along(orders[Scale.FRONT], axis=1),
            Relation.CLOSER_THAN: orders[Scale.NEAR],
            Relation.BIGGER_THAN: self._bigger(),
            Relation.NEXT_TO: Truth(gaps_m < NEXT_TO_M[0], gaps_m < NEXT_TO_M[1]),
        }
        return found | {CONVERSE[relation]: pairs.converse() for relation, pairs in found.items()}


def _cloud_m(frame: Frame, support: Support, thing: Thing) -> Floats:
    """The points in the box that are off the table and near what its middle shows, in the optical frame."""
    assert frame.depth_m is not None and frame.camera is not None
    x0, y0, x1, y1 = thing.box
    rows, columns = np.mgrid[y0:y1:2, x0:x1:2].reshape(2, -1)
    depth = np.nan_to_num(frame.depth_m[rows, columns])
    points = frame.camera.unproject(columns, rows, depth)
    kept = (depth > 0) & (support.to_table(points)[:, 2] > _ABOVE_TABLE_M)
    if kept.sum() < _LEAST_POINTS:
        kept = depth > 0 if depth.any() else ~kept
    off_middle = np.hypot((columns - (x0 + x1) / 2) / (x1 - x0), (rows - (y0 + y1) / 2) / (y1 - y0))[kept]
    points = points[kept]
    middle = np.median(points[off_middle <= np.median(off_middle)], axis=0)
    apart_m = np.linalg.norm((support.to_table(points) - support.to_table(middle[None]))[:, :2], axis=1)
    near = points[apart_m <= max(_SAME_OBJECT_M, np.median(apart_m))]
    # The gap between two clouds is measured among at least this many points.
    return np.tile(near, (1 + _LEAST_POINTS // len(near), 1))


def _seen(index: int, thing: Thing) -> Any:
    """As much of a simulated object as the queries read."""
    colour = next(iter(thing.colours), "")
    item = SimpleNamespace(category=thing.name, colour=colour, colours=thing.colours, brand="", other_names=())
    return SimpleNamespace(id=index, item=item)
