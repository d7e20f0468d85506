"""Sentences, answers and questions."""

from typing import Annotated

from fastapi import APIRouter, File

from whichone.apps.grippers import gripper_if_wanted
from whichone.apps.serving.replies import AnswerJson
from whichone.apps.web.bodies import AnswerBody, AskBody, FindBody, FindForm, GraspOptions, SayBody
from whichone.apps.web.replies import PlacementJson, TurnJson
from whichone.apps.web.service import Served, queued
from whichone.export import ResultJson
from whichone.scene.result import Result

router = APIRouter(tags=["conversation"])


@router.post("/find")
@queued
def find_once(form: Annotated[FindForm, File()], service: Served) -> ResultJson:
    """A frame and a sentence in one request, as `whichone find --json`. The frame is not kept."""
    scene = service.grounder.look(form.frame(), speaker=form.speaker, robot=form.robot)
    return _reported(scene.find(form.text), form)


@router.post("/scenes/{scene_id}/find")
@queued
def find(scene_id: str, body: FindBody, service: Served) -> ResultJson:
    """Which object the sentence means. It begins the scene's conversation afresh."""
    return _reported(service.find(scene_id, body.text), body)


@router.post("/scenes/{scene_id}/answer")
@queued
def answer(scene_id: str, body: AnswerBody, service: Served) -> ResultJson:
    """Answer the latest result's question, or correct its choice."""
    return _reported(service.answer(scene_id, body.line()), body)


@router.post("/scenes/{scene_id}/ask")
@queued
def ask(scene_id: str, body: AskBody, service: Served) -> AnswerJson:
    """How many, whether, what colour, where or what. The conversation stays as it was."""
    return AnswerJson.of(service.scene(scene_id).ask(body.text))


@router.post("/scenes/{scene_id}/say")
@queued
def say(scene_id: str, body: SayBody, service: Served) -> TurnJson:
    """Any line of a chat, be it a request, an answer, a question or a name to learn, as in `whichone chat`."""
    chat = service.scenes.chat(scene_id)
    turn = service.say(scene_id, body.line(), afresh=body.afresh or body.after not in (None, chat.turns))
    return TurnJson.of(turn, chat.turns)


@router.get("/scenes/{scene_id}/turn")
@queued
def latest_turn(scene_id: str, service: Served) -> TurnJson:
    """The latest turn again, as for a reply that was lost. In a live scene, its result is on the newest frame."""
    return TurnJson.of(service.latest(scene_id), service.scenes.chat(scene_id).turns)


@router.get("/scenes/{scene_id}/placements")
@queued
def placements(scene_id: str, service: Served) -> list[PlacementJson | None]:
    """For each step of the latest plan, where its object would be put; null for a step that puts nothing down."""
    result = service.latest(scene_id).result
    scene = result.scene
    return [
        PlacementJson.of(scene.placements(step.object, place), step.object, scene.frame)
        if (place := step.destination)
        else None
        for step in result.plan
    ]


def _reported(result: Result, options: GraspOptions) -> ResultJson:
    gripper = gripper_if_wanted(options.gripper, grasps=options.grasps)
    return ResultJson.of(result, grasps=result.grasps(gripper) if gripper else None)
