"""Making room for a grasp by sliding an object with a finger."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from whichone.base.arrays import Floats, unit
from whichone.base.poses import rigid
from whichone.manipulation import turns as orientations
from whichone.manipulation.completion import table_around
from whichone.manipulation.grasp import Grasp, GraspKind
from whichone.manipulation.gripper import Gripper, sweeps
from whichone.manipulation.height_maps import CELL_M, EMPTY, build_height_maps, strips_across, widen
from whichone.manipulation.pinches import stop_of_the_palm_m
from whichone.manipulation.table_poses import poses_from_table
from whichone.manipulation.target import Target
from whichone.perception import SceneObject

_MOST_PUSHES = 4
_SECTORS = 16
_LENGTHS_M = (0.04, 0.07, 0.1)
_LEAST_GAIN_M = 0.001
_COST_OF_DEPTH = 0.3
"""Deeper in a shelf, a thing is harder to see and to reach."""
_OBLONG = 1.3
_NEAR_THE_END = 0.7
_HANDS_TRIED = 16
_REACH_M = 0.035
"""The finger starts no further than this from the object."""
_LANE_M = 0.01
_MARGIN_M = 0.003
_FROM_THE_EDGE_M = 0.03
_VOXEL_M = 0.008
_STRAY_POINTS = 3


@dataclass(frozen=True)
class Push:
    """One straight, level stroke of a finger, which slides an object."""

    object: SceneObject
    start: Grasp
    """Beside the object. Go there as to any grasp, but keep the fingers at its opening."""
    shift_m: tuple[float, float, float]
    """Of the fingertips, in the frame of `start.pose`. They then leave back along the approach."""


class _Move(NamedTuple):
    gain_m: float
    """In room round the object that is wanted."""
    shift_m: Floats
    at: float = 0.0
    """Where the finger meets the object, from -1 at its left end to 1 at its right."""


def plan_pushes(wanted: Target, neighbours: list[Target], gripper: Gripper) -> tuple[Push, ...]:
    """Of `wanted` or of a neighbour, those that leave the most room round `wanted`, best first."""
    options = [
        option for one in (wanted, *neighbours) for option in islice(_pushes(wanted, one, gripper), _MOST_PUSHES)
    ]
    return tuple(push for _, push in sorted(options, key=lambda option: -option[0])[:_MOST_PUSHES])


def _pushes(wanted: Target, subject: Target, gripper: Gripper) -> Iterator[tuple[float, Push]]:
    frame, support, walls_m = subject.view.frame, subject.cloud.support, _thinned(subject.walls_m)
    moves = [*(_turnings(subject) if subject is wanted else ()), *_shifts(wanted, subject, gripper, walls_m)]
    if not moves or (hands := _hands(subject, gripper)) is None:
        return
    turns, fingers_m, asides_m = hands
    origin_m = poses_from_table(np.eye(4), frame, support)[0].position_m
    for move in moves:
        for one, stroke_m in islice(_strokes(subject, move, turns, fingers_m), _HANDS_TRIED):
            turn, opening_m = turns[one], 2 * (abs(asides_m[one]) - gripper.finger_thickness_m / 2)
            tips_m = fingers_m[one] + asides_m[one] * turn[:, 1]
            on_the_way_m = (turn.T @ (walls_m - tips_m - share * stroke_m).T for share in (0.3, 0.65, 1))
            if not any(sweeps(gripper, opening_m, local_m, 0).any() for local_m in on_the_way_m):
                hold = (float(opening_m), 0.0, 0.0, GraspKind.TOP)
                (start,) = subject.grasps(turn[None], tips_m[None], gripper, [hold])
                end_m = poses_from_table(rigid(np.eye(3), stroke_m), frame, support)[0].position_m
                yield move.gain_m, Push(subject.thing, start, tuple(np.subtract(end_m, origin_m).tolist()))
                break


def _turnings(target: Target) -> Iterator[_Move]:
    """In a shelf, fingers close only on what points out of it. What lies across is turned by pushing one end in."""
    long_m, short_m, _ = np.array(target.thing.size_m)
    if (roof := target.roof) is None or long_m < _OBLONG * short_m:
        return
    crossways = target.box[:3, 1]
    way = crossways * np.sign(crossways[:2] @ roof.inward)
    if (across := float(way[:2] @ roof.inward)) > np.cos(np.pi / 3):
        right = np.cross(way, (0, 0, 1))
        deeper_end = float(np.sign(right[:2] @ roof.inward))
        yield _Move(across * _REACH_M, way * min(long_m / 2, _LENGTHS_M[-1]), _NEAR_THE_END * deeper_end)


def _shifts(wanted: Target, subject: Target, gripper: Gripper, walls_m: Floats) -> list[_Move]:
    """Moves of the subject that keep it on its surface and out of walls, each with the room that it gains."""
    others_m, owners = wanted.surroundings
    rest_m, own_m = _thinned(others_m[owners != subject.index]), _thinned(others_m[owners == subject.index])

    def crowding_m(shift_m: Floats) -> float:
        points_m = rest_m - shift_m if subject is wanted else np.concatenate([rest_m, own_m + shift_m])
        return _crowding_m(wanted, points_m, gripper)

    def wall_points_inside(shift_m: Floats) -> int:
        return int(np.count_nonzero(_gaps_m(subject, walls_m - shift_m) < -_MARGIN_M))

    walls_m, still = walls_m[walls_m[:, 2] < subject.whole_m[:, 2].max()], np.zeros(3)
    now_m, inside_now, shifts = crowding_m(still), wall_points_inside(still), []
    for angle, length_m in product(2 * np.pi * np.arange(_SECTORS) / _SECTORS, _LENGTHS_M):
        shift_m = length_m * np.array([np.cos(angle), np.sin(angle), 0])
        is_borne = subject.cloud.support.beyond_outline_m(subject.balance_point_m + shift_m) < -_FROM_THE_EDGE_M
        if is_borne and wall_points_inside(shift_m) <= inside_now + _STRAY_POINTS:
            deeper_m = float(shift_m[:2] @ roof.inward) if (roof := subject.roof) and subject is wanted else 0.0
            shifts.append(_Move(now_m - crowding_m(shift_m) - _COST_OF_DEPTH * deeper_m, shift_m))
    return sorted((one for one in shifts if one.gain_m > _LEAST_GAIN_M), key=lambda one: -one.gain_m)


def _crowding_m(target: Target, points_m: Floats, gripper: Gripper) -> float:
    """How far things reach into the room that the fingers and, higher up, the palm need; the mean over all sides."""
    bottom_m, top_m = np.quantile(target.whole_m[:, 2], [0.05, 0.95])
    points_m = points_m[points_m[:, 2] > max(bottom_m, top_m - gripper.finger_length_m)]
    is_tall = points_m[:, 2] > top_m + gripper.finger_length_m / 3
    needed_m = np.where(is_tall, gripper.palm_width_m / 2, 2 * gripper.finger_thickness_m)
    x, y, _ = (points_m - target.balance_point_m).T
    intrusions_m = np.zeros(_SECTORS)
    sectors = np.floor(np.arctan2(y, x) * _SECTORS / (2 * np.pi)).astype(int)
    np.maximum.at(intrusions_m, sectors, needed_m - _gaps_m(target, points_m).clip(0))
    return float(intrusions_m.mean())


def _gaps_m(target: Target, points_m: Floats) -> Floats:
    """From the footprint of the target's box; negative inside."""
    local_m = (points_m - target.box[:3, 3]) @ target.box[:3, :2]
    return (np.abs(local_m) - np.array(target.thing.size_m)[:2] / 2).max(axis=1)


