"""How likely a pinch is to hold: a product of factors from 0 to 1, one for each way in which grasps fail."""

import numpy as np

from whichone.base.arrays import Floats
from whichone.manipulation.cloud import Cloud
from whichone.manipulation.gripper import Gripper
from whichone.manipulation.height_maps import CELL_M, EMPTY, PALM_ROOM_M, HeightMaps, strips_across, widen
from whichone.manipulation.pinches import Pinches, palm_is_clear
from whichone.manipulation.target import Target
from whichone.manipulation.turns import closes_level

_PAD_HEIGHT_M = 0.008
_BESIDE_EDGE_M = 0.008
_RECESS_CELLS = 7
_WEDGE_SIDEWAYS_M = 0.0065
_WEDGE_SLOPE = 0.6
_EDGE_NOISE_M = 0.0035
_SMALL_RECESS_M = 0.006
_SHORTLIST = 600
LEAST_QUALITY = 0.09


def shortlist(pinches: Pinches, maps: HeightMaps, target: Target, gripper: Gripper) -> tuple[Pinches, Floats]:
    """The most promising pinches with their quality, best first, without those that cannot hold."""
    cloud = target.cloud
    quality = np.maximum(_parallel_faces(pinches, maps, gripper), _round_a_wire(pinches, maps, target, gripper))
    quality *= _balance(pinches, maps, target.balance_point_m) * _square_to_a_slab(pinches, maps, target)
    quality *= _bite(pinches) * _play(pinches, gripper) * _upright(pinches, maps)
    quality *= np.where(pinches.aside, 0.8, 1)
    quality *= np.where(palm_is_clear(pinches, maps, gripper, margin_m=PALM_ROOM_M), 1, 0.7)
    best = np.argsort(-quality, kind="stable")[:_SHORTLIST]
    pinches = pinches.select(best)
    quality = quality[best] * _fingers_seen(pinches, maps, cloud, gripper)
    quality *= _palm_seen(pinches, maps, cloud, gripper) * _edges_seen(pinches, maps, cloud)
    order = np.argsort(-quality, kind="stable")[: np.count_nonzero(quality >= LEAST_QUALITY)]
    return pinches.select(order), quality[order]


def _round_a_wire(pinches: Pinches, maps: HeightMaps, target: Target, gripper: Gripper) -> Floats:
    """Fingers that reach well down either side of a pen or a cable hold it, and turn it square if it lies askew."""
    if not target.is_wiry:
        return np.zeros(len(pinches))
    turns, middles_m = maps.turns[pinches.turn], pinches.middle_m(maps)
    lowest_m = middles_m[:, 2] - gripper.finger_width_m / 2 * np.abs(turns[:, 2, 0])
    # The pads of a leaning hand rise behind its fingertips.
    top_m = maps.skyline_m(middles_m - _PAD_HEIGHT_M / 2 * turns[:, :, 2], of_target=True)
    is_deep = lowest_m - target.cloud.ground_m < (top_m - target.cloud.ground_m) / 2
    return is_deep * closes_level(turns) * 0.6 * np.exp(-2 * pinches.width_m / gripper.max_opening_m)


def _square_to_a_slab(pinches: Pinches, maps: HeightMaps, target: Target) -> Floats | float:
    """Pads that are not square to a leaning slab touch only its edges, and twist it as they close."""
    axes = target.leaning_axes
    return 1.0 if axes is None else np.abs(maps.turns[pinches.turn, :, 1] @ axes).max(axis=1) ** 2


def _balance(pinches: Pinches, maps: HeightMaps, mass_centre_m: Floats) -> Floats:
    """Weight that hangs beside the fingers twists the object out; only friction resists about the closing axis."""
    torque_m = np.cross(mass_centre_m - pinches.middle_m(maps), (0, 0, 1))
    turns = maps.turns[pinches.turn]
    about_m = np.einsum("ni,nij->jn", torque_m, turns)
    across_m, along_m = about_m[1], np.hypot(about_m[0], about_m[2])
    return 1 / (1 + (across_m / 0.04) ** 2 + (along_m / 0.09) ** 2)


def _bite(pinches: Pinches) -> Floats:
    """The deeper the fingers go, the likelier they are past the widest part, which is often hidden."""
    return (1 - 0.7 * np.exp(-pinches.bite_m / 0.01)) * (1 - 12 * np.minimum(pinches.unused_m, 0.04))


def _play(pinches: Pinches, gripper: Gripper) -> Floats:
    """With little play, a small error in depth or calibration lands a finger on something."""
    return 1 - 0.65 * np.exp(-pinches.play_m(gripper) / 0.004)


