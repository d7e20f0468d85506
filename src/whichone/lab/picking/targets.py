"""Which objects the robot is asked for. The list follows from the true shapes and poses, before any trial."""

import numpy as np

from whichone.base.arrays import Floats
from whichone.lab.picking.cell import Cell
from whichone.lab.picking.panda import GRIPPER
from whichone.lab.picking.vacuum import can_seal
from whichone.lab.sim import Placement

_REACH_M, _LEVEL_REACH_M = (0.3, 0.75), (0.55, 0.9)
"""From the arm's foot: the rings in which a Panda points its hand straight down, and level."""
_LEAST_HEIGHT_M = 0.005
_STEEP_RIM = 0.5
"""A vessel at least this deep for its radius has a wall to pinch."""
_ANY_WAY, _INTO_A_SHELF = np.radians(np.arange(0, 180, 5)), np.radians(np.arange(45, 140, 5))


def may_be_asked_for(cell: Cell, index: int) -> bool:
    """Whether the object is opaque and in reach, and the gripper could hold it if it stood alone."""
    placement, has_shelf = cell.world.placements[index], cell.setup.has_shelf
    if placement.item.transparent or not is_in_reach(cell, placement.centre_m):
        return False
    if cell.gripper is GRIPPER and has_shelf:
        return has_narrow_part(placement, _INTO_A_SHELF) and _has_room_for_the_palm(cell, placement.centre_m)
    if cell.gripper is GRIPPER:
        return has_narrow_part(placement)
    own = placement.rotation.as_matrix()
    faces = [np.roll(own, shift, axis=1) * (1, sign, sign) for shift in range(3) for sign in (1, -1)]
    way = (0, 1, 0) if has_shelf else (0, 0, -1)
    return any(can_seal(cell.world, index, axes) for axes in faces if axes[:, 2] @ way > np.cos(np.pi / 4))


def is_in_reach(cell: Cell, point_m: Floats) -> bool:
    nearest_m, furthest_m = _LEVEL_REACH_M if cell.setup.has_shelf else _REACH_M
    return bool(nearest_m < np.linalg.norm(point_m[:2] - cell.base_to_world[:2, 3]) < furthest_m)


def has_narrow_part(placement: Placement, yaws: Floats = _ANY_WAY) -> bool:
    """Whether, as it lies, a part that runs along one of the yaws is narrower than the opening."""
    points_m, cavity = placement.points_m, placement.item.body.cavity
    if np.ptp(points_m[:, 2]) < _LEAST_HEIGHT_M:
        return False
    is_open = placement.is_upright and yaws is _ANY_WAY
    if is_open and cavity and cavity.rim_m - cavity.floor_m > _STEEP_RIM * cavity.radius_m:
        return True
    top_m = points_m[points_m[:, 2] > points_m[:, 2].max() - GRIPPER.finger_length_m]
    return any(_middle_width_m(top_m, yaw) < GRIPPER.max_opening_m for yaw in yaws)


def _has_room_for_the_palm(cell: Cell, centre_m: Floats) -> bool:
    spots, half_m = cell.setup.fixture.spots if cell.setup.fixture else (), GRIPPER.palm_width_m / 2
    return any(spot.low_m[0] + half_m < centre_m[0] < spot.high_m[0] - half_m for spot in spots)


def _middle_width_m(points_m: Floats, yaw: float) -> float:
    """Of the narrowest slice, as thick as a finger is wide, in the middle half of the object."""
    along, across = points_m[:, :2] @ (np.cos(yaw), np.sin(yaw)), points_m[:, :2] @ (-np.sin(yaw), np.cos(yaw))
    middles = along.min() + np.ptp(along) * np.linspace(0.25, 0.75, 7)
    slices = [across[np.abs(along - middle) < GRIPPER.finger_width_m / 2] for middle in middles]
    return min((float(np.ptp(part)) for part in slices if len(part)), default=np.inf)
