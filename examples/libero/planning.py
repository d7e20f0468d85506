"""From whichone's results to one grasp and one place to let go."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from choosing import Sighting, action_for, likeliest
from numpy.typing import NDArray

import whichone

_GRASPS_TRIED = 3
_EASY_REACH_M, _FULL_REACH_M = 0.76, 0.83


@dataclass
class Plan:
    """Filled in from the top, as far as planning gets. Positions are in the base frame."""

    message: str
    """What whichone says of the instruction, or of why there is no grasp or place."""
    understood: bool = False
    object_m: NDArray | None = None
    probability: float = 0.0
    insisted: bool = False
    """The object was no camera's `best_guess`: it is only the nearest miss."""
    scene: whichone.Scene | None = None
    action: whichone.Action | None = None
    """The step, on `scene`."""
    grasp: whichone.Grasp | None = None
    hanging_m: float = 0.0
    """How far the object reaches below the fingertips."""
    release: NDArray | None = None


def plan_from(results: Sequence[whichone.Result], grounder: whichone.Grounder) -> Plan:
    """`results` are of one instruction, on frames of the same scene."""
    plan = Plan(results[0].message)
    plan.understood = any(result.trace.program and result.trace.program.verb for result in results)
    if not plan.understood or not (votes := likeliest(results)):
        return plan
    plan.object_m, plan.probability = votes[0].position_m, votes[0].probability
    plan.insisted = all(vote.guess.object is not vote.thing for vote in votes)
    # The camera that knows the object best need not be the one that recognises the destination.
    for vote in votes:
        if (action := action_for(vote, grounder)) and action.destination:
            plan.scene, plan.action = vote.scene, action
            if any(_add_poses(plan, held) for held in votes):
                break
    return plan


def plan_again(failed: Plan, later: whichone.Scene) -> Plan:
    """For the same object and destination, wherever they now are: the instruction may no longer describe them."""
    plan = Plan("", scene=later, action=failed.scene.resume(failed.action, later))
    if plan.action:
        _add_poses(plan, Sighting(later, plan.action.object))
    return plan


def _add_poses(plan: Plan, held: Sighting) -> bool:
    """Grasp the object as it is in `held`, and place it in the plan's scene. Whether both can be done."""
    grasps, placed = held.scene.grasps(held.thing), Sighting(plan.scene, plan.action.object)
    for grasp in sorted(grasps, key=_ease, reverse=True)[:_GRASPS_TRIED]:
        plan.grasp, same_hold = grasp, _transferred(grasp, held, placed)
        plan.hanging_m = grasp.pose.position_m[2] - held.position_m[2] + held.thing.size_m[2] / 2
        if placements := plan.scene.placements(placed.thing, plan.action.destination, grasp=same_hold):
            plan.release = placements[0].release_pose(same_hold).matrix
            return True
    plan.message = placements.explanation if grasps else grasps.explanation
    return False


def _ease(grasp: whichone.Grasp) -> float:
    """whichone plans for the gripper alone. The arm does best straight down, and short of its full stretch."""
    reach = np.interp(np.linalg.norm(grasp.wrist_pose.position_m[:2]), (_EASY_REACH_M, _FULL_REACH_M), (1, 0.1))
    return grasp.quality * reach * max(-grasp.approach[2], 0.1) ** 2


def _transferred(grasp: whichone.Grasp, source: Sighting, target: Sighting) -> whichone.Grasp:
    """The same hold on another camera's estimate of the object."""
    in_base = grasp.pose.matrix.copy()
    in_base[:2, 3] += (target.position_m - source.position_m)[:2]
    in_camera = np.linalg.inv(target.scene.frame.camera_to_base) @ in_base
    pose = whichone.Pose.from_matrix
    return replace(grasp, pose=pose(in_base, frame="base"), pose_in_camera=pose(in_camera, frame="camera"))