def _upright(pinches: Pinches, maps: HeightMaps) -> Floats:
    """From the side, the arm itself passes low over things that were not checked."""
    return 1 - 0.35 * np.linalg.norm(maps.turns[:, :2, 2], axis=1)[pinches.turn]


def _parallel_faces(pinches: Pinches, maps: HeightMaps, gripper: Gripper) -> Floats:
    """A face that falls away from the pad, sideways or upwards, squeezes the object out."""
    half = strips_across(gripper.finger_width_m) // 2
    under_pad = widen(maps.target, strips=2 * half + 1)
    rise_m = np.minimum(_PAD_HEIGHT_M, pinches.bite_m / 2)
    near_m, far_m = (_recess(pinches, maps.target, shift, pinches.level_m) for shift in (-half, half))
    upwards_m = _recess(pinches, under_pad, 0, pinches.level_m + rise_m)
    is_wedge = np.abs((near_m - far_m).mean(axis=0)) > _WEDGE_SIDEWAYS_M
    is_wedge |= upwards_m.mean(axis=0) > np.maximum(_WEDGE_SLOPE * rise_m, _EDGE_NOISE_M)
    is_dome = (upwards_m.min(axis=0) >= CELL_M) & (upwards_m.mean(axis=0) > CELL_M)
    is_dome &= (pinches.unused_m > rise_m) | ~closes_level(maps.turns)[pinches.turn]
    # A target that is smaller than the pad all round stands back from its edges, and is none the worse held.
    is_small = (maps.target > EMPTY).any(axis=2).sum(axis=1)[pinches.turn] <= 2 * half
    # A corner is worse than a face that lies a little askew, which the fingers turn square as they close.
    sideways_m = (2 * np.minimum(near_m, far_m) + (near_m - far_m) ** 2 / ((_RECESS_CELLS - 1) * CELL_M)).mean(axis=0)
    sideways_m = np.minimum(sideways_m, np.where(is_small, _SMALL_RECESS_M, np.inf))
    return ~(is_wedge | is_dome) / (1 + (sideways_m / 0.01) ** 2 + (upwards_m.mean(axis=0) / 0.005) ** 2)


def _recess(pinches: Pinches, heights_m: Floats, strip_shift: int, level_m: Floats) -> Floats:
    """How far the target, in that strip and at that level, stands back from each pad, as (2, n)."""
    inward = np.arange(_RECESS_CELLS)
    cells = np.stack([pinches.first[:, None] + inward, pinches.stop[:, None] - 1 - inward])
    solid = heights_m[pinches.turn[:, None], pinches.strip[:, None] + strip_shift, cells] > level_m[:, None]
    solid[..., -1] = True
    return solid.argmax(axis=2) * CELL_M


def _fingers_seen(pinches: Pinches, maps: HeightMaps, cloud: Cloud, gripper: Gripper) -> Floats:
    """Space that the camera could not see may hold more of the target, or something else."""
    turns = maps.turns[pinches.turn]
    aside_m = pinches.opening_m(gripper) / 2 + gripper.finger_thickness_m / 4
    back_m = np.array([0.1, 0.4, 0.7, 1.0, 1.5]) * gripper.finger_length_m
    fingers_m = pinches.fingertips_m(maps) + np.multiply.outer([-1, 1], aside_m[:, None] * turns[:, :, 1])
    ways_m = fingers_m - back_m[:, None, None, None] * turns[:, :, 2]
    hidden = cloud.hidden(ways_m)
    # The camera sees only shells. What is hidden and lies under a visible top is the inside of something.
    inside = (hidden == 1) & (ways_m[..., 2] < maps.skyline_m(ways_m) - _PAD_HEIGHT_M)
    return ~inside.any(axis=(0, 1)) * (1 - 0.6 * hidden.mean(axis=0).max(axis=0))


def _edges_seen(pinches: Pinches, maps: HeightMaps, cloud: Cloud) -> Floats:
    """Where an edge borders on unseen space it may be only the edge of the view, and the target wider."""
    turns = maps.turns[pinches.turn]
    beside_m = np.multiply.outer([-1, 1], (pinches.width_m[:, None] / 2 + _BESIDE_EDGE_M) * turns[:, :, 1])
    return 1 - 0.4 * cloud.hidden(pinches.middle_m(maps) + beside_m).max(axis=0)


def _palm_seen(pinches: Pinches, maps: HeightMaps, cloud: Cloud, gripper: Gripper) -> Floats:
    turns = maps.turns[pinches.turn]
    middle_m = pinches.fingertips_m(maps) - gripper.finger_length_m * turns[:, :, 2]
    face_m = middle_m + np.multiply.outer(np.linspace(-0.5, 0.5, 6) * gripper.palm_width_m, turns[:, :, 1])
    return 1 - 0.4 * cloud.hidden(face_m).mean(axis=0)
