"""From a view and one of its objects to ranked grasps, or to the reason why there is none."""

from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError
from whichone.base.poses import rigid
from whichone.language import refusals
from whichone.manipulation.cloud import NOBODY, Cloud, box_to_table, cloud_around
from whichone.manipulation.completion import hidden_sides, with_far_side
from whichone.manipulation.grasp import Grasp, GraspKind, Grasps
from whichone.manipulation.gripper import Gripper, SuctionCup
from whichone.manipulation.height_maps import EMPTY, PALM_ROOM_M, HeightMaps, build_height_maps, gripper_turns
from whichone.manipulation.pinches import Pinches, find_pinches
from whichone.manipulation.quality import mass_centre, shortlist
from whichone.manipulation.ranking import Refusal
from whichone.manipulation.stacking import Stacks
from whichone.manipulation.suction import clears_the_table, find_contacts, in_the_way
from whichone.manipulation.table_poses import poses_from_table, robot_on_table
from whichone.perception.perceiver import NO_READINGS
from whichone.perception.view import View

_MOST_GRASPS = 20
_LEAST_POINTS = 12
_LEAST_HEIGHT_FOR_SIDE_M = 0.06
_ARM_LENGTH_M = 0.25
"""Obstacles count up to this far from the target."""
_NEAR_M = 0.06
_SAME_PLACE_M = 0.02
_SAME_TURN = np.cos(np.radians(25))
_THICKEST_RIM_M = 0.03
_THINNEST_M = 0.008
_TOO_FLAT = Grasps(reason=Refusal.TOO_FLAT, explanation=refusals.TOO_FLAT)


class GraspPlanner(Protocol):
    """Proposes grasps. `Scene.grasps` has already refused whatever may be a person."""

    def grasps(self, view: View, index: int, gripper: Any) -> Grasps:
        """Grasps of `view.objects[index]`, best first, or the reason for none. `gripper` is None for the default."""


class AntipodalPlanner:
    """The default `GraspPlanner`, for parallel jaws and suction cups."""

    def grasps(self, view: View, index: int, gripper: Gripper | SuctionCup | None) -> Grasps:
        return plan_grasps(view, index, gripper=gripper)


def plan_grasps(view: View, index: int, *, gripper: Gripper | SuctionCup | None = None) -> Grasps:
    """Grasps of `view.objects[index]` that are clear of the table and of everything in the depth image."""
    gripper, target = gripper or Gripper(), view.objects[index]
    if not isinstance(gripper, Gripper | SuctionCup):
        raise InputError(f"gripper is {gripper!r:.40}; give a whichone.Gripper(...) or a whichone.SuctionCup(...)")
    if view.support is None or target.position_m is None:
        explanation = refusals.NO_DEPTH if view.frame.depth_m is None else NO_READINGS
        return Grasps(reason=Refusal.NO_DEPTH, explanation=explanation)
    if not target.position_reliable:
        return Grasps(reason=Refusal.UNRELIABLE_DEPTH, explanation=refusals.UNRELIABLE_DEPTH)
    stacks = Stacks(view)
    caps, load = stacks.split_load(index)
    if load:
        first = view.objects[stacks.top_of(load[0])].id
        explanation = refusals.covered_by(first)
        return Grasps(reason=Refusal.COVERED, explanation=explanation, move_first=first)
    cloud = cloud_around(view, index)
    cloud.owners[np.isin(cloud.owners, caps)] = index
    target_m = cloud.points_m[cloud.owners == index]
    if len(target_m) < _LEAST_POINTS:
        return _TOO_FLAT
    if isinstance(gripper, SuctionCup):
        return _by_suction(view, index, cloud, target_m, gripper)
    return _by_jaws(view, index, cloud, target_m, gripper)


def _by_suction(view: View, index: int, cloud: Cloud, target_m: Floats, cup: SuctionCup) -> Grasps:
    whole_m = with_far_side(target_m, cloud)
    contacts = find_contacts(target_m, cloud, mass_centre(whole_m), cup)
    if not len(contacts.quality):
        return Grasps(reason=Refusal.NO_SEAL, explanation=refusals.no_seal(cup.radius_m))
    obstacles_m, left = np.concatenate([whole_m, _obstacles(cloud, index, whole_m)]), clears_the_table(contacts, cup)
    grasps: list[Grasp] = []
    while left.any() and len(grasps) < _MOST_GRASPS:
        place_m, turn = contacts.places_m[best := int(left.argmax())], contacts.turns[best]
        left[best] = False
        if not in_the_way(place_m, turn[:, 2], obstacles_m, cup).any():
            poses = poses_from_table(rigid(turn, place_m), view.frame, cloud.support)
            grasps.append(Grasp(*poses, 0.0, 0.0, float(contacts.quality[best]), GraspKind.SUCTION, cup))
            left &= np.linalg.norm(contacts.places_m - place_m, axis=1) > _SAME_PLACE_M
    if grasps:
        return Grasps(tuple(grasps))
    met = in_the_way(contacts.places_m[0], contacts.turns[0, :, 2], cloud.points_m, cup)
    return _blocked(view, _main_owner(cloud, met, index))


def _by_jaws(view: View, index: int, cloud: Cloud, target_m: Floats, gripper: Gripper) -> Grasps:
    target_m = with_far_side(target_m, cloud)
    others_m = _obstacles(cloud, index, target_m)
    maps = build_height_maps(target_m, others_m, _turns(view, index, cloud, target_m, others_m), gripper)
    centre_m = mass_centre(target_m)
    pinches, quality = shortlist(find_pinches(maps, cloud, gripper), maps, cloud, centre_m, gripper)
    if not len(pinches):
        return _why_none(view, index, maps, cloud, centre_m, gripper)
    chosen = _distinct(pinches, maps)
    return Grasps(_as_grasps(pinches.select(chosen), quality[chosen], maps, view, cloud, gripper))


