"""A request of one step, and all that is said about it afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from whichone.dialogue import learning
from whichone.dialogue.context import Context
from whichone.dialogue.destination import destination_in
from whichone.dialogue.inquiry import Inquiry
from whichone.dialogue.novel_nouns import ground_as_unknown, novel_noun
from whichone.dialogue.question import Question
from whichone.dialogue.replies import after_reply, description_in, names_something_else, option_named
from whichone.dialogue.second_look import grounded, with_fixtures
from whichone.language import messages
from whichone.language.concepts import Aspect
from whichone.language.follow_ups import as_command, is_assent, is_thanks, is_wish, names_only_a_place, place_in
from whichone.language.program import (
    Asked,
    Goal,
    Is,
    Move,
    Parse,
    Phrase,
    Program,
    Related,
    Reply,
    Toward,
    Verb,
    is_plural,
    names_in,
)
from whichone.language.trees import with_landmarks
from whichone.perception import Fixture
from whichone.reasoning import Belief, Status
from whichone.reasoning.placing import is_placeable

_TARGET = 0
_PART_IS_SEEN = 0.2


class Interruption(Enum):
    """Why nothing may be done, whatever is believed."""

    FORBIDDEN = auto()
    """Nothing that is said later lifts it."""
    WITHDRAWN = auto()
    EXHAUSTED = auto()
    """No question is left to ask."""
    UNMET = auto()
    """The condition of the order fails, or cannot be judged."""
    PUZZLED = auto()
    """The last words were not understood, and may have been an objection."""


_NOTHING_FOUND = (Interruption.EXHAUSTED, Interruption.UNMET)


@dataclass(frozen=True, eq=False)
class Conversation:
    """Every turn gives a new one."""

    target: Inquiry
    interruption: Interruption | None = None
    remark: str = ""
    """What the robot has to say of the last turn."""
    halted: bool = False
    """Whether the prohibition named no object: "stop"."""
    answered_landmarks: tuple[Inquiry, ...] = ()
    last: int = _TARGET
    """Which of `inquiries` the last turn was about."""

    @classmethod
    def begun(cls, context: Context, parses: Sequence[Parse]) -> Conversation:
        if parses[0].program.taught and parses[0].program.target is None:
            # "This is my mug", with nothing picked yet, may be about any object.
            parses = [replace(parses[0], program=replace(parses[0].program, target=Phrase()))]
        context, belief = grounded(context, parses)
        program = belief.parse.program if belief.parse else Program(None)
        if program.prohibited or parses[0].program.prohibited:
            return cls(Inquiry.begun(context, belief), Interruption.FORBIDDEN, halted=program.target is None)
        if program.reply is Reply.NEVER_MIND and not description_in(program):
            return cls(Inquiry.begun(context, belief), Interruption.WITHDRAWN)
        if noun := None if program.asked else novel_noun(context, belief):
            belief = ground_as_unknown(context, parses, belief)
        wider = (
            context.ground(parses, context.recognition.lenient)
            if belief.status is Status.AMBIGUOUS and not noun
            else None
        )
        return cls(Inquiry.begun(context, belief, wider=wider, novel_noun=noun))._having_learned(None, confirmed=False)

    @property
    def context(self) -> Context:
        return self.target.context

    @property
    def program(self) -> Program:
        return self.target.belief.parse.program if self.target.belief.parse else Program(None)

    @cached_property
    def context_of_places(self) -> Context:
        """With the fixtures that the destination may mean."""
        return with_fixtures(self.context, *self.program.goals)

    @cached_property
    def landmarks(self) -> tuple[Inquiry, ...]:
        """About the objects that the destination names, once the target is known."""
        if self.interruption is Interruption.FORBIDDEN or self.target.status is not Status.FOUND:
            return ()
        context = self.context_of_places
        if self.answered_landmarks or not (destination := destination_in(context, self.target.belief)):
            return self.answered_landmarks
        return tuple(Inquiry.begun(context, belief) for belief in destination.landmarks)

    @property
    def goals(self) -> tuple[Goal, ...]:
        """As they were said, but for landmarks that have been corrected since."""
        corrected = [one.said for one in self.answered_landmarks]
        return with_landmarks(self.program.goals, corrected) if corrected else self.program.goals

    @property
    def unplaceable(self) -> tuple[Goal, ...]:
        return tuple(goal for index, goal in enumerate(self.goals) if not is_placeable(goal, alone=not index))

    @property
    def is_settled(self) -> bool:
        """Whether all of its objects are found, and nothing stands in the way of its step."""
        lacks_place = self.program.verb is Verb.PLACE and not self.program.goals
        is_hindered = self.interruption or self.program.unexplained or self.unplaceable or lacks_place
        return self.open is None and not (is_hindered or self.would_move_a_fixture or self.unseen_parts)

    @cached_property
    def unseen_parts(self) -> tuple[str, ...]:
        """Said to be on the chosen object, but not seen there: "with the tongs" may name a tool."""
        chosen = np.isin(range(len(self.context.objects)), self.target.belief.members)
        parts = (one.concept for one in self.target.said.constraints if isinstance(one, Is))
        return tuple(
            part.words
            for part in parts
            if part.aspect is Aspect.PART and self.context.evidence.probability(part, chosen).max() < _PART_IS_SEEN
        )

    @property
    def would_move_a_fixture(self) -> bool:
        chosen = (self.context.objects[index] for index in self.target.belief.members)
        return self.program.verb in (Verb.PICK, Verb.PLACE) and any(isinstance(one, Fixture) for one in chosen)

    @property
    def inquiries(self) -> tuple[Inquiry, ...]:
        return self.target, *self.landmarks

    @property
    def open(self) -> int | None:
        """The first of `inquiries` that has not found its object."""
        return next((index for index, one in enumerate(self.inquiries) if one.status is not Status.FOUND), None)

    @property
    def question(self) -> Question | None:
        return None if self.interruption or self.open is None else self.inquiries[self.open].question

    def status(self, belief: Belief) -> Status:
        """Of the whole request, given the belief about its target on the latest frame."""
        if self.interruption:
            # A caller that acts on whatever is found must not be handed the knife of "don't pick the knife".
            return Status.NOT_FOUND if self.interruption in _NOTHING_FOUND else Status.NOT_UNDERSTOOD
        if belief.status is Status.NOT_FOUND or self.open is None:
            return belief.status
        # A missing landmark leaves the object found, but with no action.
        return Status.AMBIGUOUS if self.inquiries[self.open].status is Status.AMBIGUOUS else self.target.status

    def is_continued_by(self, text: str) -> bool:
        """Any words answer an open question. Once a request is settled, only words that say so go on from it."""
        if self.interruption in (Interruption.FORBIDDEN, Interruption.WITHDRAWN, Interruption.UNMET):
            return False
        if self.question or is_thanks(text) or is_assent(text):
            return True
        program = self.context.parse(text)[0].program
        if program.reply is Reply.YES and description_in(program):
            return self.interruption is Interruption.PUZZLED  # else it is the "ok" of "ok, now the bowl"
        return program.refers_back or program.reply is not None

    def hearing(self, text: str, parses: Sequence[Parse]) -> Conversation:
        program = parses[0].program
        if self.interruption is Interruption.FORBIDDEN or program.prohibited:
            return replace(
                self,
                interruption=Interruption.FORBIDDEN,
                remark="",
                halted=program.prohibited and program.target is None,
            )
        if self.interruption is Interruption.WITHDRAWN:
            return Conversation.begun(self.context, parses) if description_in(program) else self
        if (option := option_named(text, self.question)) is not None:
            return self._with(self._about(program), self.inquiries[self._about(program)].chosen(option))
        if program.reply is Reply.NEVER_MIND and not description_in(program):
            return replace(self, interruption=Interruption.WITHDRAWN, remark="")
        if is_assent(text) and (self.interruption is Interruption.PUZZLED or self.question):
            return self._hearing([replace(parses[0], program=Program(None, reply=Reply.YES))])
        if self.question is None and not self.interruption and (is_thanks(text) or is_assent(text)):
            return replace(self.without_command(), remark=messages.WELCOME if is_thanks(text) else messages.NOTED)
        return self._hearing(parses)

    def without_command(self) -> Conversation:
        """The same choice with nothing to do, so that a command is not carried out twice."""
        parse = self.target.belief.parse
        return self._going_on(replace(parse, program=Program(None))) if parse else self

    def guessed(self) -> Conversation:
        """With the open question settled by what is likeliest. Nothing is learned from that."""
        if self.open is None or self.interruption:
            return self
        if (asking := self.inquiries[self.open]).status is not Status.AMBIGUOUS or asking.novel_noun:
            return self
        target, *landmarks = (one.guessed() if at == self.open else one for at, one in enumerate(self.inquiries))
        return Conversation(target, answered_landmarks=tuple(landmarks), last=self.open)

    def shown(self, index: int | None) -> Conversation:
        """The person pointed at this object; None if at nothing."""
        if self.interruption in (Interruption.FORBIDDEN, Interruption.WITHDRAWN):
            return self
        if index is None:
            return self._puzzled(messages.NO_OBJECT_THERE)
        about = self.last if self.open is None else self.open
        return self._with(about, self.inquiries[about].settled([index], messages.POINTED_AT), confirmed=True)

    def _hearing(self, parses: Sequence[Parse]) -> Conversation:
        program = parses[0].program
        about, description = self._about(program), description_in(program)
        inquiry, commands = self.inquiries[about], bool(program.verb or program.withheld)
        goes_on = commands or bool(program.asked or program.taught)
        if program.foreign:
            return self._puzzled(messages.ONLY_ENGLISH)
        if program.asked is Asked.COUNT:
            return Conversation.begun(self.context, parses)
        if self._is_told_another_place(parses[0]):
            return self._with_destination(parses[0])
        if program.unexplained and not commands and (self.program.verb or self.program.taught):
            return self._puzzled(messages.not_understood(program.unexplained))
        is_other = program.reply is Reply.OTHER and not program.asked
        if description and (
            self._starts_over(inquiry, program) or program.asked or (goes_on and self.open is None and not is_other)
        ):
            return self._restarted(about, parses)
        if description is None and program.reply is None:
            says_it = program.taught or (goes_on and program.target and not program.target.constraints)
            return self._going_on(parses[0]) if says_it else self._puzzled(messages.UNCLEAR_REPLY)
        if not self.context.objects:
            return self
        confirmed = program.reply is Reply.YES and bool(inquiry.pointed_out) and not program.unexplained
        answered = self._with(about, after_reply(inquiry, program), confirmed=confirmed)
        # "I want the red one" and "take the red one" only say which, where something was to be put somewhere.
        only_chooses = program.verb is Verb.PICK and self.program.verb and self.question
        keeps_command = only_chooses and (is_wish(parses[0]) or self.program.verb is Verb.PLACE)
        if about != _TARGET and commands and not keeps_command:
            return self._puzzled(messages.UNCLEAR_REPLY)
        if about == _TARGET and (program.taught or (commands and not keeps_command)):
            return answered._going_on(parses[0])
        return answered._unless_unchanged(self) if program.reply in (Reply.NO, Reply.OTHER) else answered

    def _is_told_another_place(self, parse: Parse) -> bool:
        """While a question is open, a bare place answers it, unless it comes with a "no"."""
        if self.program.destination is None or self.target.status is not Status.FOUND or not names_only_a_place(parse):
            return False
        return self.question is None or (parse.program.reply is Reply.NO and self.question.object is None)

    def _with_destination(self, parse: Parse) -> Conversation:
        """The words are read again as a whole command, so that they meet every test of one."""
        again = self.context.parse(as_command(place_in(parse)))[0]
        place = again.program.destination
        # "No, on the right" may mean of the table, or of the bowl.
        is_unclear = isinstance(place, Toward) and isinstance(self.program.destination, Related)
        if not again.program.verb or is_unclear or isinstance(place, Move):
            return self._puzzled(messages.UNCLEAR_PLACE)
        return self._going_on(replace(parse, program=again.program))

    def _unless_unchanged(self, before: Conversation) -> Conversation:
        """After a "no", the action that was refused does not stand."""
        chosen, refused = ([one.belief.members for one in talk.inquiries] for talk in (self, before))
        stands = self.open is None and before.open is None and chosen == refused
        return self._puzzled(messages.UNCLEAR_CORRECTION) if stands else self

    def _about(self, program: Program) -> int:
        if self.open is not None:
            return self.open
        names = names_in(program.target)
        return next(
            (index for index, one in enumerate(self.inquiries) if names and names == names_in(one.said)), self.last
        )

    def _starts_over(self, inquiry: Inquiry, program: Program) -> bool:
        if (
            not self.context.objects
            or inquiry.status is Status.NOT_UNDERSTOOD
            or names_something_else(inquiry, program)
        ):
            return True
        return program.target is not None and is_plural(program.target)

    def _restarted(self, about: int, parses: Sequence[Parse]) -> Conversation:
        """A correction replaces the description and keeps what was to be done; anything else is a new request."""
        inquiry, said = self.inquiries[about], parses[0].program
        if said.verb or said.withheld or said.asked or said.taught:
            return Conversation.begun(self.context, parses)
        if not names_in(said.target):
            parses = [_with_nouns_of(inquiry, parse) for parse in parses]
        if about != _TARGET:
            return self._with(about, Inquiry.begun(*grounded(self.context, parses)))
        if said.reply or said.refers_back or inquiry.status is Status.AMBIGUOUS:
            parses = [replace(parse, program=replace(self.program, target=parse.program.target)) for parse in parses]
        learning.withdraw_guess(self.target)
        return Conversation.begun(self.context, parses)

    def _going_on(self, parse: Parse) -> Conversation:
        """A new command, question or name for the same object: "put it left of the bowl"."""
        program = replace(parse.program, target=self.program.target, reply=None)
        belief = replace(self.target.belief, parse=replace(parse, program=program))
        target = replace(self.target.unanswered(), belief=belief)
        return Conversation(target)._having_learned(None, confirmed=False)._unless_exhausted()

    def _puzzled(self, remark: str) -> Conversation:
        if self.open is None or self.question is None:
            has_pick = self.target.status is Status.FOUND
            return replace(
                self, interruption=self.interruption or (Interruption.PUZZLED if has_pick else None), remark=remark
            )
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
        return replace(self, interruption=Interruption.EXHAUSTED) if undecided and self.question is None else self


def _with_nouns_of(inquiry: Inquiry, parse: Parse) -> Parse:
    """ "The red ones", said of mugs, are the red mugs."""
    if (target := parse.program.target) is None:
        return parse
    target = replace(target, constraints=(*target.constraints, *names_in(inquiry.said)))
    return replace(parse, program=replace(parse.program, target=target))
