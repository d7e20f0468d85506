"""Tells depth that is not metres along z by what it does to the largest flat surface."""

import cv2
import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import ContradictionError
from whichone.perception.extrinsics import LEVEL_DEG, tilt_deg
from whichone.perception.planes import Plane, find_planes, tolerance_m

_CLEARLY_FLATTER = 2
_FITTED_CELLS = 600
_ROUNDING = 1e-7
_LEAST_RISE_M = 0.008
_LEAST_NOISE_M = 1e-4
_ALONG_THE_RAY = (
    "flat surfaces bulge as they do when depth is the distance along each ray; give the distance along z: "
    "divide by sqrt(1 + ((u - cx) / fx)^2 + ((v - cy) / fy)^2)"
)
_Z_BUFFER = (
    "the depth looks like a renderer's z-buffer, from 0 to 1; give metres along z: "
    "near * far / (far - z_buffer * (far - near))"
)
_INVERSE = (
    "flat surfaces bend as they do when depth is a disparity, an inverse depth or a renderer's z-buffer; "
    "give metres along z: fx * baseline / disparity, or near * far / (far - z_buffer * (far - near))"
)


def check_depth_convention(grid: Floats, planes: list[Plane], up: Floats | None) -> None:
    """Raises ContradictionError if the largest plane is far flatter, or level, with its depth read another way."""
    largest = max(planes, key=lambda plane: plane.cells.sum(), default=None)
    if largest is None or not largest.is_telling:
        return
    read = grid[..., 2] > 0
    depth, seed = grid[read, 2].astype(float), largest.cells[read]
    rays, slack = grid[read] / depth[:, None], tolerance_m(grid[read]) / depth
    flat = _grown(rays, 1 / depth, seed, slack)
    # On a plane, 1 / z is linear in the rays. So is a z-buffer or a disparity itself.
    for cause, linear in ((_ALONG_THE_RAY, np.linalg.norm(rays, axis=1) / depth), (_INVERSE, depth)):
        surface = _grown(rays, linear, seed, slack)
        if surface.sum() >= 0.95 * flat.sum() > 0:
            given, rival = (_bend(_misfit(rays, each, surface), surface, read) for each in (1 / depth, linear))
            if given > _CLEARLY_FLATTER * rival + _ROUNDING:
                raise ContradictionError(cause)
    if depth.max() <= 1 and (_is_squashed(rays, depth, seed) or _is_level_only_as_z_buffer(grid, planes, largest, up)):
        raise ContradictionError(_Z_BUFFER)


def _grown(rays: Floats, values: Floats, surface: Bools, slack: Floats) -> Bools:
    """All cells that one linear fit reaches: a plane holds only the nearly flat patch of a bent surface."""
    for _ in range(3):
        if surface.any():
            surface = np.abs(_misfit(rays, values, surface)) < slack
    return surface


def _misfit(rays: Floats, values: Floats, surface: Bools) -> Floats:
    """Each value's relative distance from a linear fit to the surface, without what lies on it."""
    cells = np.flatnonzero(surface)[:: 1 + surface.sum() // _FITTED_CELLS]
    some_rays, some_values, kept = rays[cells], values[cells], np.ones(len(cells), bool)
    for _ in range(4):
        fit = np.linalg.lstsq(some_rays[kept], some_values[kept], rcond=None)[0]
        misfit = np.abs(some_rays @ fit / some_values - 1)
        kept = misfit <= 3.5 * np.median(misfit[kept])
    return rays @ fit / values - 1


def _bend(misfit: Floats, surface: Bools, read: Bools) -> float:
    """The typical misfit that is left when neighbouring cells have averaged out the sensor's noise."""
    kept = surface & (np.abs(misfit) <= 5 * np.median(np.abs(misfit[surface])))
    sums = np.zeros((*read.shape, 2))
    sums[read] = np.stack([misfit * kept, kept], axis=1)
    total, count = cv2.blur(sums, (7, 7))[read][kept].T
    return float(np.median(np.abs(total / count)))


def _is_squashed(rays: Floats, depth: Floats, seed: Bools) -> bool:
    """A close clipping plane packs the scene into a sheet just under 1, with relief that is too fine to be real."""
    if depth.min() < 0.95 or np.unique(depth).size < 100:
        return False
    rise = _misfit(rays, depth, seed)
    noise = np.median(np.abs(rise[seed]))
    rises = np.abs(rise).max() > max(8 * float(noise), _LEAST_NOISE_M)
    return bool(rises and (rise.max() < _LEAST_RISE_M or noise < _LEAST_NOISE_M))


def _is_level_only_as_z_buffer(grid: Floats, planes: list[Plane], largest: Plane, up: Floats | None) -> bool:
    """A z-buffer turns a table to face the camera; undone, the table is level by the extrinsics."""
    faces_camera = -largest.normal[2] > np.cos(np.radians(30))
    if up is None or not faces_camera or any(tilt_deg(plane.normal, up) < LEVEL_DEG for plane in planes):
        return False
    depth = grid[..., 2]
    usable = (depth > 0) & (depth < 1)
    # 1 - z_buffer is in proportion to 1 / z - 1 / far. The scale turns no plane, so only the far plane is guessed.
    nearness = (1 - depth) / np.median(1 - depth[largest.cells]).clip(min=_ROUNDING)
    for far_share in (0.05, 0.25, 0.45):
        undone = grid / np.where(usable, depth * (far_share + (1 - far_share) * nearness), np.inf)[..., None]
        for plane in find_planes(undone, usable, most=3):
            is_large = plane.cells.sum() > usable.sum() / 5
            if is_large and tilt_deg(plane.normal, up) < min(2 * LEVEL_DEG, tilt_deg(largest.normal, up) / 4):
                return True
    return False
