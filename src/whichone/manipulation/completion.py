"""Guessing what the camera cannot see: the far side of a rounded object, and the sides under a neighbour's top."""

import cv2
import numpy as np

from whichone.base.arrays import Floats
from whichone.manipulation.cloud import Cloud, footprint_m2

_CROWN_SHARE = 0.08
_LEAST_CROWN_M = 0.004
_FLAT_TOP_SHARE = 0.55
_SEEN_THROUGH_M = 0.01
_NOISE_M = 0.003
_MOST_CONTRADICTED = 0.05
_SIDE_SPACING_M = 0.005
_SECTORS = 8
_COLUMN_M = 0.004
_THICKEST_WIRE_M = 0.04
_TABLE_AROUND_M = 0.2


def with_far_side(target_m: Floats, cloud: Cloud) -> Floats:
    """The points, and their hidden images under half a turn about the summit, unless the depth image denies those.

    A flat top or a rim already shows the whole footprint, and is left alone.
    """
    top_m = np.quantile(target_m[:, 2], 0.99)
    crown_m = target_m[
        target_m[:, 2] > top_m - max(_CROWN_SHARE * float(top_m - target_m[:, 2].min()), _LEAST_CROWN_M), :2
    ]
    if footprint_m2(crown_m) >= _FLAT_TOP_SHARE * footprint_m2(target_m):
        return target_m
    turned_m = target_m.copy()
    turned_m[:, :2] = np.quantile(crown_m, [0.05, 0.95], axis=0).sum(axis=0) - target_m[:, :2]
    behind_m = cloud.behind_surface_m(turned_m)
    if (behind_m < -_SEEN_THROUGH_M).mean() > _MOST_CONTRADICTED:
        return target_m
    return np.concatenate([target_m, turned_m[behind_m > _NOISE_M]])


def mass_centre(points_m: Floats) -> Floats:
    """Of the solid between the visible surface and the object's underside."""
    heights_m = _columns_m(points_m)
    middles_m = np.stack([*((np.indices(heights_m.shape) + 0.5) * _COLUMN_M), heights_m / 2])
    return points_m.min(axis=0) + (middles_m * heights_m).sum(axis=(1, 2)) / heights_m.sum()


def is_wiry(points_m: Floats) -> bool:
    """Whether it lies low and is narrow all along, as a pen, a cable or a screwdriver does."""
    if points_m[:, 2].max() > _THICKEST_WIRE_M:
        return False
    inside = cv2.distanceTransform(np.pad(_columns_m(points_m) > 0, 1).view(np.uint8), cv2.DIST_L2, 3)
    return bool(2 * inside.max() * _COLUMN_M < _THICKEST_WIRE_M)


def _columns_m(points_m: Floats) -> Floats:
    """From above, the heights over the lowest point; small gaps are closed."""
    above_m = points_m - points_m.min(axis=0)
    x, y = (above_m[:, :2] / _COLUMN_M).astype(int).T
    heights_m = np.zeros((x.max() + 1, y.max() + 1))
    np.maximum.at(heights_m, (x, y), above_m[:, 2] + _COLUMN_M)
    return np.asarray(cv2.morphologyEx(heights_m, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)))


def is_hollow(points_m: Floats) -> bool:
    """Whether a rim runs round a lower middle, as of a plate, a bowl or a basket."""
    offsets_m = points_m[:, :2] - np.quantile(points_m[:, :2], [0.01, 0.99], axis=0).mean(axis=0)
    radii_m = np.linalg.norm(offsets_m, axis=1)
    middle_m = points_m[radii_m < np.quantile(radii_m, 0.9) / 3, 2]
    floor_m = np.quantile(middle_m, 0.9) if len(middle_m) else points_m[:, 2].min()
    x, y = offsets_m[points_m[:, 2] > floor_m + 2 * _NOISE_M].T
    return len(np.unique(np.floor(np.arctan2(y, x) * _SECTORS / (2 * np.pi)))) >= _SECTORS - 1


def table_around(target_m: Floats, cloud: Cloud) -> Floats:
    """Points on the table near the target, which is taken to go on wherever the camera does not see past it."""
    low_m, high_m = target_m.min(axis=0) - _TABLE_AROUND_M, target_m.max(axis=0) + _TABLE_AROUND_M
    x, y = np.mgrid[low_m[0] : high_m[0] : 0.007, low_m[1] : high_m[1] : 0.007].reshape(2, -1)
    points_m = np.c_[x, y, np.full(len(x), cloud.ground_m)].astype(np.float32)
    return points_m[~(cloud.behind_surface_m(points_m) < -3 * _SEEN_THROUGH_M)]


def hidden_sides(points_m: Floats, cloud: Cloud) -> Floats:
    """Points from the edges of these surfaces straight down, but for edges that the camera sees under.

    Seen from above a box is only its top, and a leaning finger would pass under that.
    """
    if not len(points_m):
        return points_m
    x, y = ((points_m - points_m.min(axis=0))[:, :2] / _SIDE_SPACING_M).astype(int).T + 1
    tops_m = np.zeros((x.max() + 2, y.max() + 2), np.float32)
    np.maximum.at(tops_m, (x, y), points_m[:, 2])
    beside_m = cv2.erode(tops_m, np.ones((3, 3), np.uint8))[x, y]
    on_edge = points_m[:, 2] > np.maximum(tops_m[x, y] - _SIDE_SPACING_M, beside_m + 2 * _SIDE_SPACING_M)
    drops_m = np.arange(_SIDE_SPACING_M, points_m[:, 2].max(), _SIDE_SPACING_M)
    sides_m = (points_m[on_edge] - np.multiply.outer(drops_m, (0, 0, 1))[:, None]).astype(points_m.dtype)
    is_side = sides_m[..., 2] > beside_m[on_edge]
    overhangs = (is_side & (cloud.behind_surface_m(sides_m) < -_SEEN_THROUGH_M)).any(axis=0)
    return sides_m[is_side & ~overhangs]