def _hands(subject: Target, gripper: Gripper) -> tuple[Floats, Floats, Floats] | None:
    """Ways to put a finger down beside the subject: turns, the finger's tip, and how far aside the hand's middle is.

    An open hand gets that finger nearer to a wall than a closed one does.
    """
    yaw, thick_m = subject.yaw, gripper.finger_thickness_m
    if roof := subject.roof:
        usual = orientations.turns_from_the_front(yaw, roof.inward)
    else:
        usual = orientations.turns_from_above(yaw, np.zeros(2), leaning=False, level=False)[::2]
    if not len(turns := subject.open_turns(np.concatenate([usual, orientations.turns_all_round(yaw)[::2]]))):
        return None
    others_m = np.concatenate([subject.obstacles_m, table_around(subject.whole_m, subject.cloud)])
    maps = build_height_maps(subject.solid_m, others_m, turns, gripper, aside_m=gripper.max_opening_m)
    is_beside = widen(maps.target, strips=strips_across(2 * _REACH_M), cells=int(2 * _REACH_M / CELL_M)) > EMPTY
    is_beside[:, ::2] = is_beside[..., np.arange(is_beside.shape[2]) % 3 > 0] = False
    turn, strip, cell = np.nonzero(is_beside)  # about a centimetre apart
    asides_m = np.outer((thick_m, thick_m + gripper.max_opening_m), (-0.5, 0.5)).reshape(-1, 1)
    middles = cell + np.rint(asides_m / CELL_M).astype(int)
    turn, strip, cell, middle = (one.ravel() for one in np.broadcast_arrays(turn, strip, cell, middles))
    finger_m = gripper.finger_width_m + 2 * _MARGIN_M, thick_m + 2 * _MARGIN_M
    stops_m = [maps.highest_under(turn, strip, one, *finger_m) + _MARGIN_M for one in (cell, 2 * middle - cell)]
    level_m = np.max([*stops_m, stop_of_the_palm_m(maps, turn, strip, middle, gripper, 2 * _MARGIN_M)], axis=0)
    fingers_m = maps.to_table(turn, strip, cell + 0.5, level_m)
    is_low = (fingers_m[:, 2] > subject.cloud.ground_m) & (fingers_m[:, 2] < subject.whole_m[:, 2].max())
    return turns[turn[is_low]], fingers_m[is_low], np.repeat(asides_m, middles.shape[1])[is_low]


