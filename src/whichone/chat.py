"""A running conversation, in which any line may be a request, an answer or a question."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from whichone.dialogue.conversation import Hold
from whichone.errors import InputError
from whichone.perception import SceneObject
from whichone.reasoning import Status
from whichone.result import Answer, Result
from whichone.scene import Scene


@dataclass(frozen=True)
class Turn:
    message: str
    """What the robot says."""
    result: Result
    answer: Answer | None = None
    """Where the line asked about the scene, and `message` is the reply to that."""


class Chat:
    """Keeps the latest result of one person's talk about one scene."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.result: Result | None = None
        self._answered: Result | None = None
        """One that is ambiguous, but whose question was never asked, since naming all candidates answered it."""

    def say(self, line: str | SceneObject | ArrayLike) -> Turn:
        """Words, a pixel (x, y) or an object. After a prohibition, the next words begin a new request."""
        last = None if self.result is self._answered else self.result
        if last and last.conversation.hold not in (Hold.FORBIDDEN, Hold.WITHDRAWN):
            result = last.answer(line)
        elif isinstance(line, str):
            result = self.scene.find(line)
        elif self.scene.objects:
            result = self.scene.find("the thing").answer(line)
        else:
            raise InputError("there is no object to point at; try another frame")
        self.result = result
        conversation = result.conversation
        asks = conversation.program.asked and not conversation.hold and not conversation.remark
        answer = self.scene.ask(result) if asks else None
        if answer is None or answer.status is Status.AMBIGUOUS:
            return Turn(result.message, result)
        self._answered = result if result.question else None
        return Turn(answer.text, result, answer)
