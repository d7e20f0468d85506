"""One request, and all that is said about it afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from whichone.dialogue import learning
from whichone.dialogue.destination import destination_in
from whichone.dialogue.doubt import names_in
from whichone.dialogue.inquiry import Inquiry
from whichone.dialogue.question import Question
from whichone.dialogue.replies import after_reply, description_in, names_something_else, option_named
from whichone.dialogue.strange import ground_as_unknown, strange_noun
from whichone.dialogue.surroundings import Surroundings
from whichone.language.program import Asked, Parse, Phrase, Program, Reply
from whichone.memory import key_of
from whichone.reasoning import Status
from whichone.reasoning.tree import is_plural

_TARGET = 0
_THANKS = ("thanks", "thank you", "thanks a lot", "thank you very much", "cheers")


class Hold(Enum):
    """Why nothing may be done, whatever is believed."""

    FORBIDDEN = auto()
    """Nothing that is said later lifts it."""
    WITHDRAWN = auto()
    EXHAUSTED = auto()
    """No question is left to ask."""
    PUZZLED = auto()
    """The last words were not understood, and may have been an objection."""


@dataclass(frozen=True, eq=False)
class Conversation:
    """Every turn gives a new one."""

    target: Inquiry
    hold: Hold | None = None
    remark: str = ""
    """What the robot has to say of the last turn."""
    answered_landmarks: tuple[Inquiry, ...] = ()
    last: int = _TARGET
    """Which of `inquiries` the last turn was about."""

    @classmethod
    def begun(cls, scene: Surroundings, parses: Sequence[Parse]) -> Conversation:
        if parses[0].program.taught and parses[0].program.target is None:
            # "This is my mug", with nothing picked yet, may be about any object.
            parses = [replace(parses[0], program=replace(parses[0].program, target=Phrase()))]
        belief = scene.ground(parses)
        program = belief.parse.program if belief.parse else Program(None)
        if program.prohibited or parses[0].program.prohibited:
            return cls(Inquiry.begun(scene, belief), Hold.FORBIDDEN)
        if noun := None if program.asked else strange_noun(scene, belief):
            belief = ground_as_unknown(scene, parses, belief)
        wider = scene.ground(parses, scene.lenient) if belief.status is Status.AMBIGUOUS and not noun else None
        return cls(Inquiry.begun(scene, belief, wider=wider, strange_noun=noun))._having_learned(None, confirmed=False)

    @property
    def scene(self) -> Surroundings:
        return self.target.scene

    @property
    def program(self) -> Program:
        return self.target.belief.parse.program if self.target.belief.parse else Program(None)

    @cached_property
    def landmarks(self) -> tuple[Inquiry, ...]:
        """About the objects that the destination names, once the target is known."""
        if self.hold is Hold.FORBIDDEN or self.target.status is not Status.FOUND:
            return ()
        if self.answered_landmarks or not (destination := destination_in(self.scene, self.target.belief)):
            return self.answered_landmarks
        return tuple(Inquiry.begun(self.scene, belief) for belief in destination.landmarks)

    @property
    def inquiries(self) -> tuple[Inquiry, ...]:
        return self.target, *self.landmarks

    @property
    def open(self) -> int | None:
        """The first of `inquiries` that has not found its object."""
        return next((index for index, one in enumerate(self.inquiries) if one.status is not Status.FOUND), None)

    @property
    def question(self) -> Question | None:
        return None if self.hold or self.open is None else self.inquiries[self.open].question

    def hearing(self, text: str) -> Conversation:
        parses = self.scene.parse(text)
        program = parses[0].program
        if self.hold is Hold.FORBIDDEN or program.prohibited:
            return replace(self, hold=Hold.FORBIDDEN, remark="")
        if self.hold is Hold.WITHDRAWN:
            return Conversation.begun(self.scene, parses) if description_in(program) else self
        if (option := option_named(text, self.question)) is not None:
            return self._with(self._about(program), self.inquiries[self._about(program)].chosen(option))
        if program.reply is Reply.NEVER_MIND and not description_in(program):
            return replace(self, hold=Hold.WITHDRAWN, remark="")
        if key_of(text) in _THANKS and self.open is None:
            # Without the command, so that it is not carried out twice.
            return replace(self._going_on(replace(parses[0], program=Program(None))), remark="You are welcome.")
        return self._hearing(parses)

    def shown(self, index: int | None) -> Conversation:
        """The person pointed at this object; None if at nothing."""
        if self.hold in (Hold.FORBIDDEN, Hold.WITHDRAWN):
            return self
        if index is None:
            return self._puzzled("I see no object there.")
        about = self.last if self.open is None else self.open
        return self._with(about, self.inquiries[about].settled([index], "pointed at"), confirmed=True)

    def _hearing(self, parses: Sequence[Parse]) -> Conversation:
        program = parses[0].program
        about, description = self._about(program), description_in(program)
        inquiry, goes_on = self.inquiries[about], bool(program.verb or program.asked or program.taught)
        if program.asked is Asked.COUNT:
            return Conversation.begun(self.scene, parses)
        if description and (self._starts_over(inquiry, program) or program.asked or (goes_on and self.open is None)):
            return self._restarted(about, parses)
        if description is None and program.reply is None:
            says_it = program.taught or (goes_on and program.target and not program.target.constraints)
            return self._going_on(parses[0]) if says_it else self._puzzled("I did not understand that.")
        if not self.scene.objects:
            return self
        confirmed = program.reply is Reply.YES and bool(inquiry.pointed_out)
        answered = self._with(about, after_reply(inquiry, program), confirmed=confirmed)
        commands = program.destination or (program.verb and not self.program.verb)
        return answered._going_on(parses[0]) if about == _TARGET and (program.taught or commands) else answered

    def _about(self, program: Program) -> int:
        if self.open is not None:
            return self.open
        names = names_in(program.target)
        return next(
            (index for index, one in enumerate(self.inquiries) if names and names == names_in(one.said)), self.last
        )

    def _starts_over(self, inquiry: Inquiry, program: Program) -> bool:
        if not self.scene.objects or inquiry.status is Status.NOT_UNDERSTOOD or names_something_else(inquiry, program):
            return True
        return program.target is not None and is_plural(program.target)

    def _restarted(self, about: int, parses: Sequence[Parse]) -> Conversation:
        """A correction replaces the description and keeps what was to be done; anything else is a new request."""
        inquiry, said = self.inquiries[about], parses[0].program
        if said.verb or said.asked or said.taught:
            return Conversation.begun(self.scene, parses)
        if not names_in(said.target):
            parses = [_with_nouns_of(inquiry, parse) for parse in parses]
        if about != _TARGET:
            return self._with(about, Inquiry.begun(self.scene, self.scene.ground(parses)))
        if said.reply or inquiry.status is Status.AMBIGUOUS:
            parses = [replace(parse, program=replace(self.program, target=parse.program.target)) for parse in parses]
        learning.withdraw_guess(self.target)
        return Conversation.begun(self.scene, parses)

    def _going_on(self, parse: Parse) -> Conversation:
        """A new command, question or name for the same object: "put it left of the bowl"."""
        program = replace(parse.program, target=self.program.target, reply=None)
        belief = replace(self.target.belief, parse=replace(parse, program=program))
        target = replace(self.target.unanswered(), belief=belief)
        return Conversation(target)._having_learned(None, confirmed=False)._unless_exhausted()

    def _puzzled(self, remark: str) -> Conversation:
        if self.open is None or self.question is None:
            has_pick = self.target.status is Status.FOUND
            return replace(self, hold=self.hold or (Hold.PUZZLED if has_pick else None), remark=remark)
        return replace(self._with(self.open, self.inquiries[self.open].unanswered()), remark=remark)

    def _with(self, about: int, inquiry: Inquiry, *, confirmed: bool = False) -> Conversation:
        if about != _TARGET:
            landmarks = tuple(inquiry if index == about else one for index, one in enumerate(self.landmarks, 1))
            return Conversation(self.target, answered_landmarks=landmarks, last=about)._unless_exhausted()
        same = inquiry.status is self.target.status and inquiry.belief.members == self.target.belief.members
        answered = Conversation(inquiry, answered_landmarks=self.answered_landmarks if same else ())
        return answered._having_learned(self.target, confirmed=confirmed)._unless_exhausted()

    def _having_learned(self, before: Inquiry | None, *, confirmed: bool) -> Conversation:
        remark = learning.learn_from(self.target, before, confirmed=confirmed)
        return replace(self, remark=remark) if remark else self

    def _unless_exhausted(self) -> Conversation:
        undecided = self.open is not None and self.inquiries[self.open].status is Status.AMBIGUOUS
        return replace(self, hold=Hold.EXHAUSTED) if undecided and self.question is None else self


def _with_nouns_of(inquiry: Inquiry, parse: Parse) -> Parse:
    """ "The red ones", said of mugs, are the red mugs."""
    if (target := parse.program.target) is None:
        return parse
    target = replace(target, constraints=(*target.constraints, *names_in(inquiry.said)))
    return replace(parse, program=replace(parse.program, target=target))
