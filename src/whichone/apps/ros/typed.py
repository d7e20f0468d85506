"""Results and taught words as whichone_msgs."""

from math import nan

import numpy as np
from geometry_msgs.msg import Vector3
from whichone_msgs import msg

from whichone.apps.ros.reports import Failure, Report, xyz
from whichone.manipulation import Grasp, Placement
from whichone.manipulation.actions import Action
from whichone.manipulation.ranking import Ranking
from whichone.perception import SceneObject
from whichone.recognition.memory import Word


def result_message(outcome: Report | Failure) -> msg.Result:
    if isinstance(outcome, Failure):
        return msg.Result(header=outcome.header, status=msg.Result.ERROR, message=outcome.message)
    report, result = outcome, outcome.result
    probabilities = {each.object.id: each.probability for each in result.candidates}

    def typed(thing: SceneObject) -> msg.SceneObject:
        return msg.SceneObject(
            id=int(thing.id),
            probability=probabilities.get(thing.id, 0.0),
            box=list(map(int, thing.box)),
            pose=report.pose_of(thing),
            size=xyz(Vector3, thing.size_m or [nan] * 3),
            position_reliable=bool(thing.position_reliable),
        )

    def step(action: Action) -> msg.Step:
        place = action.destination
        return msg.Step(
            verb=action.verb.value,
            object=typed(action.object),
            part=action.part or "",
            recipient=action.recipient or "",
            route=list(action.route),
            destination=place.text if place else "",
            relation=place.relation.value if place and place.relation else "",
            landmarks=list(map(typed, place.objects if place else ())),
        )

    question = result.question
    return msg.Result(
        header=report.header,
        status=result.status.value,
        message=result.message,
        objects=list(map(typed, result.objects)),
        candidates=[typed(each.object) for each in result.candidates],
        question=question.text if question else "",
        options=list(question.options if question else ()),
        pointed_at=[typed(question.object)] if question and question.object else [],
        waiting_for=result.waiting_for or "",
        plan=list(map(step, result.plan)),
        grasps=[_grasp(report, grasp) for grasp in report.grasps or ()],
        no_grasp_reason=_reason(report.grasps),
        placements=[_placement(report, placement) for placement in report.placements or ()],
        no_placement_reason=_reason(report.placements),
    )


def word_message(word: Word) -> msg.Word:
    return msg.Word(text=word.text, kind=word.kind.value, means=word.means or "", views=word.views)


def _grasp(report: Report, grasp: Grasp) -> msg.Grasp:
    return msg.Grasp(
        pose=report.pose(grasp.pose),
        wrist_pose=report.pose(grasp.wrist_pose),
        pregrasp_wrist_pose=report.pose(grasp.pregrasp_pose.backed_off(grasp.gripper.wrist_to_fingertips_m)),
        opening=float(grasp.opening_m),
        width=float(grasp.width_m),
        quality=float(grasp.quality),
        kind=grasp.kind.value,
        lift=float(grasp.lift_m),
        way_out=float(grasp.way_out_m),
    )


def _placement(report: Report, placement: Placement) -> msg.Placement:
    shift_m = report.transform_from(placement.pose.frame)[:3, :3] @ np.array(placement.shift_m)
    return msg.Placement(
        pose=report.pose(placement.pose),
        shift=xyz(Vector3, shift_m),
        quality=float(placement.quality),
        turn=float(placement.turn_rad),
        drop=placement.drop_m,
        way_out=placement.way_out_m,
    )


def _reason(ranking: Ranking | None) -> str:
    return ranking.reason.value if ranking is not None and ranking.reason else ""
