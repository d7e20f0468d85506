"""Which object has to go before another can be lifted."""

import cv2
import numpy as np

from whichone.base.arrays import Floats
from whichone.manipulation.cloud import footprint_m2
from whichone.manipulation.table_poses import support_of
from whichone.perception.view import View

_LEAST_POINTS = 12
_LEAST_RISE_M = 0.004
_SAMPLE = 400
_BESIDE_M = 0.012
_LEAST_OVERLAP = 0.25
_HIDDEN_CONTACT_M = 0.08
"""A wide object hides where it meets a narrow one below it."""
_NECK_M = 0.008
_TAPER = 0.8
_LARGEST_CAP_M2 = 0.002
_WIDEST_NECK = 2.5
"""In area, against the cap's."""


class Stacks:
    """What lies on what, by index into `view.objects`."""

    def __init__(self, view: View) -> None:
        self._points_m = {
            index: support_of(view).to_table(thing.points_m[::2]).astype(np.float32)
            for index, thing in enumerate(view.objects)
            if thing.points_m is not None and len(thing.points_m) >= _LEAST_POINTS
        }

    def split_load(self, index: int) -> tuple[list[int], list[int]]:
        """What is directly on or in an object: its own caps, which detectors often report apart, and the rest."""
        if (lower_m := self._points_m.get(index)) is None:
            return [], []
        load = [other for other, upper_m in self._points_m.items() if other != index and _lies_on(upper_m, lower_m)]
        caps = [other for other in load if _is_cap(self._points_m[other], lower_m)]
        return caps, [other for other in load if other not in caps]

    def top_of(self, index: int) -> int:
        """The object at the top of the pile that starts with this one."""
        while load := self.split_load(index)[1]:  # Each step leads to a higher underside, so this ends.
            index = load[0]
        return index


def _is_cap(upper_m: Floats, lower_m: Floats) -> bool:
    """Nothing balances on a neck: a small thing on a top that has tapered to its own size belongs there."""
    top_m, cap_m2 = np.quantile(lower_m[:, 2], 0.99), footprint_m2(upper_m)
    neck_m2 = footprint_m2(lower_m[lower_m[:, 2] > top_m - _NECK_M])
    is_tapered = neck_m2 < min(_WIDEST_NECK * max(cap_m2, _LARGEST_CAP_M2 / 4), _TAPER * footprint_m2(lower_m))
    return bool(cap_m2 < _LARGEST_CAP_M2 and is_tapered and upper_m[:, 2].max() > top_m)


def _lies_on(upper_m: Floats, lower_m: Floats) -> bool:
    upper, lower = (cv2.convexHull(np.ascontiguousarray(points_m[:, :2])) for points_m in (upper_m, lower_m))
    smaller_area = min(cv2.contourArea(upper), cv2.contourArea(lower))
    if not smaller_area or cv2.intersectConvexConvex(upper, lower)[0] < _LEAST_OVERLAP * smaller_area:
        return False
    # A hull also spans the bend of a cable or a banana, where another object may stand on the table.
    sample_m = lower_m[:: len(lower_m) // _SAMPLE + 1, :2].tolist()
    if max(cv2.pointPolygonTest(upper, point_m, True) for point_m in sample_m) < -_BESIDE_M:
        return False
    underside_m = np.quantile(upper_m[:, 2], 0.02)
    bottom_m, top_m = np.quantile(lower_m[:, 2], [0.02, 0.98])
    # The rim of a bowl or the wing of a toy overhangs a neighbour, yet its own foot is as low as the neighbour's.
    return bool(bottom_m + _LEAST_RISE_M < underside_m < top_m + _HIDDEN_CONTACT_M)
