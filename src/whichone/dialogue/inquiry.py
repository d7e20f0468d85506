"""The search for one object: a belief, the question that it calls for, and what each kind of answer does to it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whichone.base.arrays import Floats
from whichone.dialogue.ambiguity import Ambiguity, just
from whichone.dialogue.asking import best_question
from whichone.dialogue.context import Context
from whichone.dialogue.novel_nouns import first_question
from whichone.dialogue.question import SLIP, Group, Question, Topic, slip_of
from whichone.language import messages
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Is, Phrase, Quantifier, names_in
from whichone.language.wording import known
from whichone.reasoning import Belief, Status
from whichone.reasoning.appearance import is_visual

_SECOND_QUESTION = 0.5
"""What it costs against the first: the person is already listening, and has not yet lost patience."""
_OVERLOOKED, _UNSEEN = 0.03, 0.06
"""Once the person speaks again: that the object is one which seemed not to fit, or is not in view at all."""
_SAME_KIND = 0.25
"""After a correction: that the object is any other of the same kind."""
_DESCRIBED_IF_ABSENT = 0.05
_MISREAD = 0.7
_SURE = 0.995
_SPENT_WARINESS = 4.0


@dataclass(frozen=True, eq=False)
class Inquiry:
    """Answers may be mistaken, so none of them rules an object out: each only shifts the belief."""

    context: Context
    belief: Belief
    said: Phrase
    """The first description."""
    groups: tuple[Group, ...]
    novel_noun: str | None = None
    """A word of the description that the robot has never heard."""
    asked: frozenset[object] = frozenset()
    answers: int = 0
    prior: Belief | None = None
    """Takes the place of `belief` when the first answer comes."""
    listening: bool = False
    """Between two parts of one reply, when no question is open."""

    @classmethod
    def begun(
        cls, context: Context, belief: Belief, *, wider: Belief | None = None, novel_noun: str | None = None
    ) -> Inquiry:
        """`wider` is the same description read leniently, which is what the answers start from."""
        said, wider = (belief.parse and belief.parse.program.target) or Phrase(), wider or belief
        groups = () if novel_noun else (Group(_fitting_too(wider)),)
        return cls(context, belief, said, groups, novel_noun, prior=_open_minded(wider))

    @property
    def status(self) -> Status:
        unconfirmed = self.novel_noun and not self.answers and self.belief.status is Status.FOUND
        return Status.AMBIGUOUS if unconfirmed else self.belief.status

    @cached_property
    def question(self) -> Question | None:
        if self.listening or self.status is not Status.AMBIGUOUS:
            return None
        if self.novel_noun and not self.asked:
            return first_question(self.ambiguity, self.novel_noun)
        return best_question(self.ambiguity, self.asked)

    @cached_property
    def ambiguity(self) -> Ambiguity:
        probabilities = (self.prior or self.belief).probabilities
        return Ambiguity(self.context, probabilities, self.said, self.groups, nameless=self.novel_noun is not None)

    @property
    def known(self) -> Phrase:
        """Stands for the objects that are found, in any frame."""
        return known(self.said, [self.context.objects[index].id for index in self.belief.members])

    @property
    def pointed_out(self) -> tuple[int, ...]:
        """What "yes", "no" and "the other one" are about: the robot's pick, or the object of "this one?"."""
        if self.status is Status.FOUND:
            return self.belief.members
        thing = self.question and self.question.object
        return (self.context.objects.index(thing),) if thing else ()

    def chosen(self, option: int) -> Inquiry:
        """The person took one of the question's options; the one past the last is "none of them"."""
        if (question := self.question) is None:
            return self
        column = question.likelihoods()[:, option]
        if option == len(question.meanings):
            return self._updated(np.minimum(column[:-1], self._not_contending), column[-1], messages.NONE_OF_THEM)
        meaning = question.meanings[option]
        return self._updated(column[:-1], column[-1], messages.reply_step(meaning))._narrowed(meaning)

    def described(self, phrase: Phrase, *, in_part: bool = False) -> Inquiry:
        """`in_part`: some words of the reply were not understood, and might even reverse the rest."""
        group = (self.question and self.question.group) or next(reversed(self.groups), None)
        among = group.weights if group else self.belief.probabilities**0.5
        fits = self.context.likelihood(phrase, among + 0.01 * among.max())
        slip = _MISREAD if in_part else slip_of(phrase) / max(len(self.ambiguity.contenders), 2)
        updated = self._updated(fits + slip, _DESCRIBED_IF_ABSENT, messages.reply_step(phrase))
        if self.question and self.question.group and all(map(is_visual, phrase.constraints)):
            # Asked to count, the person did not: perhaps they see no such group.
            updated = replace(updated, groups=tuple(replace(one, weights=one.weights / 2) for one in updated.groups))
        return updated._narrowed(phrase)

    def rejected(self, *, for_another: bool = False) -> Inquiry:
        """ "No", or with `for_another` "the other one", which also says that the right one is in view."""
        if not (wrong := self.pointed_out):
            return self._unmoved() if for_another else self.none_of_them()
        inquiry = self.reopened() if self.status is Status.FOUND else self
        likelihood: Floats = np.ones(len(self.context.objects))
        if for_another:
            likelihood = np.maximum(inquiry.groups[0].weights, 0.05) if inquiry.groups else likelihood
        # What the person has just refused to the robot's face must not win again by default.
        likelihood[list(wrong)] = SLIP / 10
        if self.question and not for_another:
            likelihood = self.question.likelihoods()[:-1, -1]
        shown = {(Topic.CONFIRM, self.context.objects[index].id) for index in wrong}
        updated = inquiry._updated(likelihood, 0.1 if for_another else 1.0, messages.NOT_THAT_ONE)
        return replace(updated, asked=updated.asked | shown | self._asked_now())

    def none_of_them(self) -> Inquiry:
        if self.question and len(self.question.meanings) > 1:
            return self.chosen(len(self.question.meanings))
        return self._updated(self._not_contending, 1.0, messages.NONE_OF_THEM)

    def accepted(self) -> Inquiry:
        """ "Yes"."""
        if self.status is Status.FOUND:
            return self
        return self.settled(self.pointed_out, messages.YES) if self.pointed_out else self._unmoved()

    def indifferent(self) -> Inquiry:
        """ "Either"."""
        return self.settled(self.belief.members, messages.EITHER) if self.status is Status.AMBIGUOUS else self

    def guessed(self) -> Inquiry:
        return replace(self, belief=replace(self.belief, must_choose=True))

    def unanswered(self) -> Inquiry:
        return self._unmoved() if self.question else self

    def settled(self, members: Sequence[int], step: str) -> Inquiry:
        """The person has seen these very objects and agreed, which outweighs whatever was believed."""
        chosen = np.isin(range(len(self.context.objects)), members)
        probabilities = _SURE * chosen / chosen.sum() + (1 - _SURE) * self.belief.probabilities
        several = len(members) > 1
        belief = replace(
            self.belief,
            probabilities=probabilities / probabilities.sum(),
            fits=_SURE * chosen,
            absent=0.0,
            misunderstood=0.0,
            mismatch=None,
            quantifier=Quantifier.ALL if several else Quantifier.THE,
            count=None,
        )
        belief = belief.updated(np.ones(len(chosen)), if_absent=0.0, step=step)
        return replace(self._unmoved(), belief=belief, prior=None, answers=self.answers + 1)

    def reopened(self) -> Inquiry:
        """For a correction: the first description may have been at fault, so all of its kind come back in."""
        names = names_in(self.said) if not self.novel_noun else ()
        if not names and self.status is Status.FOUND:
            nouns = self.context.appearance.names(self.belief.members[0])[:1]
            names = tuple(Is(Concept(Aspect.NAME, noun)) for noun in nouns)
        same_kind = self.context.likelihood(just(*names)) * self.context.layout.objectness
        present = self.belief.probabilities * (self.status is Status.FOUND)
        probabilities = (
            (1 - _SAME_KIND) * present
            + _SAME_KIND * same_kind / np.maximum(same_kind.sum(), 1)
            + _OVERLOOKED / len(same_kind)
        )
        probabilities = np.minimum(probabilities, 1 - _SAME_KIND)
        total = float(probabilities.sum()) + _UNSEEN
        belief = replace(self.belief, probabilities=probabilities / total, absent=_UNSEEN / total, misunderstood=0.0)
        return replace(self, belief=belief, prior=None, said=just(*names), groups=(Group(same_kind),), listening=True)

    def mid_turn(self) -> Inquiry:
        return replace(self, listening=True)

    @property
    def _not_contending(self) -> Floats:
        return np.where(self.ambiguity.contending, SLIP, 1)

    def _updated(self, likelihood: Floats, if_absent: float, step: str) -> Inquiry:
        belief = replace(self.prior or self.belief, parse=self.belief.parse, trace=self.belief.trace)
        belief = replace(
            belief.updated(likelihood, if_absent=if_absent, step=step),
            quantifier=Quantifier.THE,
            count=None,
            mismatch=None,
            must_choose=False,
            unparsed=(),
            wrong_pick_cost=self.context.wrong_pick_cost / (1 if self.answers else _SECOND_QUESTION),
        )
        return replace(self._unmoved(), belief=belief, prior=None, answers=self.answers + 1)

    def _unmoved(self) -> Inquiry:
        return replace(self, asked=self.asked | self._asked_now(), listening=False)

    def _asked_now(self) -> set[object]:
        return {self.question.key, self.question.text} if self.question else set()

    def _narrowed(self, answer: Phrase) -> Inquiry:
        """After "red", both sides can speak of the red ones; a place leaves no such group."""
        if not (looks := tuple(filter(is_visual, answer.constraints))):
            return self
        first = self.groups[0] if self.groups else Group(self.context.layout.objectness)
        weights = first.weights * self.context.likelihood(just(*looks), first.weights)
        narrowed = Group(np.minimum(weights / weights.max(initial=0.5), 1), looks)
        return replace(self, groups=(*self.groups[:1], narrowed))


def _open_minded(belief: Belief) -> Belief:
    kept, near_misses = 1 - _OVERLOOKED - _UNSEEN, (belief.probabilities + 1e-6) ** 0.3
    return replace(
        belief,
        probabilities=kept * belief.probabilities + _OVERLOOKED * near_misses / (near_misses.sum() or 1),
        absent=kept * belief.absent + _UNSEEN,
        misunderstood=kept * belief.misunderstood,
    )


def _fitting_too(belief: Belief) -> Floats:
    """For each object, the probability that the first description is true of it, even if another is meant."""
    too = np.clip((belief.fits - belief.probabilities) / (1 - belief.probabilities + 1e-6), 0, 1)
    # The belief is wary of reading a description as ambiguous; once it seems to be, that wariness is spent.
    return _SPENT_WARINESS * too / ((_SPENT_WARINESS - 1) * too + 1)
