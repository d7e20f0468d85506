"""The flat surfaces in a coarse grid of points, by seeded RANSAC."""

from dataclasses import dataclass

import cv2
import numpy as np

from whichone.base.arrays import Bools, Floats

MAX_PLANES = 6
MAX_PATCHES = 8
TRIALS = 48
MIN_CELLS = 60


@dataclass(frozen=True, eq=False)
class Plane:
    normal: Floats
    """Unit length, on the camera's side."""
    offset_m: float
    """The camera's distance from the plane."""
    cells: Bools
    """The cells of the grid that make up this surface."""

    @property
    def is_telling(self) -> bool:
        """Whether it fills enough of the image to speak against the calibration."""
        return bool(self.cells.mean() > 0.05)

    def lies_over(self, other: "Plane") -> bool:
        """Parallel to it and well nearer the camera, as a table is over the floor."""
        return bool(self.normal @ other.normal > 0.97 and other.offset_m - self.offset_m > 0.15)


def tolerance_m(points_m: Floats) -> Floats:
    """How far a point of a flat surface may stray: the noise of depth cameras grows with the square of range."""
    return 0.004 + 0.003 * np.minimum(points_m[..., 2], 3.0) ** 2


def find_planes(grid: Floats, usable: Bools, *, most: int = MAX_PLANES) -> list[Plane]:
    """Surfaces among the usable cells, roughly the largest first. No cell belongs to two."""
    if min(usable.shape) < 5:
        return []
    random = np.random.default_rng(0)
    normals, tolerance = _normals(grid), tolerance_m(grid)
    free, planes = usable.copy(), []
    for _ in range(most):
        if free.sum() < MIN_CELLS:
            break
        points, slack = grid[free], tolerance[free]
        normal, offset = _most_agreed(points, normals[free], slack, random)
        heights = grid @ normal + offset
        near = free & (np.abs(heights) < tolerance)
        # A plane also cuts through whatever else it meets; there the surface faces another way.
        cells = _one_surface(near & (normals @ normal > 0.7), beneath=heights < -0.03 - 2 * tolerance)
        if cells.sum() >= MIN_CELLS:
            planes.append(Plane(*_fit(grid[cells], tolerance[cells]), cells))
        free &= ~near
    return planes


def _normals(grid: Floats) -> Floats:
    """Unit normals on the camera's side; arbitrary beside holes and edges."""
    down, right = np.gradient(grid, axis=(0, 1))
    normals = np.cross(down, right)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-12
    normals = cv2.blur(normals, (3, 3))
    return normals / (np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-12)


def _most_agreed(points: Floats, normals: Floats, slack: Floats, random: np.random.Generator) -> tuple[Floats, float]:
    trials, voters = random.integers(len(points), size=TRIALS), random.integers(len(points), size=600)
    offsets = -(points[trials] * normals[trials]).sum(axis=1)
    near = np.abs(points[voters] @ normals[trials].T + offsets) < 2 * slack[voters, None]
    best = (near & (normals[voters] @ normals[trials].T > 0.85)).sum(axis=0).argmax()
    normal, offset = normals[trials[best]], float(offsets[best])
    for widening in (3, 2, 1, 1):
        near = (np.abs(points @ normal + offset) < widening * slack) & (normals @ normal > 0.8)
        if near.sum() >= 3:
            normal, offset = _fit(points[near], slack[near])
    return normal, offset


def _fit(points: Floats, slack: Floats) -> tuple[Floats, float]:
    """Least squares, trusting near points more."""
    weights = 1 / slack.astype(float) ** 2
    centre = weights @ points / weights.sum()
    spread = points - centre
    normal = np.linalg.eigh((spread.T * weights) @ spread)[1][:, 0]
    if normal @ centre > 0:
        normal = -normal
    return normal.astype(np.float32), float(-normal @ centre)


def _one_surface(cells: Bools, *, beneath: Bools) -> Bools:
    """The largest patch, and those that only objects part from it. Between two tables the camera sees the floor."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cells.view(np.uint8), connectivity=8)
    if count == 1:
        return cells
    sizes = stats[:, cv2.CC_STAT_AREA]
    largest, *others = 1 + np.argsort(-sizes[1:], kind="stable")[:MAX_PATCHES]
    surface = labels == largest
    for label in others:
        joined = surface | (labels == label)
        gap = np.count_nonzero(beneath & _hull(joined) & ~_hull(surface))
        if sizes[label] >= 0.02 * sizes[largest] and gap <= 0.1 * sizes[label]:
            surface = joined
    return surface


def _hull(cells: Bools) -> Bools:
    corners = cv2.convexHull(cv2.findNonZero(cells.view(np.uint8)))
    return cv2.fillConvexPoly(np.zeros(cells.shape, np.uint8), corners, 1).view(bool)
