"""From a view and one of its objects to ranked grasps, or to the reason why there is none."""

from typing import Any, Protocol

import numpy as np

from whichone.base.errors import InputError
from whichone.language import refusals
from whichone.language.object_parts import part_called
from whichone.manipulation.grasp import Grasps
from whichone.manipulation.gripper import Gripper, SuctionCup
from whichone.manipulation.jaws import TOO_FLAT, plan_pinches
from whichone.manipulation.object_parts import Where, clear_of, part_of
from whichone.manipulation.ranking import Refusal
from whichone.manipulation.stacking import Stacks
from whichone.manipulation.suction import plan_suction
from whichone.manipulation.target import LEAST_POINTS, Target
from whichone.perception.perceiver import NO_READINGS
from whichone.perception.view import View

_BESIDE_A_PART_M, _AWAY_FROM_A_PART_M = 0.004, 0.012


class GraspPlanner(Protocol):
    """Proposes grasps. `Scene.grasps` has already refused fixtures, the robot and whatever may be a person."""

    def grasps(self, view: View, index: int, gripper: Any, *, where: Where | None = None) -> Grasps:
        """Grasps of `view.objects[index]`, best first, or the reason for none. `gripper` is None for the default.

        `where` is passed only if the caller named a part. It tells of points (n, 3), in metres in the camera's
        optical frame, whether the gripper may touch the object there.
        """


class AntipodalPlanner:
    """The default `GraspPlanner`, for parallel jaws and suction cups."""

    def grasps(
        self, view: View, index: int, gripper: Gripper | SuctionCup | None, *, where: Where | None = None
    ) -> Grasps:
        return plan_grasps(view, index, gripper=gripper, where=where)


def plan_grasps(
    view: View, index: int, *, gripper: Gripper | SuctionCup | None = None, where: Where | None = None
) -> Grasps:
    """Grasps of `view.objects[index]` that are clear of the table and of everything in the depth image."""
    gripper = gripper or Gripper()
    if not isinstance(gripper, Gripper | SuctionCup):
        raise InputError(f"gripper is {gripper!r:.40}; give a whichone.Gripper(...) or a whichone.SuctionCup(...)")
    if (refusal := without_depth(view, index)) is not None:
        return refusal
    stacks = Stacks(view)
    caps, load = stacks.split_load(index)
    if load:
        first = view.objects[stacks.top_of(load[0])].id
        return Grasps(reason=Refusal.COVERED, explanation=refusals.covered_by(first), move_first=first)
    target = Target.of(view, index, where, caps)
    if len(target.seen_m) < LEAST_POINTS:
        return TOO_FLAT
    return plan_suction(target, gripper) if isinstance(gripper, SuctionCup) else plan_pinches(target, gripper)


def without_depth(view: View, index: int) -> Grasps | None:
    """The refusal for an object whose depth will not do, whatever the planner."""
    if view.support is None or view.objects[index].position_m is None:
        explanation = refusals.NO_DEPTH if view.frame.depth_m is None else NO_READINGS
        return Grasps(reason=Refusal.NO_DEPTH, explanation=explanation)
    if not view.objects[index].position_reliable:
        return Grasps(reason=Refusal.UNRELIABLE_DEPTH, explanation=refusals.UNRELIABLE_DEPTH)
    return None


def where_to_hold(view: View, index: int, *, part: str | None, avoid: str | None) -> Where | Grasps:
    """On the one part and away from the other, or else the refusal."""
    target = Target.of(view, index)
    if len(points_m := target.seen_m) < LEAST_POINTS:
        return TOO_FLAT
    allowed = np.ones(len(points_m), bool)
    for words, is_wanted in ((part, True), (avoid, False)):
        if words is not None:
            if not (named := part_called(words)) or not (found := part_of(points_m, named)).any():
                return Grasps(reason=Refusal.NO_PART, explanation=refusals.no_part(words))
            allowed &= found == is_wanted
    if not allowed.any():
        return Grasps(reason=Refusal.NO_PART, explanation=refusals.NOTHING_LEFT)
    points_m = target.cloud.support.to_camera(points_m)
    return clear_of(points_m[allowed], points_m[~allowed], _AWAY_FROM_A_PART_M if avoid else _BESIDE_A_PART_M)
