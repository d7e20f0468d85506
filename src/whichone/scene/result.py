"""The answer to one sentence about one scene."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, Protocol

from numpy.typing import ArrayLike
from typing_extensions import Self, TypeVar

from whichone.dialogue import Agenda, Context, Conversation, Question
from whichone.dialogue.conversation import Interruption
from whichone.dialogue.pointing import object_at
from whichone.dialogue.remarks import message_of
from whichone.export import ResultJson, to_detections
from whichone.export.drawing import draw_explanation, encoded
from whichone.export.records import Candidate, Record, Trace
from whichone.language import messages
from whichone.language.program import Quantifier
from whichone.manipulation import Grasps, Gripper, Refusal, SuctionCup
from whichone.manipulation.actions import Action
from whichone.models.idle import idle_work
from whichone.perception import Fixture, SceneObject
from whichone.reasoning import Belief, Status
from whichone.scene.planning import actions_of, placements_at
from whichone.scene.restating import restated

if TYPE_CHECKING:
    from supervision import Detections

_WORTH_SHOWING = 0.08


class _HasContext(Protocol):
    @property
    def context(self) -> Context: ...
    @property
    def fixtures(self) -> tuple[Fixture, ...]: ...
    def grasps(self, thing: SceneObject, *, gripper: Gripper | SuctionCup | None, part: str | None) -> Grasps: ...
    def after(self, context: Context) -> Self: ...


SceneT = TypeVar("SceneT", bound=_HasContext, default=Any)


@dataclass(frozen=True, eq=False, repr=False)
class Result(Generic[SceneT]):
    """Made by `Scene.find`. It never changes: `answer` gives a new one."""

    scene: SceneT
    text: str
    """The first sentence."""
    agenda: Agenda
    """Stays with the frame on which it began, even where a `Watch` has moved `scene` on to a later one."""

    @property
    def conversation(self) -> Conversation:
        """About the first step that is not settled, or else the main one. So are `status` and `object`."""
        return self.agenda.focus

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

    @idle_work.giving_way()
    def answer(self, reply: str | SceneObject | ArrayLike) -> Self:
        """The result after the person's reply: words, a pixel (x, y) that they pointed at, or one of the objects.

        On a result that is found, the reply may be a correction ("no, the other one"), a further command ("put it left
        of the bowl") or a name to learn ("this is my travel mug").

        Raises:
            InputError: the pixel is outside the frame, the object is of another scene, or the text is too long.
        """
        if isinstance(reply, str):
            agenda = self.agenda.hearing(reply, self.scene.context)
        else:
            thing = reply if isinstance(reply, SceneObject) else object_at(self.scene.context.view, reply)
            agenda = self.agenda.shown(self._index_when_asked(thing) if thing else None)
        return self._with(agenda)

    def best_guess(self) -> Self:
        """For a robot with nobody to ask: the result with each open question settled by what is likeliest.

        It has no action where the object is likelier absent, or the request is prohibited or not understood. The
        probabilities of its `candidates` still say how much of a guess it is.
        """
        return self._with(self.agenda.guessed())

    def _with(self, agenda: Agenda) -> Self:
        is_of_this_frame = agenda.context.view.second_look is self.scene.context.view.second_look
        is_new = agenda.context is not self.agenda.context and (
            self.scene.context is self.agenda.context or is_of_this_frame
        )
        return replace(self, scene=self.scene.after(agenda.context) if is_new else self.scene, agenda=agenda)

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
        if self.question and self.conversation.open:  # about a landmark of the destination
            asked = self.conversation.inquiries[self.conversation.open]
            here = {thing.id: thing for thing in (*self.scene.fixtures, *self.scene.context.objects)}
            ranked = (
                (asked.context.view.ids[at], float(asked.belief.probabilities[at])) for at in asked.belief.ranking
            )
            return tuple(
                Candidate(here[id_], share) for id_, share in ranked if id_ in here and share >= _WORTH_SHOWING
            )
        found, asks = self.objects, self.status is Status.AMBIGUOUS
        return tuple(
            one for one in self.candidates if one.object in found or (asks and one.probability >= _WORTH_SHOWING)
        )

    @cached_property
    def plan(self) -> tuple[Action, ...]:
        """Every step in order; empty unless the sentence is understood in full, is for now, and is all grounded."""
        agenda = self.agenda
        if self.object is None or agenda.cue or not agenda.is_settled:
            return ()
        if not agenda.parses:
            return actions_of(self.conversation, self.scene.context, self.belief)
        if agenda.context.objects != self.scene.context.objects:
            agenda = agenda.restated(self.scene.context)
        steps = (actions_of(talk, talk.context, talk.target.belief) for talk in agenda.steps)
        return tuple(chain.from_iterable(steps)) if agenda.is_settled else ()

    @property
    def action(self) -> Action | None:
        """The step of the plan, where there is exactly one. Picking an object and placing it is one."""
        return self.plan[0] if len(self.plan) == 1 else None

    def grasps(self, gripper: Gripper | SuctionCup | None = None) -> Grasps | None:
        """`scene.grasps` for `object`, by the part that the sentence names; None unless found."""
        if self.object is None:
            return None
        return self.scene.grasps(self.object, gripper=gripper, part=self.conversation.program.part)

    @property
    def waiting_for(self) -> str | None:
        """The word, as in "when I say go". Give it to `answer`, and the request is grounded on the newest frame."""
        return self.agenda.cue

    @property
    def unparsed(self) -> tuple[str, ...]:
        """The words that were not understood."""
        unexplained = self.conversation.program.unexplained
        return unexplained + tuple(words for words in self.belief.unparsed if words not in " ".join(unexplained))

    @property
    def trace(self) -> Trace:
        """The words with their roles, and every object's score after each step."""
        parse, ids = self.belief.parse, self.scene.context.view.ids
        return Trace(parse.words if parse else (), self.agenda.program if parse else None, self.belief.trace, ids)

    @cached_property
    def record(self) -> Record:
        """All of the above as plain data."""
        view = self.scene.context.view
        own = {field.name: getattr(self, field.name) for field in fields(Record)[3:]}
        return Record(view.frame, view.objects, self.scene.fixtures, **own)

    @property
    def message(self) -> str:
        """What to tell the person."""
        said = message_of(
            self.conversation,
            self.belief,
            self.text,
            acts=bool(self.plan or (self.waiting_for and self.agenda.is_settled)),
        )
        if cue := self.waiting_for:
            return messages.joined(messages.waiting(cue), said)
        return messages.joined(said, messages.planned(len(self.plan)) * (len(self.plan) > 1), self._no_room)

    @cached_property
    def _no_room(self) -> str:
        """Of the first step alone: the room for later ones depends on how it ends."""
        if not self.plan or (place := (step := self.plan[0]).destination) is None or step.object in place.objects:
            return ""
        placements = placements_at(self.scene.context.holding(step.object), step.object, place, None)
        return messages.no_room(place.text) if placements.reason is Refusal.NO_ROOM else ""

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
