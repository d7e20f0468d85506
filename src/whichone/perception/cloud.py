"""Points in space from the pixels of a depth image."""

import math

import numpy as np

from whichone.base.arrays import Floats, Ints
from whichone.base.errors import NeedsDepthError
from whichone.frames import Camera, Frame


def depth_and_camera(frame: Frame) -> tuple[Floats, Camera]:
    if frame.depth_m is None or frame.camera is None:
        raise NeedsDepthError("points in space need depth and intrinsics, and this frame has none")
    return frame.depth_m, frame.camera


def points_at(frame: Frame, rows: Ints, columns: Ints) -> Floats:
    """Points (..., 3) in the optical frame, all zeros where there is no reading. The indices broadcast."""
    depth_m, camera = depth_and_camera(frame)
    u, v = np.broadcast_arrays(columns.astype(np.float32), rows.astype(np.float32))
    return camera.unproject(u, v, depth_m[rows, columns]).astype(np.float32)


def grid_of_shape(frame: Frame, shape: tuple[int, ...]) -> Floats:
    """The points (rows, columns, 3) at the middles of so many cells."""
    rows, columns = ((np.arange(cells) + 0.5) * side // cells for cells, side in zip(shape, frame.shape, strict=True))
    return _points_near(frame, rows.astype(int), columns.astype(int))


def coarse_grid(frame: Frame, cells: int) -> Floats:
    """The points at about `cells` evenly spaced pixels, as an image (rows, columns, 3)."""
    height, width = frame.shape
    step = max(1, round(math.sqrt(height * width / cells)))
    rows, columns = (np.arange(min(step // 2, size - 1), size, step) for size in (height, width))
    return _points_near(frame, rows, columns)


def _points_near(frame: Frame, rows: Ints, columns: Ints) -> Floats:
    """Depth may be sparse, so a pixel without a reading gives way to a neighbour."""
    points = points_at(frame, rows[:, None], columns[None, :])
    for down, across in ((0, 1), (1, 0), (1, 1), (-1, -1)):
        row, column = np.nonzero(points[..., 2] == 0)
        beside = (
            np.clip(rows[row] + down, 0, frame.shape[0] - 1),
            np.clip(columns[column] + across, 0, frame.shape[1] - 1),
        )
        if len(row):
            points[row, column] = points_at(frame, *beside)
    return points
