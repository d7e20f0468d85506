"""The orientations in which a gripper is tried, each a rotation from the grasp's axes to the table's."""

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Bools, Floats, unit

_YAWS_FROM_ABOVE = 12
_ALL_ROUND = 2 * np.pi * np.arange(8) / 8
_LEAN = np.radians(30)
_ROLL = np.radians(25)
"""Any more, and a corner of the palm would touch the table before the fingertips do."""
_TILTS_FROM_THE_FRONT = np.radians([30, 45, 58, 72, 90])
_TILTS_ALL_ROUND = np.radians([15, 32, 50])
_ASKEW = np.radians([0, -18, 18])
_INWARD = np.cos(np.radians(55))
LEAST_INWARD = 0.15
"""Of an approach, the part that heads into a shelf."""
_NOT_LEVEL = np.sin(np.radians(8))
_SLAB = 3
"""Times as wide as thick."""
_DOWN = np.array([0.0, 0.0, -1.0])


def turns_from_above(yaw: float, outward: Floats, *, leaning: bool, level: bool) -> Floats:
    """With a level closing axis, square to an object of that yaw. `outward` points away from the robot."""
    from_above, all_round = yaw + np.pi * np.arange(_YAWS_FROM_ABOVE) / _YAWS_FROM_ABOVE, yaw + _ALL_ROUND
    # Half a turn about a vertical approach is the same grasp; take the one whose x points away from the robot.
    tilts_and_yaws = [(0.0, heading) for heading in from_above + np.pi * (_level(from_above)[:, :2] @ outward < 0)]
    if leaning:
        tilts_and_yaws += [(_LEAN, heading) for heading in all_round]
    if level:
        tilts_and_yaws += [(np.pi / 2, heading) for heading in all_round[_level(all_round)[:, :2] @ outward >= 0]]
    return _tilted(*np.transpose(tilts_and_yaws))


def turns_from_the_front(yaw: float, inward: Floats) -> Floats:
    """With a level closing axis, for a way in under a roof: square to the object, or nearly straight in."""
    square = (yaw + _ALL_ROUND)[_level(yaw + _ALL_ROUND)[:, :2] @ inward > _INWARD]
    tilts, yaws = np.meshgrid(_TILTS_FROM_THE_FRONT, [*square, *(np.arctan2(inward[1], inward[0]) + _ASKEW)])
    return _tilted(tilts.ravel(), yaws.ravel())


def rolled_turns(yaw: float) -> Floats:
    """From above with one finger lower than the other: along a plate's rim, or with the palm away from a wall."""
    upright = _tilted(np.full(len(_ALL_ROUND), _ROLL), yaw + _ALL_ROUND)
    return _axes(upright[..., 0], upright[..., 2])


def turns_all_round(yaw: float) -> Floats:
    """Leaning in each direction and turned about each approach: a finer search, for where there is little room."""
    tilts, yaws = np.meshgrid(_TILTS_ALL_ROUND, yaw + _ALL_ROUND)
    twists = Rotation.from_euler("z", _ALL_ROUND[:, None] / 2 - np.pi / 2).as_matrix()
    return (_tilted(tilts.ravel(), yaws.ravel())[:, None] @ twists).reshape(-1, 3, 3)


def turns_across(points_m: Floats, outward: Floats, opening_m: float) -> Floats:
    """Closing across a thing that leans or juts out: along its short axes that are not level and fit the opening."""
    *shorter, longest = np.linalg.eigh(np.cov(points_m.T))[1].T
    turns = np.empty((0, 3, 3))
    for closing in (axis for axis in shorter if abs(axis[2]) > _NOT_LEVEL and np.ptp(points_m @ axis) < opening_m):
        approaches = np.outer(np.cos(_ALL_ROUND), longest) + np.outer(np.sin(_ALL_ROUND), np.cross(closing, longest))
        turns = np.concatenate([turns, _axes(np.broadcast_to(closing, approaches.shape), approaches)])
    approaches = turns[..., 2]
    is_steep = approaches @ _DOWN > np.cos(2 * _LEAN)
    return turns[(approaches[:, 2] < _NOT_LEVEL) & (is_steep | (approaches[:, :2] @ unit(outward) > -_NOT_LEVEL))]


def leaning_axes(points_m: Floats) -> Floats | None:
    """The principal axes, as columns, of a slab that neither stands nor lies; None for any other shape."""
    variances, axes = np.linalg.eigh(np.cov(points_m.T))
    leans = variances[0] * _SLAB**2 < variances[1] and np.sin(_LEAN / 2) < abs(axes[2, 0]) < np.cos(_LEAN)
    return axes if leans else None


def heads_in(approaches: Floats, inward: Floats) -> Bools:
    """Whether each approach (..., 3) comes through the open front of a shelf."""
    return approaches[..., :2] @ inward > LEAST_INWARD


def closes_level(turns: Floats) -> Bools:
    return np.abs(turns[:, 2, 1]) < _NOT_LEVEL


def _level(yaws: Floats) -> Floats:
    return np.stack([np.cos(yaws), np.sin(yaws), np.zeros_like(yaws)], axis=-1)


def _tilted(tilts: Floats, yaws: Floats) -> Floats:
    return _axes(_level(yaws - np.pi / 2), np.sin(tilts)[:, None] * _level(yaws) + np.outer(np.cos(tilts), _DOWN))


def _axes(closing: Floats, approach: Floats) -> Floats:
    return np.stack([np.cross(closing, approach), closing, approach], axis=-1)
