"""Sentences, answers and questions."""

from typing import Annotated

from fastapi import APIRouter, File

from whichone.apps.serving.replies import AnswerJson
from whichone.apps.web.bodies import AnswerBody, AskBody, FindBody, FindForm, SayBody
from whichone.apps.web.replies import TurnJson
from whichone.apps.web.service import Served, queued
from whichone.export import ResultJson
from whichone.scene.result import Result

router = APIRouter(tags=["conversation"])


@router.post("/find")
@queued
def find_once(form: Annotated[FindForm, File()], service: Served) -> ResultJson:
    """A frame and a sentence in one request, as `whichone find --json`. The frame is not kept."""
    scene = service.grounder.look(form.frame(), speaker=form.speaker, robot=form.robot)
    return _reported(scene.find(form.text), with_grasps=form.grasps)


@router.post("/scenes/{scene_id}/find")
@queued
def find(scene_id: str, body: FindBody, service: Served) -> ResultJson:
    """Which object the sentence means. It begins the scene's conversation afresh."""
    return _reported(service.find(scene_id, body.text), with_grasps=body.grasps)


@router.post("/scenes/{scene_id}/answer")
@queued
def answer(scene_id: str, body: AnswerBody, service: Served) -> ResultJson:
    """Answer the latest result's question, or correct its choice."""
    return _reported(service.answer(scene_id, body.line()), with_grasps=body.grasps)


@router.post("/scenes/{scene_id}/ask")
@queued
def ask(scene_id: str, body: AskBody, service: Served) -> AnswerJson:
    """How many, whether, what colour, where or what. The conversation stays as it was."""
    return AnswerJson.of(service.ask(scene_id, body.text))


@router.post("/scenes/{scene_id}/say")
@queued
def say(scene_id: str, body: SayBody, service: Served) -> TurnJson:
    """Any line of a chat, be it a request, an answer, a question or a name to learn, as in `whichone chat`."""
    turn = service.say(scene_id, body.line(), afresh=body.afresh)
    answer = AnswerJson.of(turn.answer) if turn.answer else None
    return TurnJson(message=turn.message, result=ResultJson.of(turn.result), answer=answer)


def _reported(result: Result, *, with_grasps: bool) -> ResultJson:
    return ResultJson.of(result, grasps=result.scene.grasps(result.object) if with_grasps and result.object else None)