def _turns(view: View, index: int, cloud: Cloud, target_m: Floats, others_m: Floats) -> Floats:
    """Each turn costs time, so the gripper leans only for a tall target or to get clear of a taller neighbour."""
    box, top_m = box_to_table(view.objects[index], cloud.support), target_m[:, 2].max()
    outward = box[:2, 3] - robot_on_table(view.frame, cloud.support)[:2]
    is_tall = top_m > _LEAST_HEIGHT_FOR_SIDE_M
    is_overshadowed = bool((others_m[:, 2] > top_m + _LEAST_HEIGHT_FOR_SIDE_M).any())
    return gripper_turns(
        np.arctan2(box[1, 0], box[0, 0]), outward, leaning=bool(is_tall or is_overshadowed), level=bool(is_tall)
    )


def _obstacles(cloud: Cloud, index: int, target_m: Floats) -> Floats:
    """Every point that a finger may meet, and a third of those that only the much larger palm may."""
    others_m = cloud.points_m[cloud.owners != index]
    beyond_m = np.maximum(target_m.min(axis=0) - others_m, others_m - target_m.max(axis=0))
    gap_m = np.maximum(beyond_m[:, 0], beyond_m[:, 1])
    near_m, far_m = others_m[gap_m <= _NEAR_M], others_m[(gap_m > _NEAR_M) & (gap_m < _ARM_LENGTH_M)]
    return np.concatenate([near_m, hidden_sides(near_m, cloud), far_m[::3]])


def _distinct(pinches: Pinches, maps: HeightMaps) -> np.ndarray:
    """Indices of the best pinches, leaving out those that nearly repeat a better one."""
    places_m, turns = pinches.fingertips_m(maps), maps.turns[pinches.turn]
    chosen: list[int] = []
    left = np.ones(len(pinches), bool)
    while left.any() and len(chosen) < _MOST_GRASPS:
        chosen.append(best := int(left.argmax()))
        same_turn = np.abs((turns * turns[best]).sum(axis=1)).min(axis=1) > _SAME_TURN
        left &= ~(same_turn & (np.linalg.norm(places_m - places_m[best], axis=1) < _SAME_PLACE_M))
    return np.array(chosen)


def _as_grasps(
    pinches: Pinches, quality: Floats, maps: HeightMaps, view: View, cloud: Cloud, gripper: Gripper
) -> tuple[Grasp, ...]:
    openings_m = pinches.width_m + 2 * pinches.play_m(gripper)
    grasps = []
    for i, (turn, place_m) in enumerate(zip(maps.turns[pinches.turn], pinches.fingertips_m(maps), strict=True)):
        on_rim = pinches.beside_more[i] and pinches.width_m[i] < _THICKEST_RIM_M
        kind = GraspKind.SIDE if turn[2, 0] > 0.9 else GraspKind.RIM if on_rim else GraspKind.TOP
        poses = poses_from_table(rigid(turn, place_m), view.frame, cloud.support)
        grasps.append(Grasp(*poses, float(openings_m[i]), float(pinches.width_m[i]), float(quality[i]), kind, gripper))
    return tuple(grasps)


def _why_none(view: View, index: int, maps: HeightMaps, cloud: Cloud, centre_m: Floats, gripper: Gripper) -> Grasps:
    """Plan again as if the target stood alone: what then works was blocked."""
    alone = replace(maps, others=np.full_like(maps.others, EMPTY))
    pinches, _ = shortlist(find_pinches(alone, cloud, gripper), alone, cloud, centre_m, gripper)
    if not len(pinches):
        if min(view.objects[index].size_m or ()) < _THINNEST_M:
            return _TOO_FLAT
        explanation = refusals.too_wide(gripper.max_opening_m)
        return Grasps(reason=Refusal.TOO_WIDE, explanation=explanation)
    return _blocked(view, _main_owner(cloud, _swept(pinches.select(np.array([0])), maps, cloud, gripper), index))


def _blocked(view: View, blocker: int) -> Grasps:
    if blocker == NOBODY:
        return Grasps(reason=Refusal.BLOCKED, explanation=refusals.BLOCKED)
    first = view.objects[Stacks(view).top_of(blocker)].id
    explanation = refusals.blocked_by(first)
    return Grasps(reason=Refusal.BLOCKED, explanation=explanation, move_first=first)


def _swept(pinch: Pinches, maps: HeightMaps, cloud: Cloud, gripper: Gripper) -> Bools:
    """The points in the space that the gripper would sweep."""
    local_m = (cloud.points_m - pinch.fingertips_m(maps)) @ maps.turns[pinch.turn[0]]
    x, y, z = np.abs(local_m[:, 0]), np.abs(local_m[:, 1]), -local_m[:, 2]
    fingers = (x < gripper.finger_width_m) & (y < pinch.width_m / 2 + 1.5 * gripper.finger_thickness_m) & (z > 0)
    across_m, along_m = max(gripper.palm_thickness_m, gripper.wrist_width_m) / 2, gripper.palm_width_m / 2
    palm = (x < across_m + PALM_ROOM_M / 2) & (y < along_m + PALM_ROOM_M / 2) & (z > gripper.finger_length_m)
    return fingers | palm


def _main_owner(cloud: Cloud, points: Bools, index: int) -> int:
    """Other than object `index`."""
    owners, counts = np.unique(cloud.owners[points & (cloud.owners != index)], return_counts=True)
    return int(owners[counts.argmax()]) if len(owners) else NOBODY
