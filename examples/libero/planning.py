"""From whichone's results to one grasp and one place to let go."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from choosing import Sighting, action_for, likeliest, position_in_base
from numpy.typing import NDArray

import whichone

_GRASPS_TRIED = 3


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
    landmarks_m: list[NDArray] | None = None
    """Those of the destination."""
    grasp: whichone.Grasp | None = None
    hanging_m: float = 0.0
    """How far the object reaches below the fingertips."""
    release: NDArray | None = None


def plan_from(results: Sequence[whichone.Result], grounder: whichone.Grounder) -> Plan:
    """`results` are of one instruction, on frames of the same scene."""
    plan = Plan(results[0].message)
    plan.understood = any(result.trace.program and result.trace.program.verb for result in results)
    if not plan.understood or not (sightings := likeliest(results)):
        return plan
    plan.object_m, plan.probability = sightings[0].position_m, sightings[0].probability
    plan.insisted = all(one.guess.object is not one.thing for one in sightings)
    # The camera that knows the object best need not be the one that recognises the destination.
    for seen in sightings:
        if (action := action_for(seen, grounder)) and action.destination:
            plan.landmarks_m = [position_in_base(one, seen.scene) for one in action.destination.objects]
            if any(_plan_poses(plan, held, seen, action.destination) for held in sightings):
                break
    return plan


def _plan_poses(plan: Plan, held: Sighting, seen: Sighting, destination: whichone.Place) -> bool:
    """Grasp the object as it is in `held`, and place it in the scene of `seen`. Whether both can be done."""
    grasps = held.scene.grasps(held.thing)
    for grasp in sorted(grasps, key=_ease, reverse=True)[:_GRASPS_TRIED]:
        plan.grasp = grasp
        plan.hanging_m = grasp.pose.position_m[2] - held.position_m[2] + held.thing.size_m[2] / 2
        placements = seen.scene.placements(seen.thing, destination, grasp=_as_seen_in(seen.scene.frame, grasp))
        if placements:
            plan.release = placements[0].release_pose(grasp).matrix.copy()
            plan.release[:2, 3] += (seen.position_m - held.position_m)[:2]
            return True
    plan.message = placements.explanation if grasps else grasps.explanation
    return False


def _ease(grasp: whichone.Grasp) -> float:
    """The arm reaches best straight down."""
    return grasp.quality * max(-grasp.approach[2], 0.1) ** 2


def _as_seen_in(frame: whichone.Frame, grasp: whichone.Grasp) -> whichone.Grasp:
    in_camera = np.linalg.inv(frame.camera_to_base) @ grasp.pose.matrix
    return replace(grasp, pose_in_camera=whichone.Pose.from_matrix(in_camera, frame="camera"))
