"""The table from above, as a grid."""

from dataclasses import dataclass

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats
from whichone.manipulation.cloud import NOBODY, Cloud, box_corners, box_to_table, in_box
from whichone.manipulation.roof import Roof
from whichone.perception.support import SAME_LEVEL_M
from whichone.perception.view import View

MAP_CELL_M = 0.005
_REACH_M = 0.8
"""The map ends this far from the object that is moved."""
_BESIDE_M = 0.12
"""What stands this far outside the area can still be in the gripper's way."""


@dataclass(frozen=True, eq=False)
class TableMap:
    places_m: Floats
    """(rows, columns, 3) table coordinates of the cells, on the surface."""
    heights_m: Floats
    taken: Bools
    """Within an object's footprint."""
    seen: Bools
    """Within the outline of the surface."""

    @classmethod
    def without(cls, view: View, index: int, cloud: Cloud, area_m: Floats, roof: Roof | None) -> Self:
        """The table round the points `area_m` and under any roof, once object `index` has been lifted off it."""
        support, moved = cloud.support, view.objects[index]
        centre_m = np.clip(box_to_table(moved, support)[:2, 3], area_m.min(axis=0), area_m.max(axis=0))
        low_m = np.maximum(area_m.min(axis=0), centre_m - _REACH_M) - _BESIDE_M
        high_m = np.minimum(area_m.max(axis=0), centre_m + _REACH_M) + _BESIDE_M
        x, y = np.meshgrid(*(np.arange(low, high, MAP_CELL_M) for low, high in zip(low_m, high_m, strict=True)))
        blank = cls(np.stack([x, y, np.zeros_like(x)], axis=-1), np.zeros(x.shape), *np.zeros((2, *x.shape), bool))

        taken, seen = blank.taken.copy(), blank._filled(support.outline_m)
        for thing in view.objects:
            on_this_level = not thing.support or abs(thing.support.height_over(support)) < 2 * SAME_LEVEL_M
            if thing is not moved and thing.size_m is not None and on_this_level:
                taken |= blank._filled(box_corners(thing.size_m, box_to_table(thing, support))[:, :2])
        carried = (cloud.owners == index) | ((cloud.owners == NOBODY) & in_box(cloud.points_m, moved, support))
        left_m = cloud.points_m[~carried]
        return cls(blank.places_m, blank.highest(left_m[roof.is_above(left_m)] if roof else left_m), taken, seen)

    def highest(self, points_m: Floats) -> Floats:
        """The height of the highest point in each cell, or 0; single cells between points are filled in."""
        heights_m = np.zeros(self.taken.shape, np.float32)
        cells = self._cells(points_m[:, :2])
        on_map = ((cells >= 0) & (cells < heights_m.shape[::-1])).all(axis=1)
        np.maximum.at(heights_m, (cells[on_map, 1], cells[on_map, 0]), points_m[on_map, 2])
        return np.asarray(cv2.morphologyEx(heights_m, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)))

    def most_under(self, values: Floats | Bools, corners_m: Floats, *, margin_m: float = 0.0) -> Floats:
        """For a box carried over each cell, the largest value beneath it."""
        return np.asarray(cv2.dilate(values.astype(np.float32), _shadow(corners_m, margin_m)))

    def clearing_m(self, heights_m: Floats, parts_m: list[Floats], *, margin_m: float = 0.0) -> Floats:
        """For boxes carried together over each cell, how far they must be raised for all to clear the heights."""
        lifts_m = [self.most_under(heights_m, part_m, margin_m=margin_m) - part_m[:, 2].min() for part_m in parts_m]
        return np.max([np.zeros_like(heights_m), *lifts_m], axis=0)

    def mean_under(self, values: Floats, corners_m: Floats) -> Floats:
        shadow = _shadow(corners_m, 0.0)
        return np.asarray(cv2.filter2D(values.astype(np.float32), -1, shadow / shadow.sum()))

    def _cells(self, points_m: Floats) -> np.ndarray:
        return np.rint((points_m - self.places_m[0, 0, :2]) / MAP_CELL_M).astype(np.int32)

    def _filled(self, points_m: Floats) -> Bools:
        blank = np.zeros(self.taken.shape, np.uint8)
        return cv2.fillConvexPoly(blank, cv2.convexHull(self._cells(points_m)), 1).astype(bool)


def _shadow(corners_m: Floats, margin_m: float) -> np.ndarray:
    """A kernel of the cells under a box, whose corners are measured from the kernel's middle."""
    margin = round(margin_m / MAP_CELL_M)
    cells = np.rint(corners_m[:, :2] / MAP_CELL_M).astype(np.int32)
    half = int(np.abs(cells).max()) + margin
    kernel = cv2.fillConvexPoly(np.zeros((2 * half + 1,) * 2, np.uint8), cv2.convexHull(cells + half), 1)
    return cv2.dilate(kernel, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * margin + 1,) * 2))
