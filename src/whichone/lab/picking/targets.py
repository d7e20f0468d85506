"""Which objects the robot is asked for. The list follows from the meshes alone, before any trial."""

from functools import lru_cache

import numpy as np

from whichone.base.arrays import Floats
from whichone.lab.picking.panda import GRIPPER
from whichone.lab.sim import Item
from whichone.lab.sim.items import Body

_LEAST_HEIGHT_M = 0.005
_STEEP_RIM = 0.5
"""A vessel at least this deep for its radius has a wall to pinch. A plate's rim needs a finger under it."""


def is_target(item: Item) -> bool:
    """Whether the item, standing as modelled, has a part narrower than the opening with room for a finger each side."""
    return not item.transparent and _has_narrow_part(item.body)


@lru_cache(maxsize=256)
def _has_narrow_part(body: Body) -> bool:
    if body.size_m[2] < _LEAST_HEIGHT_M:
        return False
    if body.cavity and body.cavity.rim_m - body.cavity.floor_m > _STEEP_RIM * body.cavity.radius_m:
        return True
    top_m = body.points_m[body.points_m[:, 2] > body.size_m[2] - GRIPPER.finger_length_m]
    return min(_middle_width_m(top_m, yaw) for yaw in np.radians(np.arange(0, 180, 5))) < GRIPPER.max_opening_m


def _middle_width_m(points_m: Floats, yaw: float) -> float:
    """Of the narrowest slice, as thick as a finger is wide, in the middle half of the object."""
    along, across = points_m[:, :2] @ (np.cos(yaw), np.sin(yaw)), points_m[:, :2] @ (-np.sin(yaw), np.cos(yaw))
    middles = along.min() + np.ptp(along) * np.linspace(0.25, 0.75, 7)
    slices = [across[np.abs(along - middle) < GRIPPER.finger_width_m / 2] for middle in middles]
    return min((float(np.ptp(part)) for part in slices if len(part)), default=np.inf)
