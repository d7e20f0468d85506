"""Marks on the table, followed from one frame to the next by optical flow."""

import math

import cv2
import numpy as np

from whichone.base.arrays import Floats, Pixels
from whichone.perception.tracking.ground import Ground, Places

_WORKING_PIXELS = 320 * 240
_MAX_MARKS = 120
_MAX_RETURN_ERROR_PX = 0.7
_MAX_LEVEL_M = 0.02


def table_marks(before: Ground, after: Ground) -> tuple[Places, Places]:
    """Where the same marks are on each ground. A blank table, or a camera that leapt, gives few or none."""
    shape = after.view.frame.shape
    if before.view.frame.shape != shape or (before.view.support is None) != (after.view.support is None):
        return np.empty(0, complex), np.empty(0, complex)
    step = max(1, round(math.sqrt(math.prod(shape) / _WORKING_PIXELS)))
    first, second = _grey(before, step), _grey(after, step)
    free = np.ascontiguousarray(~before.occupied[::step, ::step][: first.shape[0], : first.shape[1]])
    allowed = cv2.erode(free.view(np.uint8), np.ones((9, 9), np.uint8))
    start = cv2.goodFeaturesToTrack(first, _MAX_MARKS, 0.005, 12, mask=allowed)
    if start is None:
        return np.empty(0, complex), np.empty(0, complex)
    end = _flow(first, second, start)
    back = _flow(second, first, end)
    kept = np.isfinite(end[..., 0]) & (np.linalg.norm(back - start, axis=-1) < _MAX_RETURN_ERROR_PX)
    (start_m, start_level_m), (end_m, end_level_m) = (
        ground.locate(((marks[kept] + 0.5) * step - 0.5) @ (1, 1j)) for ground, marks in ((before, start), (after, end))
    )
    on_table = np.maximum(np.abs(start_level_m), np.abs(end_level_m)) < _MAX_LEVEL_M
    return start_m[on_table], end_m[on_table]


def _grey(ground: Ground, step: int) -> Pixels:
    grey = cv2.cvtColor(ground.view.frame.rgb, cv2.COLOR_RGB2GRAY)
    size = max(1, grey.shape[1] // step), max(1, grey.shape[0] // step)
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.uint8)


def _flow(first: Pixels, second: Pixels, marks: np.ndarray) -> Floats:
    """NaN for the marks that were lost."""
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        first, second, np.nan_to_num(marks), np.empty_like(marks), winSize=(15, 15)
    )
    return np.where(found[..., None], moved, np.float32(np.nan))
