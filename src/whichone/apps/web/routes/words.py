"""The server's one memory of taught words. A word may hold a slash, so it goes in the query and not in the path."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Response

from whichone.apps.serving.replies import TaughtJson
from whichone.apps.web.bodies import TeachBody
from whichone.apps.web.routes import JPEG, JpegResponse
from whichone.apps.web.service import Served, queued
from whichone.language.spelling import key_of

router = APIRouter(tags=["taught words"])


@router.post("/scenes/{scene_id}/teach")
@queued
def teach(scene_id: str, body: TeachBody, service: Served) -> TaughtJson:
    """Learn a name for every conversation. The reply comes only when it is safely stored."""
    return TaughtJson.model_validate(service.teach(scene_id, body.object_id, body.text, attribute=body.attribute))


@router.get("/words")
@queued
def list_words(service: Served) -> list[TaughtJson]:
    return [TaughtJson.model_validate(word) for word in service.grounder.memory.words()]


@router.delete("/words")
@queued
def forget_word(text: str, service: Served) -> TaughtJson:
    """Remove a word with its pictures."""
    memory = service.grounder.memory
    if not any(key_of(word.text) == key_of(text) for word in memory.words()):
        raise HTTPException(HTTPStatus.NOT_FOUND, f"{text!r:.100} is not among the taught words; list them first")
    return TaughtJson.model_validate(memory.forget(text))


@router.get("/words/picture", **JPEG)
@queued
def word_picture(text: str, service: Served) -> Response:
    """The first view that the word was taught from."""
    if not (examples := service.grounder.memory.examples(text)):
        raise HTTPException(HTTPStatus.NOT_FOUND, f"{text!r:.100} was not taught from a picture; list the words first")
    return JpegResponse(examples[0].picture)
