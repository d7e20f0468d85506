"""What must be moved, and where to, before a covered or blocked object can be taken."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import cv2
import numpy as np

from whichone.base.arrays import Floats
from whichone.language import refusals
from whichone.manipulation.grasp import Grasp, Grasps
from whichone.manipulation.gripper import Gripper, SuctionCup
from whichone.manipulation.placement import Placement, Placements, plan_placement
from whichone.manipulation.pushing import Push, plan_pushes
from whichone.manipulation.ranking import Ranking, Refusal
from whichone.manipulation.table_poses import robot_on_table, support_of
from whichone.manipulation.target import LEAST_POINTS, Target
from whichone.perception import FixtureKind, SceneObject, View

_MOST_MOVES = 5
_MOST_STUCK = 3
_GRASPS_TRIED = 3
_ELBOW_ROOM_M = 0.08
"""Left round the object that is wanted."""
_NEARBY_M = 1.0
_MASK_MARGIN = np.ones((9, 9), np.uint8)
_HANDS_OFF = (Refusal.PERSON, Refusal.ROBOT)
_MAY_BE_PUSHED = (None, Refusal.BLOCKED, Refusal.COVERED, Refusal.TOO_WIDE)

GraspsOf = Callable[[View, SceneObject], Grasps]
"""Plans for an object of a view from which some others may have been taken."""


@dataclass(frozen=True)
class Removal:
    """One object that is set aside."""

    object: SceneObject
    grasp: Grasp
    placements: Placements
    """For that grasp, best first. The places of later removals keep clear of the first."""


@dataclass(frozen=True)
class Clearing(Ranking[Removal]):
    """Removals in the order in which to make them; empty if nothing is in the way, or with `reason` if none helps."""

    pushes: tuple[Push, ...] = ()
    """For where no removal helps or the arm reaches none. Make one, best first, and look again. A cup gets none."""


def plan_clearing(
    view: View, thing: SceneObject, grasps_of: GraspsOf, gripper: Gripper | SuctionCup | None = None
) -> Clearing:
    grasps_of = cache(grasps_of)
    clearing, grasps = _removals(view, thing, grasps_of), grasps_of(view, thing)
    if isinstance(gripper, SuctionCup) or grasps.reason not in _MAY_BE_PUSHED or clearing.reason in _HANDS_OFF:
        return clearing
    blockers = [one for one in view.objects if one.id == grasps.move_first]
    things = [thing, *(one for one in blockers if grasps_of(view, one).reason in _MAY_BE_PUSHED)]
    wanted, *others = (Target.of(view, view.index_of(one)) for one in things)
    # In a shelf, what is too wide may only lie the wrong way.
    if len(wanted.seen_m) < LEAST_POINTS or (grasps.reason is Refusal.TOO_WIDE and wanted.roof is None):
        return clearing
    others = [one for one in others if len(one.seen_m) >= LEAST_POINTS]
    return replace(clearing, pushes=plan_pushes(wanted, others, gripper or Gripper()))


def _removals(view: View, thing: SceneObject, grasps_of: GraspsOf) -> Clearing:
    removals: list[Removal] = []
    stuck: list[Clearing] = []
    waiting, left = [thing], view
    while len(removals) < _MOST_MOVES and len(stuck) < _MOST_STUCK:
        grasps = grasps_of(left, waiting[-1])
        blocker = next((one for one in left.objects if one.id == grasps.move_first), None)
        if blocker and blocker not in waiting:
            waiting.append(blocker)
        elif waiting[-1] is thing:
            if (grasps and removals) or not stuck:
                # What was hidden of it is still unseen, so only a new look can tell whether it can then be held.
                return (
                    Clearing(tuple(removals)) if removals or grasps else Clearing((), grasps.reason, grasps.explanation)
                )
            break
        elif grasps and (removal := _set_aside(left, waiting[-1], grasps, waiting[:-1], removals)):
            removals.append(removal)
            left = _without(left, waiting.pop())
        else:
            fixed, why = waiting.pop(), grasps.explanation or refusals.NO_FREE_PLACE
            stuck.append(Clearing((), grasps.reason or Refusal.NO_ROOM, refusals.cannot_clear(fixed.id, why), fixed.id))
            if grasps.reason in _HANDS_OFF or grasps_of(left, waiting[-1]).reason is Refusal.COVERED:
                return stuck[-1]
            # It stays in the depth image as a wall would, and another grasp may need another neighbour gone.
            left = replace(left, objects=tuple(one for one in left.objects if one is not fixed))
    return Clearing(tuple(removals)) if len(removals) == _MOST_MOVES else stuck[0]


def _set_aside(
    view: View, thing: SceneObject, grasps: Grasps, wanted: list[SceneObject], earlier: list[Removal]
) -> Removal | None:
    """Places on its own level come before those on other surfaces in view."""
    spared = [(np.array(one.position_m), _radius_m(one) + _ELBOW_ROOM_M) for one in wanted]
    spared += [(np.array(one.placements[0].pose_in_camera.position_m), _radius_m(one.object)) for one in earlier]
    surfaces = [one for one in view.fixtures if one.kind is FixtureKind.SURFACE and one.support and one.support.seen]
    hosts = {host.support or view.support: host for host in (*surfaces, thing)}
    for grasp in grasps[:_GRASPS_TRIED]:
        places: list[Placement] = []
        for support, host in sorted(hosts.items(), key=lambda pair: pair[1] is not thing):
            level = replace(view, support=support)
            fit = partial(_out_of_the_way, level, thing, spared)
            places += plan_placement(level, level.index_of(thing), fit, grasp=grasp, near=host)
        if places:
            return Removal(thing, grasp, Placements(tuple(places)))
    return None


def _out_of_the_way(view: View, thing: SceneObject, spared: list[tuple[Floats, float]], places_m: Floats) -> Floats:
    """Clear of the spared circles, nearby, and as far from the robot as it is now, where an arm evidently reaches."""
    support = support_of(view)
    now_m, robot_m = support.to_table(np.array(thing.position_m)), robot_on_table(view.frame, support)

    def distances_m(point_m: Floats) -> Floats:
        return np.linalg.norm((places_m - point_m)[:, :2], axis=1)

    gaps_m = [distances_m(support.to_table(at_m)) - room_m for at_m, room_m in spared]
    further_m = np.abs(distances_m(robot_m) - np.linalg.norm((now_m - robot_m)[:2]))
    return (np.min(gaps_m, axis=0) > _radius_m(thing)) * np.exp(-(distances_m(now_m) + further_m) / _NEARBY_M)


def _radius_m(thing: SceneObject) -> float:
    return max(np.array(thing.size_m)[:2]) / 2


def _without(view: View, thing: SceneObject) -> View:
    """The view with no reading where the object was."""
    objects = tuple(one for one in view.objects if one is not thing)
    gone = cv2.dilate(thing.mask.view(np.uint8), _MASK_MARGIN).view(bool)
    for other in objects:
        gone[other.window] &= ~other.mask_in_box | thing.mask_over(other.box)
    return replace(view, objects=objects, frame=replace(view.frame, depth_m=view.frame.depth_m * ~gone))
