"""Which object has to go before another can be lifted."""

import cv2
import numpy as np

from whichone.arrays import Floats
from whichone.grasping.pose import support_of
from whichone.perception.view import View

_LEAST_POINTS = 12
_LEAST_RISE_M = 0.004
_SAMPLE = 400
_BESIDE_M = 0.012
_LEAST_OVERLAP = 0.25
_HIDDEN_CONTACT_M = 0.08
"""A wide object hides where it meets a narrow one below it."""


def topmost_on(view: View, index: int) -> int | None:
    """The index of the object at the top of whatever lies on or in object `index`, or None."""
    points_m = {
        i: support_of(view).to_table(thing.points_m[::2]).astype(np.float32)
        for i, thing in enumerate(view.objects)
        if thing.points_m is not None and len(thing.points_m) >= _LEAST_POINTS
    }
    top = index
    while top in points_m:
        lower_m = points_m.pop(top)
        above = next((owner for owner, upper_m in points_m.items() if _lies_on(upper_m, lower_m)), None)
        if above is None:
            break
        top = above
    return None if top == index else top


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
