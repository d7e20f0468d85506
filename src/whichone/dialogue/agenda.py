"""A whole request: its condition, its steps in order, and the word that it waits for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from whichone.dialogue.context import Context
from whichone.dialogue.conversation import Conversation, Interruption
from whichone.dialogue.inquiry import Inquiry
from whichone.dialogue.outcome import relocations
from whichone.dialogue.scene_questions import Answerer
from whichone.language import messages
from whichone.language.follow_ups import is_cue
from whichone.language.program import Condition, Known, Parse, Phrase, Program, Quantifier, Verb, names_in
from whichone.language.trees import landmarks_of, rewritten, walk, with_landmarks
from whichone.reasoning import Status


@dataclass(frozen=True, eq=False)
class Agenda:
    """Each step is a conversation of its own, which begins when those before it are settled."""

    context: Context
    """Of the scene as it is, with every thing that a step has brought in."""
    parses: tuple[Parse, ...]
    """Empty for a request of one step, which `talks` holds whole."""
    talks: tuple[Conversation, ...]
    """That about the subject of the condition, if there is one, and then those of the steps."""
    branch: tuple[Parse, ...] = ()
    """The readings of what is to be done, once any condition is judged."""

    @classmethod
    def begun(cls, context: Context, parses: Sequence[Parse]) -> Agenda:
        program = parses[0].program
        if program.is_compound and not (program.unexplained or program.prohibited):
            return cls(context.first_look, tuple(parses), ())._extended()
        # The scene chooses among the readings, and must not choose one of which a step would be lost.
        return cls.of(
            Conversation.begun(context, [parses[0], *(one for one in parses[1:] if not one.program.is_compound)])
        )

    @classmethod
    def of(cls, talk: Conversation) -> Agenda:
        return cls(talk.context, (), (talk,))

    @property
    def program(self) -> Program:
        return self.parses[0].program if self.parses else self.talks[0].program

    @property
    def steps(self) -> tuple[Conversation, ...]:
        return self.talks[bool(self.parses and self.program.condition) :]

    @property
    def focus(self) -> Conversation:
        """The first conversation that is not settled, or else that of the main step."""
        if not self.branch or not self.talks[-1].is_settled:
            return self.talks[-1]
        return self.steps[len(self.branch[0].program.before)]

    @property
    def is_settled(self) -> bool:
        return bool(self.steps) and self.talks[-1].is_settled

    @property
    def cue(self) -> str | None:
        """The word that is waited for."""
        is_off = self.focus.interruption in (Interruption.FORBIDDEN, Interruption.WITHDRAWN)
        return self.program.cue if self.parses and not is_off else None

    def is_continued_by(self, text: str) -> bool:
        return is_cue(text, self.cue) or self.focus.is_continued_by(text)

    def hearing(self, text: str, latest: Context) -> Agenda:
        """`latest` is of the newest frame, on which a request that has waited is grounded."""
        if is_cue(text, self.cue):
            return self._again(latest, answered_only=True)
        talk, parses = self.focus, self.context.parse(text)
        said = parses[0].program
        orders = bool(said.verb or said.withheld or said.asked or said.taught)
        if said.prohibited or talk.interruption is Interruption.FORBIDDEN:
            return Agenda.of(talk.hearing(text, parses))
        if said.is_compound or (self.parses and orders and not talk.question):
            return Agenda.begun(self.context, self._speaking_of(talk, parses))
        if self.parses and self.is_settled and (names := names_in(said.target)):
            meant = [step for step in self.steps if any(names == names_in(one.said) for one in step.inquiries)]
            if len(meant) != 1 and len(self.steps) > 1:
                return self._with(
                    talk, replace(talk, interruption=Interruption.PUZZLED, remark=messages.UNCLEAR_CORRECTION)
                )
            talk = meant[0] if meant else talk
        heard = talk.hearing(text, parses)
        if self.parses and heard.program.verb is not talk.program.verb:
            return Agenda.begun(self.context, parses) if orders else Agenda.of(heard)
        return self._with(talk, heard)

    def shown(self, index: int | None) -> Agenda:
        """The person pointed at this object of the focus; None if at nothing."""
        return self._with(self.focus, self.focus.shown(index))

    def guessed(self) -> Agenda:
        """With each question in turn settled by what is likeliest."""
        talk = self.focus.guessed()
        return self if talk is self.focus else self._with(self.focus, talk).guessed()

    def without_command(self) -> Agenda:
        return Agenda.of(self.focus.without_command())

    def restated(self, latest: Context) -> Agenda:
        """The settled steps, with the same objects, on a later frame."""
        return self._again(latest, answered_only=False)

    def _with(self, before: Conversation, after: Conversation) -> Agenda:
        """Later steps are begun anew if this one now ends otherwise."""
        if not self.parses:
            return Agenda.of(after)
        place = self.talks.index(before)
        ends = [[one.belief.members for one in talk.inquiries] for talk in (before, after)]
        is_same = before.is_settled and after.is_settled and ends[0] == ends[1] and before.goals == after.goals
        return replace(self, talks=(*self.talks[:place], after, *self.talks[place + 1 :] * is_same))._extended()

    def _extended(self) -> Agenda:
        agenda = (
            replace(self, branch=self.parses)
            if self.program.condition is None
            else self._judged(self.program.condition)
        )
        count = len(agenda.branch[0].program.steps) if agenda.branch else 0
        while len(agenda.steps) < count and (not agenda.steps or agenda.steps[-1].is_settled):
            agenda = agenda._including(agenda._next_step())
        return agenda

    def _including(self, talk: Conversation) -> Agenda:
        things = tuple(dict.fromkeys([*self.context.objects, *talk.context_of_places.objects]))
        return replace(self, context=self.context.about(things), talks=(*self.talks, talk))

    def _judged(self, condition: Condition) -> Agenda:
        """With the branch that the scene calls for; with none while that is in doubt."""
        subject, claim = condition.subject, condition.claim
        if subject.quantifier is Quantifier.ANY:
            subject, claim = replace(subject, constraints=subject.constraints + claim), ()
        asked = replace(self.parses[0], program=Program(subject, claim=claim))
        agenda = replace(self if self.talks else self._including(Conversation.begun(self.context, [asked])), branch=())
        talk = agenda.talks[0]
        if talk.interruption or talk.target.status not in (Status.FOUND, Status.NOT_FOUND):
            return agenda
        truth = float(talk.target.status is Status.FOUND)
        if truth and claim:
            truth = float(
                np.min(Answerer(talk.context).truth(Phrase(claim, Quantifier.ALL))[list(talk.target.belief.members)])
            )
        is_sure, is_met = min(truth, 1 - truth) * self.context.wrong_pick_cost <= 1, (truth > 0.5) != condition.negated
        otherwise = [replace(one, program=one.program.otherwise) for one in self.parses[:1] if one.program.otherwise]
        if is_sure and (is_met or otherwise):
            return replace(agenda, branch=self.parses if is_met else tuple(otherwise))
        remark = messages.condition_judged(condition, truth > 0.5 if is_sure else None)
        return replace(agenda, talks=(replace(talk, interruption=Interruption.UNMET, remark=remark),))

    def _next_step(self) -> Conversation:
        place, verbs = len(self.steps), [step.verb for step in self.branch[0].program.steps]
        found = {
            referent: inquiry.known
            for talk in self.talks
            for phrase, inquiry in zip(
                (talk.program.target or Phrase(), *landmarks_of(talk.program.goals)), talk.inquiries, strict=False
            )
            if (referent := phrase.referent) is not None and inquiry.status is Status.FOUND
        }
        parses = [
            replace(parse, program=rewritten(parse.program.steps[place], lambda node: _recalled(node, found)))
            for parse in self.branch
            if [step.verb for step in parse.program.steps] == verbs
        ]
        return Conversation.begun(self._scene_for(parses[0].program), parses)

    def _scene_for(self, step: Program) -> Context:
        """As the steps so far leave it. What they took is gone, and "a mug" is not one that they have dealt with."""
        wants_another = step.target is not None and step.target.quantifier is Quantifier.ANY
        gone = {
            talk.context.objects[index].id
            for talk in self.steps
            for index in talk.target.belief.members
            if talk.program.verb is Verb.PICK or (talk.program.verb is Verb.PLACE and wants_another)
        }
        nodes = (node for whole in (step.target, *step.goals) for node in walk(whole))
        gone -= {id_ for node in nodes if isinstance(node, Known) for id_ in node.ids}
        moved = tuple(move for talk in self.steps for move in relocations(talk))
        things = tuple(thing for thing in self.context.objects if thing.id not in gone)
        return self.context.imagined(things, moved) if self.talks else self.context

    def _again(self, latest: Context, *, answered_only: bool) -> Agenda:
        def said(inquiry: Inquiry) -> Phrase:
            is_kept = inquiry.status is Status.FOUND and (inquiry.answers or not answered_only)
            return replace(inquiry.known, referent=inquiry.said.referent) if is_kept else inquiry.said

        if answered_only and (
            self.program.condition or not any(one.answers for talk in self.steps for one in talk.inquiries)
        ):
            return Agenda.begun(latest, [replace(one, program=replace(one.program, cue=None)) for one in self.parses])
        steps = list(self.branch[0].program.steps)
        for place, talk in enumerate(self.steps):
            if not answered_only or any(one.answers for one in talk.inquiries):
                goals = with_landmarks(talk.goals, list(map(said, talk.landmarks))) if talk.landmarks else talk.goals
                steps[place] = replace(talk.program.with_goals(goals), target=said(talk.target))
        main = len(self.branch[0].program.before)
        program = replace(steps[main], before=tuple(steps[:main]), after=tuple(steps[main + 1 :]))
        return Agenda.begun(latest, [replace(self.parses[0], program=program)])

    def _speaking_of(self, talk: Conversation, parses: Sequence[Parse]) -> list[Parse]:
        """An "it" that the sentence does not explain is what was last found."""
        if talk.target.status is not Status.FOUND or talk.interruption:
            return list(parses)

        def recalled(node: Any) -> Any:
            is_it = isinstance(node, Phrase) and not node.constraints and node.quantifier is not Quantifier.ANY
            return talk.target.known if is_it else node

        return [
            replace(one, program=rewritten(one.program, recalled)) if one.program.refers_back else one for one in parses
        ]


def _recalled(node: Any, found: dict[int, Phrase]) -> Any:
    is_known = isinstance(node, Phrase) and node.referent in found
    return replace(found[node.referent], referent=node.referent) if is_known else node
