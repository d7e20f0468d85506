"""The answer to one sentence about one scene."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol

from numpy.typing import ArrayLike
from typing_extensions import Self, TypeVar

from whichone.dialogue import Context, Conversation, Question
from whichone.dialogue.conversation import Interruption
from whichone.dialogue.destination import destination_in
from whichone.dialogue.pointing import object_at
from whichone.dialogue.remarks import message_of
from whichone.dialogue.second_look import with_fixtures
from whichone.export import ResultJson, to_detections
from whichone.export.drawing import draw_explanation, encoded
from whichone.export.records import Candidate, Record, Trace
from whichone.language.program import Quantifier, Verb
from whichone.manipulation.actions import Action, Place
from whichone.perception import Fixture, SceneObject
from whichone.reasoning import Belief, Status
from whichone.scene.restating import restated

if TYPE_CHECKING:
    from supervision import Detections

_WORTH_SHOWING = 0.08


class _HasContext(Protocol):
    @property
    def context(self) -> Context: ...
    @property
    def fixtures(self) -> tuple[Fixture, ...]: ...
    def after(self, context: Context) -> Self: ...


SceneT = TypeVar("SceneT", bound=_HasContext, default=Any)


@dataclass(frozen=True, eq=False, repr=False)
class Result(Generic[SceneT]):
    """Made by `Scene.find`. It never changes: `answer` gives a new one."""

    scene: SceneT
    text: str
    """The first sentence."""
    conversation: Conversation
    """Stays with the frame on which it began, even where a `Watch` has moved `scene` on to a later one."""

    @cached_property
    def belief(self) -> Belief:
        """About the objects of `scene`."""
        asked, belief = self.conversation.context, self.conversation.target.belief
        if asked is self.scene.context:
            return belief
        found = self.conversation.status(belief) is Status.FOUND
        return restated(belief, asked.view.ids, self.scene.context.view.ids, found=found)

    @property
    def status(self) -> Status:
        """`found`, `ambiguous`, `not_found` or `not_understood`. Only `found` has objects."""
        return self.conversation.status(self.belief)

    @property
    def prohibited(self) -> bool:
        """Whether something was forbidden, as by "don't pick the knife" and "stop". No answer lifts it."""
        return self.conversation.interruption is Interruption.FORBIDDEN

    @property
    def cancelled(self) -> bool:
        """Whether the request was taken back, as by "cancel" and "never mind"."""
        return self.conversation.interruption is Interruption.WITHDRAWN

    @property
    def question(self) -> Question | None:
        """What to ask; None unless the status is `ambiguous`."""
        return self.conversation.question if self.status is Status.AMBIGUOUS else None

    def answer(self, reply: str | SceneObject | ArrayLike) -> Self:
        """The result after the person's reply: words, a pixel (x, y) that they pointed at, or one of the objects.

        On a result that is found, the reply may be a correction ("no, the other one"), a further command ("put it left
        of the bowl") or a name to learn ("this is my travel mug").

        Raises:
            InputError: the pixel is outside the frame, the object is of another scene, or the text is too long.
        """
        if isinstance(reply, str):
            conversation = self.conversation.hearing(reply)
        else:
            thing = reply if isinstance(reply, SceneObject) else object_at(self.scene.context.view, reply)
            conversation = self.conversation.shown(self._index_when_asked(thing) if thing else None)
        if conversation.context is self.conversation.context or self.scene.context is not self.conversation.context:
            return replace(self, conversation=conversation)
        return replace(self, scene=self.scene.after(conversation.context), conversation=conversation)

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        """Empty unless found; several for a plural."""
        members = self.belief.members if self.status is Status.FOUND else ()
        return tuple(self.scene.context.objects[index] for index in members)

    @property
    def object(self) -> SceneObject | None:
        """The first of `objects`; None unless found."""
        return next(iter(self.objects), None)

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """Every object, best first, whatever the status; and any fixture that may be meant."""
        belief = self.belief
        scores = belief.probabilities if belief.quantifier is Quantifier.THE else belief.fits
        ranked = (Candidate(self.scene.context.objects[index], float(scores[index])) for index in belief.ranking)
        return tuple(one for one in ranked if not isinstance(one.object, Fixture) or one.probability >= _WORTH_SHOWING)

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
        if conversation.unseen_parts or conversation.would_move_a_fixture:
            return None
        context = with_fixtures(self.scene.context, program.destination)
        if (destination := destination_in(context, self.belief, conversation.answered_landmarks)) is None:
            return None if program.verb is Verb.PLACE else Action(program.verb, self.object)
        place = Place.of(destination, context.objects, conversation.destination)
        return Action(program.verb, self.object, place) if place else None

    @property
    def unparsed(self) -> tuple[str, ...]:
        """The words that were not understood."""
        unexplained = self.conversation.program.unexplained
        return unexplained + tuple(words for words in self.belief.unparsed if words not in " ".join(unexplained))

    @property
    def trace(self) -> Trace:
        """The words with their roles, and every object's score after each step."""
        parse, ids = self.belief.parse, self.scene.context.view.ids
        return Trace(parse.words if parse else (), parse.program if parse else None, self.belief.trace, ids)

    @cached_property
    def record(self) -> Record:
        """All of the above as plain data."""
        view = self.scene.context.view
        own = {field.name: getattr(self, field.name) for field in fields(Record)[3:]}
        return Record(view.frame, view.objects, self.scene.fixtures, **own)

    @property
    def message(self) -> str:
        """What to tell the person."""
        return message_of(self.conversation, self.belief, self.text, acts=self.action is not None)

    def to_json(self) -> str:
        """The documented, versioned form that the command line, ROS and HTTP give."""
        return ResultJson.of(self).model_dump_json()

    def to_detections(self) -> Detections:
        """The found objects as `supervision.Detections`."""
        found = [one for one in self.candidates if one.object in self.objects]
        return to_detections([one.object for one in found], [one.probability for one in found])

    def _index_when_asked(self, thing: SceneObject) -> int | None:
        """None for an object that came into view since."""
        asked = self.conversation.context.view
        if thing not in asked.objects:
            self.scene.context.holding(thing).view.index_of(thing)
        return asked.ids.index(thing.id) if thing.id in asked.ids else None

    def _repr_png_(self) -> bytes:
        return encoded(draw_explanation(self), "PNG")

    def __repr__(self) -> str:
        return f"Result({self.status}, {self.message!r}, object={self.object})"
