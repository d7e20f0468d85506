"""The answer to one sentence about one scene."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, cast

from numpy.typing import ArrayLike

from whichone.actions import Action
from whichone.carrying import carried_to
from whichone.dialogue import Conversation, Question
from whichone.dialogue.conversation import Hold
from whichone.dialogue.destination import destination_in
from whichone.dialogue.messages import message_of
from whichone.dialogue.pointing import object_at
from whichone.language.program import Program, Quantifier, Verb, Word
from whichone.language.tags import Role
from whichone.perception import SceneObject
from whichone.reasoning import Belief, Status, Step

if TYPE_CHECKING:
    from supervision import Detections

    from whichone.scene import Scene

_WORTH_SHOWING = 0.08


@dataclass(frozen=True)
class Candidate:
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
            best = sorted(zip(step.scores, self.ids, strict=True), key=lambda pair: -pair[0])[:4]
            scores = "  ".join(f"#{id_} {score:.2f}" for score, id_ in best)
            lines.append(f"{'  ' * step.depth + step.label:<44} {scores}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Answer:
    """Made by `Scene.ask`."""

    text: str
    value: int | bool | str | None
    """A count, yes or no, a colour, a name or a place; None unless the status is `found`."""
    objects: tuple[SceneObject, ...]
    probability: float
    status: Status

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Made by `Scene.find`. It never changes: `answer` gives a new one."""

    scene: Scene
    text: str
    """The first sentence."""
    belief: Belief
    conversation: Conversation
    """Stays with the frame on which it began, even where a stream restates `belief` on a later one."""

    @property
    def status(self) -> Status:
        conversation = self.conversation
        if conversation.hold:
            # A caller that acts on whatever is found must not be handed the knife of "don't pick the knife".
            return Status.NOT_FOUND if conversation.hold is Hold.EXHAUSTED else Status.NOT_UNDERSTOOD
        if self.belief.status is Status.NOT_FOUND or conversation.open is None:
            return self.belief.status
        still_open = conversation.inquiries[conversation.open]
        # A missing landmark leaves the object found, but with no action.
        return still_open.status if still_open.status is Status.AMBIGUOUS else conversation.target.status

    @property
    def prohibited(self) -> bool:
        """Whether something was forbidden, as by "don't pick the knife" and "stop". No answer lifts it."""
        return self.conversation.hold is Hold.FORBIDDEN

    @property
    def cancelled(self) -> bool:
        """Whether the request was taken back, as by "cancel" and "never mind"."""
        return self.conversation.hold is Hold.WITHDRAWN

    @property
    def question(self) -> Question | None:
        """What to ask; None unless the status is `ambiguous`."""
        return self.conversation.question if self.status is Status.AMBIGUOUS else None

    def answer(self, reply: str | SceneObject | ArrayLike) -> Result:
        """The result after the person's reply: words, a pixel (x, y) that they pointed at, or one of the objects.

        On a result that is found, the reply may be a correction ("no, the other one"), a further command ("put it left
        of the bowl") or a name to learn ("this is my travel mug").
        """
        if isinstance(reply, str):
            conversation = self.conversation.hearing(reply)
        else:
            thing = reply if isinstance(reply, SceneObject) else object_at(self.scene.view, reply)
            conversation = self.conversation.shown(self._index_when_asked(thing) if thing else None)
        answered = Result(cast("Scene", conversation.scene), self.text, conversation.target.belief, conversation)
        return carried_to(self.scene, answered)

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        """Empty unless found; several for a plural."""
        members = self.belief.members if self.status is Status.FOUND else ()
        return tuple(self.scene.objects[index] for index in members)

    @property
    def object(self) -> SceneObject | None:
        return next(iter(self.objects), None)

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """Every object, best first, whatever the status."""
        belief = self.belief
        scores = belief.probabilities if belief.quantifier is Quantifier.THE else belief.fits
        return tuple(Candidate(self.scene.objects[index], float(scores[index])) for index in belief.ranking)

    @property
    def shown(self) -> tuple[Candidate, ...]:
        """The candidates to show a person: those that were found, or those that a question is about."""
        found, asks = self.objects, self.status is Status.AMBIGUOUS
        return tuple(
            one for one in self.candidates if one.object in found or (asks and one.probability >= _WORTH_SHOWING)
        )

    @cached_property
    def action(self) -> Action | None:
        """None unless the sentence is understood in full and orders something done now to one object that was found."""
        program, conversation = self.conversation.program, self.conversation
        if self.object is None or len(self.objects) > 1 or program.verb is None or conversation.open is not None:
            return None
        if conversation.unseen_parts:
            return None
        if (destination := destination_in(self.scene, self.belief, conversation.answered_landmarks)) is None:
            return None if program.verb is Verb.PLACE else Action(program.verb, self.object)
        place = self.scene.place_of(destination, conversation.destination)
        return Action(program.verb, self.object, place) if place else None

    @property
    def unparsed(self) -> tuple[str, ...]:
        """The words that were not understood."""
        unexplained = self.conversation.program.unexplained
        return unexplained + tuple(words for words in self.belief.unparsed if words not in " ".join(unexplained))

    @property
    def trace(self) -> Trace:
        parse, ids = self.belief.parse, tuple(thing.id for thing in self.scene.objects)
        return Trace(parse.words if parse else (), parse.program if parse else None, self.belief.trace, ids)

    @property
    def message(self) -> str:
        """What to tell the person."""
        return message_of(self.conversation, self.belief, self.text, acts=self.action is not None)

    def to_json(self) -> str:
        """The documented, versioned form that the command line, ROS and HTTP give."""
        from whichone.export import ResultJson

        return ResultJson.of(self).model_dump_json()

    def to_detections(self) -> Detections:
        """The found objects as `supervision.Detections`."""
        from whichone.export import to_detections

        found = [one for one in self.candidates if one.object in self.objects]
        return to_detections([one.object for one in found], [one.probability for one in found])

    def _index_when_asked(self, thing: SceneObject) -> int | None:
        """None for an object that came into view since."""
        asked_about = self.conversation.scene.objects
        if thing not in asked_about:
            self.scene.index_of(thing)
        return next((index for index, other in enumerate(asked_about) if other.id == thing.id), None)

    def _repr_png_(self) -> bytes:
        from whichone.drawing import draw_explanation, encoded

        return encoded(draw_explanation(self), "PNG")

    def __repr__(self) -> str:
        return f"Result({self.status}, {self.message!r}, object={self.object})"
