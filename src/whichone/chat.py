"""A running conversation, in which any line may be a request, an answer or a question."""

from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from whichone.base.errors import InputError
from whichone.dialogue import Agenda, Answer
from whichone.language.follow_ups import ANYTHING
from whichone.perception import SceneObject
from whichone.reasoning import Status
from whichone.scene import Result, Scene


@dataclass(frozen=True)
class Turn:
    """What came of one line."""

    message: str
    """What the robot says."""
    result: Result
    answer: Answer | None = None
    """Where the line asked about the scene, and `message` is the reply to that."""


class Chat:
    """Keeps the latest result of one person's talk about one scene."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        """With all that the sentences so far have brought in."""
        self._result: Result | None = None
        self._answered: Agenda | None = None
        """Of an ambiguous result whose question was never asked, since naming all candidates answered it."""

    @property
    def result(self) -> Result | None:
        """The latest."""
        return self._result

    @result.setter
    def result(self, result: Result | None) -> None:
        self._result, self.scene = result, result.scene if result else self.scene

    def say(self, line: str | SceneObject | ArrayLike) -> Turn:
        """Words, a pixel (x, y) or an object. A line that does not say that it goes on begins a new request.

        Raises:
            InputError: as `Result.answer` does, or there is no object to point at.
        """
        last = self.result
        was_answered = last is not None and last.agenda is self._answered
        if isinstance(line, str):
            asks_of_it = not was_answered or self.scene.context.parse(line)[0].program.refers_back
            goes_on = last and asks_of_it and last.agenda.is_continued_by(line)
            result = last.answer(line) if last and goes_on else self.scene.find(line)
        elif last and not (was_answered or last.prohibited or last.cancelled):
            # Pointing may correct or confirm a choice, but it does not say that the command is to be repeated.
            result = (replace(last, agenda=last.agenda.without_command()) if last.plan else last).answer(line)
        elif self.scene.objects:
            result = self.scene.find(ANYTHING).answer(line)
        else:
            raise InputError("there is no object to point at; try another frame")
        self.result = result
        conversation = result.conversation
        asks = conversation.program.asked and not conversation.interruption and not conversation.remark
        answer = self.scene.ask(result) if asks else None
        if answer is None or answer.status is Status.AMBIGUOUS:
            return Turn(result.message, result)
        self._answered = result.agenda if result.question else None
        return Turn(answer.text, result, answer)
