"""Points in space from the pixels of a depth image."""

import math

import numpy as np

from whichone.arrays import Floats, Ints
from whichone.errors import NeedsDepthError
from whichone.frames import Frame


def points_at(frame: Frame, rows: Ints, columns: Ints) -> Floats:
    """Points (..., 3) in the optical frame, all zeros where there is no reading. The indices broadcast."""
    if frame.depth_m is None or frame.camera is None:
        raise NeedsDepthError("points in space need depth and intrinsics, and this frame has none")
    depth = frame.depth_m[rows, columns]
    return frame.camera.unproject(columns.astype(np.float32), rows.astype(np.float32), depth).astype(np.float32)


def coarse_grid(frame: Frame, cells: int) -> Floats:
    """The points at about `cells` evenly spaced pixels, as an image (rows, columns, 3)."""
    height, width = frame.rgb.shape[:2]
    step = max(1, round(math.sqrt(height * width / cells)))
    rows, columns = (np.arange(min(step // 2, size - 1), size, step) for size in (height, width))
    return points_at(frame, rows[:, None], columns[None, :])
