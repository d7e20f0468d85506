"""What must be moved, and where to, before a covered or blocked object can be taken."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from whichone.base.arrays import Floats
from whichone.language import refusals
from whichone.manipulation.grasp import Grasp, Grasps
from whichone.manipulation.placement import Placements, plan_placement
from whichone.manipulation.ranking import Ranking, Refusal
from whichone.manipulation.table_poses import support_of
from whichone.perception import FixtureKind, SceneObject, View

_MOST_MOVES = 5
_GRASPS_TRIED = 3
_ELBOW_ROOM_M = 0.08
"""Left round the object that is wanted."""
_NEARBY_M = 0.5
_MASK_MARGIN = np.ones((9, 9), np.uint8)


@dataclass(frozen=True)
class Removal:
    """One object that is set aside."""

    object: SceneObject
    grasp: Grasp
    placements: Placements
    """For that grasp, best first. The places of later removals keep clear of the first."""


class Clearing(Ranking[Removal]):
    """Removals in the order in which to make them; empty if nothing is in the way, or with `reason` if none helps."""


def plan_clearing(view: View, thing: SceneObject, grasps_of: Callable[[View, SceneObject], Grasps]) -> Clearing:
    """`grasps_of` plans for an object of a view from which some others have been taken."""
    removals: list[Removal] = []
    stuck: list[Clearing] = []
    waiting, left = [thing], view
    while len(removals) < _MOST_MOVES and len(stuck) < _MOST_MOVES:
        grasps = grasps_of(left, waiting[-1])
        blocker = next((one for one in left.objects if one.id == grasps.move_first), None)
        if blocker and blocker not in waiting:
            waiting.append(blocker)
        elif waiting[-1] is thing:
            if grasps or not stuck:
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
            if (
                grasps.reason in (Refusal.PERSON, Refusal.ROBOT)
                or grasps_of(left, waiting[-1]).reason is Refusal.COVERED
            ):
                return stuck[-1]
            # It stays in the depth image as a wall would, and another grasp may need another neighbour gone.
            left = replace(left, objects=tuple(one for one in left.objects if one is not fixed))
    return Clearing(tuple(removals)) if len(removals) == _MOST_MOVES else stuck[0]


def _set_aside(
    view: View, thing: SceneObject, grasps: Grasps, wanted: list[SceneObject], earlier: list[Removal]
) -> Removal | None:
    """On its own level if there is room, and else on another surface in view."""
    spared = [(np.array(one.position_m), _radius_m(one) + _ELBOW_ROOM_M) for one in wanted]
    spared += [(np.array(one.placements[0].pose_in_camera.position_m), _radius_m(one.object)) for one in earlier]
    surfaces = [one for one in view.fixtures if one.kind is FixtureKind.SURFACE and one.support and one.support.seen]
    for host in (thing, *surfaces):
        level = replace(view, support=host.support or view.support)
        to_table = support_of(level).to_table

        def fit(places_m: Floats, to_table: Callable[[Floats], Floats] = to_table) -> Floats:
            def distances_m(point_m: Floats) -> Floats:
                return np.linalg.norm((places_m - to_table(point_m))[:, :2], axis=1)

            is_clear = np.all([distances_m(at_m) > room_m + _radius_m(thing) for at_m, room_m in spared], axis=0)
            return is_clear * np.exp(-distances_m(np.array(thing.position_m)) / _NEARBY_M)

        for grasp in grasps[:_GRASPS_TRIED]:
            if placements := plan_placement(level, level.index_of(thing), fit, grasp=grasp, near=host):
                return Removal(thing, grasp, placements)
    return None


def _radius_m(thing: SceneObject) -> float:
    return max(np.array(thing.size_m)[:2]) / 2


def _without(view: View, thing: SceneObject) -> View:
    """The view with no reading where the object was."""
    objects = tuple(one for one in view.objects if one is not thing)
    gone = cv2.dilate(thing.mask.view(np.uint8), _MASK_MARGIN).view(bool)
    for other in objects:
        gone[other.window] &= ~other.mask_in_box | thing.mask[other.window]
    return replace(view, objects=objects, frame=replace(view.frame, depth_m=view.frame.depth_m * ~gone))
