"""A result as plain data, from which JSON and pictures are made."""

from dataclasses import dataclass
from typing import Protocol

from whichone.dialogue import Question
from whichone.frames import Frame
from whichone.language.program import Program, Word
from whichone.language.tags import Role
from whichone.manipulation.actions import Action
from whichone.perception import Fixture, SceneObject
from whichone.reasoning import Status, Step


@dataclass(frozen=True)
class Candidate:
    """One object of the scene, and how well it suits the sentence."""

    object: SceneObject
    probability: float
    """That it is the one meant; for "a mug" and "the mugs", that it would do."""


@dataclass(frozen=True)
class Trace:
    """Why the result is what it is."""

    words: tuple[Word, ...]
    program: Program | None
    steps: tuple[Step, ...]
    ids: tuple[int, ...]
    """The objects that each step's scores are of."""

    def __str__(self) -> str:
        lines = [" ".join(word.text if word.role == Role.OTHER else f"{word.text}/{word.role}" for word in self.words)]
        for step in self.steps:
            judged = {id_: score for id_, score in zip(self.ids, step.scores, strict=True) if score is not None}
            scores = "  ".join(f"#{id_} {judged[id_]:.2f}" for id_ in sorted(judged, key=lambda id_: -judged[id_])[:4])
            if unseen := len(self.ids) - len(judged):
                scores += f"  ({unseen} not looked at)"
            lines.append(f"{'  ' * step.depth + step.label:<44} {scores}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Record:
    """The fields are those of `Result`, with the frame and all of its objects in place of the scene."""

    frame: Frame
    all_objects: tuple[SceneObject, ...]
    """Those that the scores of the trace are of."""
    fixtures: tuple[Fixture, ...]
    text: str
    status: Status
    message: str
    objects: tuple[SceneObject, ...]
    candidates: tuple[Candidate, ...]
    shown: tuple[Candidate, ...]
    question: Question | None
    action: Action | None
    plan: tuple[Action, ...]
    waiting_for: str | None
    unparsed: tuple[str, ...]
    prohibited: bool
    cancelled: bool
    trace: Trace


class Recorded(Protocol):
    """A `Result`, as far as this package knows it."""

    @property
    def record(self) -> Record: ...
