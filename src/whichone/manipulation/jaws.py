"""Grasps for parallel jaws. The usual orientations are tried first, and the others only where those give little."""

from collections.abc import Iterator

import numpy as np

from whichone.base.arrays import Bools, Floats, Ints
from whichone.language import refusals
from whichone.manipulation import turns as orientations
from whichone.manipulation.cloud import box_to_table
from whichone.manipulation.completion import hidden_sides, table_around
from whichone.manipulation.grasp import Grasp, GraspKind, Grasps
from whichone.manipulation.gripper import Gripper
from whichone.manipulation.height_maps import PALM_ROOM_M, HeightMaps, build_height_maps
from whichone.manipulation.pinches import Pinches, find_pinches
from whichone.manipulation.quality import shortlist
from whichone.manipulation.ranking import Refusal
from whichone.manipulation.table_poses import robot_on_table
from whichone.manipulation.target import MOST_GRASPS, SAME_PLACE_M, Target

TOO_FLAT = Grasps(reason=Refusal.TOO_FLAT, explanation=refusals.TOO_FLAT)

_GOOD_ENOUGH = 0.2
_LEAST_HEIGHT_FOR_SIDE_M = 0.06
_SAME_TURN = np.cos(np.radians(25))
_FROM_THE_SIDE = np.cos(np.radians(40))
_THICKEST_RIM_M = 0.03
_THINNEST_M = 0.008


def plan_pinches(target: Target, gripper: Gripper) -> Grasps:
    grasps: list[Grasp] = []
    tried = []
    for maps, table_m in _searches(target, gripper):
        tried.append((maps, table_m))
        grasps += _as_grasps(*_best_pinches(target, maps, gripper), maps, target, gripper)
        if grasps and grasps[0].quality > _GOOD_ENOUGH and target.leaning_axes is None:
            break
    if grasps:
        return Grasps(tuple(sorted(grasps, key=lambda grasp: -grasp.quality)[:MOST_GRASPS]))
    # Plan again as if the target stood alone: what then works was blocked.
    for maps, table_m in tried:
        pinches, _ = _best_pinches(target, maps.alone(table_m), gripper)
        if len(pinches):
            return target.blocked(list(_sweeps(pinches, maps, target.surroundings[0], gripper)))
    if min(target.view.objects[target.index].size_m or ()) < _THINNEST_M:
        return TOO_FLAT
    return Grasps(reason=Refusal.TOO_WIDE, explanation=refusals.too_wide(gripper.max_opening_m))


def _searches(target: Target, gripper: Gripper) -> Iterator[tuple[HeightMaps, Floats]]:
    """Maps for a level closing axis and then for others, each with the points that stand for the table in it."""
    cloud, roof, whole_m, others_m = target.cloud, target.roof, target.whole_m, target.obstacles_m
    box, top_m = box_to_table(target.view.objects[target.index], cloud.support), whole_m[:, 2].max()
    yaw, outward = np.arctan2(box[1, 0], box[0, 0]), box[:2, 3] - robot_on_table(target.view.frame, cloud.support)[:2]
    roof_m = roof.height_m if roof else np.inf
    if roof:
        turns = orientations.turns_from_the_front(yaw, roof.inward)
    else:
        # Each turn costs time, so the gripper leans only for a tall target or to get clear of a taller neighbour.
        is_tall = bool(top_m > _LEAST_HEIGHT_FOR_SIDE_M)
        is_overshadowed = bool((others_m[:, 2] > top_m + _LEAST_HEIGHT_FOR_SIDE_M).any())
        turns = orientations.turns_from_above(yaw, outward, leaning=is_tall or is_overshadowed, level=is_tall)
    yield build_height_maps(whole_m, others_m, turns, gripper, roof_m=roof_m), others_m[:0]

    turns = orientations.turns_across(target.seen_m, roof.inward if roof else outward, gripper.max_opening_m)
    turns = np.concatenate([orientations.rolled_turns(yaw), turns])
    if roof:
        turns = turns[orientations.heads_in(turns[..., 2], roof.inward)]
    if len(turns):
        # A top that was seen from above is no thin sheet, unless it is the wall of a dish.
        solid_m = whole_m if target.is_dish else np.concatenate([whole_m, hidden_sides(whole_m, cloud)])
        table_m = table_around(whole_m, cloud)
        yield build_height_maps(solid_m, np.concatenate([others_m, table_m]), turns, gripper, roof_m=roof_m), table_m


def _best_pinches(target: Target, maps: HeightMaps, gripper: Gripper) -> tuple[Pinches, Floats]:
    pinches = find_pinches(maps, target.cloud, gripper)
    if not (orientations.closes_level(maps.turns).all() or target.is_dish):
        # Seen at a slant, any corner looks like a ridge until the fingers are well past it.
        pinches = pinches.select(pinches.bite_m > gripper.finger_length_m / 3)
    if target.where:
        pinches = pinches.select(np.logical_and(*map(target.may_touch, pinches.pads_m(maps))))
    pinches, quality = shortlist(pinches, maps, target.cloud, target.balance_point_m, gripper)
    if (axes := target.leaning_axes) is not None:
        # Pads that are not square to a slab touch only its edges, and twist it as they close.
        quality = quality * np.abs(maps.turns[pinches.turn, :, 1] @ axes).max(axis=1, initial=0) ** 2
        order = np.argsort(-quality, kind="stable")
        pinches, quality = pinches.select(order), quality[order]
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
    turns, openings_m, holds = maps.turns[pinches.turn], pinches.width_m + 2 * pinches.play_m(gripper), []
    for i, width_m in enumerate(pinches.width_m.tolist()):
        on_rim = pinches.beside_more[i] and width_m < _THICKEST_RIM_M
        kind = GraspKind.SIDE if -turns[i, 2, 2] < _FROM_THE_SIDE else GraspKind.RIM if on_rim else GraspKind.TOP
        holds.append((float(openings_m[i]), width_m, float(quality[i]), kind))
    return target.grasps(turns, pinches.fingertips_m(maps), gripper, holds)


def _sweeps(pinches: Pinches, maps: HeightMaps, points_m: Floats, gripper: Gripper) -> Iterator[Bools]:
    """For each pinch, the points in the space that the gripper would sweep."""
    across_m, along_m = max(gripper.palm_thickness_m, gripper.wrist_width_m) / 2, gripper.palm_width_m / 2
    for turn, tips_m, width_m in zip(pinches.turn, pinches.fingertips_m(maps), pinches.width_m, strict=True):
        local_m = (points_m - tips_m) @ maps.turns[turn]
        x, y, z = np.abs(local_m[:, 0]), np.abs(local_m[:, 1]), -local_m[:, 2]
        fingers = (x < gripper.finger_width_m) & (y < width_m / 2 + 1.5 * gripper.finger_thickness_m) & (z > 0)
        palm = (x < across_m + PALM_ROOM_M / 2) & (y < along_m + PALM_ROOM_M / 2) & (z > gripper.finger_length_m)
        yield fingers | palm
