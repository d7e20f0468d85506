"""Grasps for parallel jaws. The usual orientations are tried first, and the others only where those give little."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from whichone.base.arrays import Bools, Floats, Ints
from whichone.language import refusals
from whichone.manipulation import turns as orientations
from whichone.manipulation.completion import table_around
from whichone.manipulation.grasp import Grasp, GraspKind, Grasps
from whichone.manipulation.gripper import Gripper, sweeps
from whichone.manipulation.height_maps import CELL_M, PALM_ROOM_M, HeightMaps, build_height_maps
from whichone.manipulation.pinches import Pinches, find_pinches
from whichone.manipulation.quality import shortlist
from whichone.manipulation.ranking import Refusal
from whichone.manipulation.table_poses import robot_on_table
from whichone.manipulation.target import MOST_GRASPS, SAME_PLACE_M, Target

TOO_FLAT = Grasps(reason=Refusal.TOO_FLAT, explanation=refusals.TOO_FLAT)

_GOOD_ENOUGH = 0.4
"""A sum of squared qualities: several fair grasps, since an arm may not reach the best."""
_LEAST_QUALITY_ALL_ROUND = 0.15
_LEAST_HEIGHT_FOR_SIDE_M = 0.06
_SAME_TURN = np.cos(np.radians(25))
_FROM_THE_SIDE = np.cos(np.radians(40))
_THICKEST_RIM_M = 0.03
_THINNEST_M = 0.008


def plan_pinches(target: Target, gripper: Gripper) -> Grasps:
    grasps: list[Grasp] = []
    tried: list[HeightMaps] = []
    for number, maps in enumerate(_searches(target, gripper), start=1):
        tried.append(maps)
        found = _as_grasps(*_best_pinches(target, maps, gripper), maps, target, gripper)
        # Among so many turns some poor grasp is always found, and it is better to move a neighbour.
        grasps += [grasp for grasp in found if number < 3 or grasp.quality > _LEAST_QUALITY_ALL_ROUND]
        is_enough = sum(grasp.quality**2 for grasp in grasps) > _GOOD_ENOUGH
        if is_enough and (number > 1 or target.leaning_axes is None):
            break
        # The finest search only finds ways past obstacles. It does not help what could not be held standing alone.
        if number == 2 and not grasps and not _first_among(target.walls_m[:0], tried, target, gripper):
            is_flat = min(target.thing.size_m or ()) < _THINNEST_M
            return TOO_FLAT if is_flat else Grasps((), Refusal.TOO_WIDE, refusals.too_wide(gripper.max_opening_m))
    if grasps:
        return Grasps(tuple(sorted(grasps, key=lambda grasp: -grasp.quality)[:MOST_GRASPS]))
    return target.blocked(_first_among(target.walls_m[::2], tried[1:], target, gripper))


def _first_among(obstacles_m: Floats, tried: list[HeightMaps], target: Target, gripper: Gripper) -> list[Bools]:
    """For each of the first pinches that only these obstacles would allow, the surroundings in its way."""
    for maps in tried:
        pinches, _ = _best_pinches(target, maps.alone(obstacles_m), gripper)
        if len(pinches):
            return list(_sweeps(pinches, maps, target, gripper))
    return []


def _searches(target: Target, gripper: Gripper) -> Iterator[HeightMaps]:
    """Maps for a level closing axis and then for others, off centre too, and last for all round."""
    cloud, roof, whole_m, others_m = target.cloud, target.roof, target.whole_m, target.obstacles_m
    yaw, top_m = target.yaw, whole_m[:, 2].max()
    outward = (target.box[:3, 3] - robot_on_table(target.view.frame, cloud.support))[:2]
    roof_m = roof.height_m if roof else np.inf
    if roof:
        turns = orientations.turns_from_the_front(yaw, roof.inward)
    else:
        # Each turn costs time, so the gripper leans only for a tall target or to get clear of a taller neighbour.
        is_tall = bool(top_m > _LEAST_HEIGHT_FOR_SIDE_M)
        is_overshadowed = bool((others_m[:, 2] > top_m + _LEAST_HEIGHT_FOR_SIDE_M).any())
        turns = orientations.turns_from_above(yaw, outward, leaning=is_tall or is_overshadowed, level=is_tall)
    yield build_height_maps(whole_m, others_m, turns, gripper, roof_m=roof_m)

    table_m, aside_m = table_around(whole_m, cloud), gripper.max_opening_m / 2
    build = partial(build_height_maps, target.solid_m, others_m, roof_m=roof_m, aside_m=aside_m, table_m=table_m)
    across = orientations.turns_across(target.seen_m, roof.inward if roof else outward, gripper.max_opening_m)
    more = target.open_turns(np.concatenate([orientations.rolled_turns(yaw), across]))
    yield build(np.concatenate([turns, more]), gripper)
    if len(more := target.open_turns(orientations.turns_all_round(yaw))):
        yield build(more, gripper)


def _best_pinches(target: Target, maps: HeightMaps, gripper: Gripper) -> tuple[Pinches, Floats]:
    pinches = find_pinches(maps, target.cloud, gripper, off_centre=maps.aside_m > 0)
    if not target.is_dish:
        # Seen at a slant, any corner looks like a ridge until the fingers are well past it.
        is_level = orientations.closes_level(maps.turns)[pinches.turn]
        pinches = pinches.select(is_level | (pinches.bite_m > gripper.finger_length_m / 3))
    if target.where:
        pinches = pinches.select(np.logical_and(*map(target.may_touch, pinches.pads_m(maps))))
    pinches, quality = shortlist(pinches, maps, target, gripper)
    chosen = _distinct(pinches, maps)
    return pinches.select(chosen), quality[chosen]


def _distinct(pinches: Pinches, maps: HeightMaps) -> Ints:
    """Indices of the best pinches, leaving out those that nearly repeat a better one."""
    places_m = pinches.fingertips_m(maps)
    same_turn = np.abs(np.einsum("aij,bij->abj", maps.turns, maps.turns)).min(axis=2) > _SAME_TURN
    chosen: list[int] = []
    left = np.ones(len(pinches), bool)
    while left.any() and len(chosen) < MOST_GRASPS:
        chosen.append(best := int(left.argmax()))
        is_near = np.linalg.norm(places_m - places_m[best], axis=1) < SAME_PLACE_M
        left &= ~(same_turn[pinches.turn[best], pinches.turn] & is_near)
    return np.array(chosen, int)


def _as_grasps(pinches: Pinches, quality: Floats, maps: HeightMaps, target: Target, gripper: Gripper) -> list[Grasp]:
    turns, openings_m, holds = maps.turns[pinches.turn], pinches.opening_m(gripper), []
    for i, width_m in enumerate(pinches.width_m.tolist()):
        on_rim = pinches.beside_more[i] and width_m < _THICKEST_RIM_M
        kind = GraspKind.SIDE if -turns[i, 2, 2] < _FROM_THE_SIDE else GraspKind.RIM if on_rim else GraspKind.TOP
        holds.append((float(openings_m[i]), width_m, float(quality[i]), kind))
    return target.grasps(turns, pinches.fingertips_m(maps), gripper, holds)


def _sweeps(pinches: Pinches, maps: HeightMaps, target: Target, gripper: Gripper) -> Iterator[Bools]:
    """For each pinch, those of the target's surroundings that the gripper would meet."""
    openings_m = pinches.width_m + 2 * CELL_M * np.abs(pinches.aside)
    for turn, tips_m, opening_m in zip(pinches.turn, pinches.fingertips_m(maps), openings_m, strict=True):
        yield sweeps(gripper, opening_m, maps.turns[turn].T @ (target.surroundings[0] - tips_m).T, PALM_ROOM_M / 2)