def _strokes(subject: Target, move: _Move, turns: Floats, fingers_m: Floats) -> Iterator[tuple[int, Floats]]:
    """Fingers behind the subject, each with its stroke, one for each turn; low, central and upright ones first."""
    way = unit(move.shift_m)
    axes = np.c_[way, np.cross(way, (0, 0, 1))]
    (along_m, across_m), (at_m, aside_m) = (
        ((points_m - subject.balance_point_m) @ axes).T for points_m in (subject.whole_m, fingers_m)
    )
    lanes, lane = (np.rint(one / _LANE_M).astype(int) for one in (across_m, aside_m))
    tops_m, rears_m = np.zeros(len(lane)), np.zeros(len(lane))
    for number in np.unique(lanes):
        own = lanes == number
        tops_m[lane == number], rears_m[lane == number] = subject.whole_m[own, 2].max(), along_m[own].min()
    bite_m, gap_m = tops_m - fingers_m[:, 2], rears_m - at_m
    off_centre = np.abs(aside_m / (np.ptp(across_m) / 2 + _MARGIN_M) - move.at)
    is_behind = (bite_m > 2 * _MARGIN_M) & (gap_m > 0) & (gap_m < _REACH_M) & (off_centre < (0.3 if move.at else 0.6))
    quality = np.minimum(bite_m, _REACH_M) * (1 - off_centre) * (1 - turns[:, 2, 2])
    best = np.flatnonzero(is_behind)[np.argsort(-quality[is_behind])]
    for one in best[np.sort(np.unique(turns[best], axis=0, return_index=True)[1])].tolist():
        yield one, move.shift_m + max(gap_m[one] - _LANE_M, 0) * way


def _thinned(points_m: Floats) -> Floats:
    """One point in each voxel."""
    voxels = np.floor(points_m / _VOXEL_M).astype(np.int64) @ (1, 2**16, 2**32)
    return points_m[np.unique(voxels, return_index=True)[1]]
