"""Answers to questions about the scene, from the same programs that find objects."""

from dataclasses import dataclass

import numpy as np

from whichone.arrays import Floats
from whichone.concepts import Evidence
from whichone.language.program import Asked, Person, Phrase, Quantifier, Scale, Toward
from whichone.reasoning.belief import Belief, Status
from whichone.reasoning.choice import count_distribution
from whichone.reasoning.describing import Describer, WordsFor
from whichone.reasoning.layout import Layout
from whichone.reasoning.reasoner import Reasoner
from whichone.reasoning.tree import unparsed_in
from whichone.reasoning.wording import listed, quoted, say, say_constraint, say_mismatch, say_number_of, with_article


@dataclass(frozen=True)
class Answer:
    text: str
    value: int | bool | str | None
    """A count, yes or no, a colour, a name or a place; None unless the status is `found`."""
    objects: tuple[int, ...]
    """The objects that the answer is about."""
    probability: float
    status: Status = Status.FOUND
    """Other than `found` where the question could not be answered, because its subject was not."""


@dataclass(frozen=True, eq=False)
class Answerer:
    reasoner: Reasoner
    layout: Layout
    evidence: Evidence
    names: WordsFor
    colours: WordsFor

    def answer(self, belief: Belief) -> Answer:
        """`belief` is what the reasoner made of the question. A plain description is taken to ask where."""
        program = belief.parse.program if belief.parse else None
        if program is None or program.target is None:
            return _unanswered(belief)
        target = program.target
        if unparsed := unparsed_in(Phrase(target.constraints + program.claim)):
            return _not_understood(unparsed)
        if program.asked is Asked.COUNT:
            return self._count(Phrase(target.constraints + program.claim, Quantifier.ALL))
        if program.asked is Asked.WHETHER and (not program.claim or target.quantifier is Quantifier.ANY):
            return self._exists(Phrase(target.constraints + program.claim, Quantifier.ALL), target.count or 1)
        if program.asked is Asked.WHAT and belief.status is Status.AMBIGUOUS and not target.count:
            # "What is on the book?" does not presume that there is only one.
            return self._about(program.asked, _likely(belief.fits) or belief.members, belief)
        subjects = belief.members if belief.status is Status.FOUND else _rivals(belief)
        if program.asked is Asked.WHETHER:
            return self._holds(Phrase(program.claim, Quantifier.ALL), subjects, belief)
        if belief.status is Status.FOUND:
            return self._about(program.asked, subjects, belief)
        if program.asked is Asked.COLOUR and len({tuple(self.colours(index)[:1]) for index in subjects}) == 1:
            return self._about(program.asked, subjects[:1], belief)
        return _unanswered(belief)

    def _truth(self, phrase: Phrase) -> Floats:
        """Of each object, with no presumption that anything fits."""
        if not len(self.layout):
            return np.zeros(0)
        readings = self.reasoner.readings(phrase, self.layout, self.evidence)
        return np.sum([prior * reading.match(phrase).fit.truth for reading, prior in readings], axis=0)

    def _count(self, phrase: Phrase) -> Answer:
        truth = self._truth(phrase)
        objects = _likely(truth)
        probability = count_distribution(truth, len(objects))[-1]
        return Answer(f"I see {say_number_of(phrase, len(objects))}.", len(objects), objects, float(probability))

    def _exists(self, phrase: Phrase, at_least: int) -> Answer:
        truth = self._truth(phrase)
        objects = _likely(truth)
        too_few = float(count_distribution(truth, min(at_least - 1, len(truth))).sum())
        enough = len(objects) >= at_least
        text = f"{'Yes' if enough else 'No'}, I see {say_number_of(phrase, len(objects))}."
        return Answer(text, enough, objects, 1 - too_few if enough else too_few)

    def _holds(self, claim: Phrase, subjects: tuple[int, ...], belief: Belief) -> Answer:
        """Doubt about which object is meant does not matter if the answer is the same for each."""
        truth = self._truth(claim)[list(subjects)]
        sure = belief.status is Status.FOUND
        if not sure and len(set(truth >= 0.5)) != 1:
            return _unanswered(belief)
        holds = bool((truth >= 0.5).all())
        probability = float(truth.prod() if sure else truth.mean())
        return Answer("Yes." if holds else "No.", holds, subjects, probability if holds else 1 - probability)

    def _about(self, asked: Asked | None, objects: tuple[int, ...], belief: Belief) -> Answer:
        if asked is Asked.COLOUR:
            values = words = [next(iter(self.colours(index)), "of no plain colour") for index in objects]
        elif asked is Asked.WHAT:
            values = [next(iter(self.names(index)), "thing that I cannot name") for index in objects]
            words = list(map(with_article, values))
        else:
            values = words = self._places(objects)
        if asked is not Asked.WHAT:
            values = words = list(dict.fromkeys(words))
        subject = "It is" if len(objects) == 1 else "There is" if asked is Asked.WHAT else "They are"
        return Answer(f"{subject} {listed(words)}.", listed(values), objects, float(belief.fits[list(objects)].min()))

    def _places(self, objects: tuple[int, ...]) -> list[str]:
        describer = Describer(self.reasoner, self.layout, self.evidence, names=self.names, attributes=self.colours)
        places = (describer.whereabouts(index) or self._region(index) for index in objects)
        return [say_constraint(place, voice=Person.ROBOT) for place in places]

    def _region(self, index: int) -> Toward:
        layout, seat = self.layout, self.layout.speaker
        offset = (layout.shapes.centre[index] - layout.middle) / layout.half_extent
        axes = ((seat.forward, Scale.BACK, Scale.FRONT), (seat.rightward, Scale.RIGHT, Scale.LEFT))
        scales = tuple(plus if offset @ axis > 0 else minus for axis, plus, minus in axes if abs(offset @ axis) > 0.4)
        return Toward(scales or (Scale.MIDDLE,), None if seat is layout.robot or not scales else Person.SPEAKER)


def _likely(truth: Floats) -> tuple[int, ...]:
    return tuple(np.flatnonzero(truth >= 0.5).tolist())


def _rivals(belief: Belief) -> tuple[int, ...]:
    """The objects between which an ambiguous belief wavers."""
    if belief.status is not Status.AMBIGUOUS:
        return ()
    return tuple(index for index in belief.ranking if belief.probabilities[index] >= belief.probabilities.max() / 4)


def _unanswered(belief: Belief) -> Answer:
    target = belief.parse.program.target if belief.parse else None
    if belief.status is Status.NOT_UNDERSTOOD or target is None:
        return _not_understood(belief.unparsed)
    if belief.status is Status.NOT_FOUND:
        text = say_mismatch(belief.mismatch) if belief.mismatch else f"I do not see {say(target, voice=Person.ROBOT)}."
        return Answer(text, None, (), belief.absent, Status.NOT_FOUND)
    text = f"I am not sure which is {say(target, voice=Person.ROBOT)}."
    return Answer(text, None, _likely(belief.fits), belief.confidence, Status.AMBIGUOUS)


def _not_understood(words: tuple[str, ...]) -> Answer:
    what = quoted(words) or "the question"
    return Answer(f"I did not understand {what}.", None, (), 0.0, Status.NOT_UNDERSTOOD)
