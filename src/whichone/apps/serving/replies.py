"""The replies that are the same in every protocol."""

from typing_extensions import Self

from whichone.dialogue import Answer
from whichone.export.parts import Json, Number
from whichone.reasoning import Status
from whichone.recognition.memory import Kind


class AnswerJson(Json):
    text: str
    value: bool | int | str | None
    """Yes or no, a count, a colour, a name or a place; null unless the status is `found`."""
    object_ids: list[int]
    probability: Number
    status: Status

    @classmethod
    def of(cls, answer: Answer) -> Self:
        ids = [thing.id for thing in answer.objects]
        return cls(
            text=answer.text, value=answer.value, object_ids=ids, probability=answer.probability, status=answer.status
        )


class TaughtJson(Json):
    text: str
    kind: Kind
    means: str | None
    """What a synonym stands for."""
    views: int
