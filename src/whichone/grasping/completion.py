"""Guessing the far side of a rounded object, which looks narrower than it is along the line of sight."""

import numpy as np

from whichone.arrays import Floats
from whichone.grasping.cloud import Cloud, footprint_m2

_CROWN_SHARE = 0.08
_LEAST_CROWN_M = 0.004
_FLAT_TOP_SHARE = 0.55
_SEEN_THROUGH_M = 0.01
_NOISE_M = 0.003
_MOST_CONTRADICTED = 0.05


def with_far_side(target_m: Floats, cloud: Cloud) -> Floats:
    """The points, and their hidden images under half a turn about the summit, unless the depth image denies those.

    A flat top or a rim already shows the whole footprint, and is left alone.
    """
    top_m = np.quantile(target_m[:, 2], 0.99)
    crown_m = target_m[target_m[:, 2] > top_m - max(_CROWN_SHARE * (top_m - target_m[:, 2].min()), _LEAST_CROWN_M), :2]
    if footprint_m2(crown_m) >= _FLAT_TOP_SHARE * footprint_m2(target_m):
        return target_m
    turned_m = target_m.copy()
    turned_m[:, :2] = np.quantile(crown_m, [0.05, 0.95], axis=0).sum(axis=0) - target_m[:, :2]
    behind_m = cloud.behind_surface_m(turned_m)
    if (behind_m < -_SEEN_THROUGH_M).mean() > _MOST_CONTRADICTED:
        return target_m
    return np.concatenate([target_m, turned_m[behind_m > _NOISE_M]])
