"""Answers to questions about the scene, from the same programs that find objects."""

from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Floats
from whichone.dialogue.context import Context
from whichone.language import messages
from whichone.language.program import Asked, Person, Phrase, Quantifier, Scale, Toward
from whichone.language.wording import listed, say_constraint
from whichone.perception import SceneObject
from whichone.reasoning.belief import Belief, Status
from whichone.reasoning.choice import count_distribution
from whichone.reasoning.tree import unparsed_in


@dataclass(frozen=True)
class Answer:
    """Made by `Scene.ask`."""

    text: str
    """What to tell the person."""
    value: int | bool | str | None
    """A count, yes or no, a colour, a name or a place; None unless the status is `found`."""
    objects: tuple[SceneObject, ...]
    """The objects that the answer is about."""
    probability: float
    status: Status
    """Other than `found` where the question could not be answered, because its subject was not."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Answerer:
    context: Context

    def answer(self, belief: Belief) -> Answer:
        """`belief` is what the reasoner made of the question. A plain description is taken to ask where."""
        program = belief.parse.program if belief.parse else None
        if program is None or program.target is None:
            return self._unanswered(belief)
        target = program.target
        if unparsed := unparsed_in(Phrase(target.constraints + program.claim)):
            return self._said(messages.not_understood(unparsed), None, (), 0.0, Status.NOT_UNDERSTOOD)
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
        if (
            program.asked is Asked.COLOUR
            and len({tuple(self.context.appearance.colours(index)[:1]) for index in subjects}) == 1
        ):
            return self._about(program.asked, subjects[:1], belief)
        return self._unanswered(belief)

    def truth(self, phrase: Phrase) -> Floats:
        """Of each object, with no presumption that anything fits."""
        if not len(self.context.layout):
            return np.zeros(0)
        readings = self.context.reasoner.readings(phrase, self.context.layout, self.context.evidence)
        return np.sum([prior * reading.match(phrase).fit.truth for reading, prior in readings], axis=0)

    def _count(self, phrase: Phrase) -> Answer:
        truth = self.truth(phrase)
        objects = _likely(truth)
        probability = count_distribution(truth, len(objects))[-1]
        return self._said(messages.counted(phrase, len(objects)), len(objects), objects, float(probability))

    def _exists(self, phrase: Phrase, at_least: int) -> Answer:
        truth = self.truth(phrase)
        objects = _likely(truth)
        too_few = float(count_distribution(truth, min(at_least - 1, len(truth))).sum())
        enough = len(objects) >= at_least
        text = messages.counted(phrase, len(objects), enough=enough)
        return self._said(text, enough, objects, 1 - too_few if enough else too_few)

    def _holds(self, claim: Phrase, subjects: tuple[int, ...], belief: Belief) -> Answer:
        """Doubt about which object is meant does not matter if the answer is the same for each."""
        truth = self.truth(claim)[list(subjects)]
        sure = belief.status is Status.FOUND
        if not sure and len(set(truth >= 0.5)) != 1:
            return self._unanswered(belief)
        holds = bool((truth >= 0.5).all())
        probability = float(truth.prod() if sure else truth.mean())
        return self._said(messages.yes_or_no(holds), holds, subjects, probability if holds else 1 - probability)

    def _about(self, asked: Asked | None, objects: tuple[int, ...], belief: Belief) -> Answer:
        appearance = self.context.appearance
        if asked is Asked.COLOUR:
            values = [next(iter(appearance.colours(index)), messages.NO_COLOUR) for index in objects]
        elif asked is Asked.WHAT:
            values = [next(iter(appearance.names(index)), messages.NO_NAME) for index in objects]
        else:
            values = self._places(objects)
        if asked is not Asked.WHAT:
            values = list(dict.fromkeys(values))
        text = messages.stated(asked, values, len(objects))
        return self._said(text, listed(values), objects, float(belief.fits[list(objects)].min()))

    def _places(self, objects: tuple[int, ...]) -> list[str]:
        describer = self.context.describer(Person.SPEAKER)
        places = (describer.whereabouts(index) or self._region(index) for index in objects)
        return [say_constraint(place, voice=Person.ROBOT) for place in places]

    def _region(self, index: int) -> Toward:
        layout, perspective = self.context.layout, self.context.layout.speaker
        offset = (layout.shapes.centre[index] - layout.middle) / layout.half_extent
        axes = ((perspective.forward, Scale.BACK, Scale.FRONT), (perspective.rightward, Scale.RIGHT, Scale.LEFT))
        scales = tuple(plus if offset @ axis > 0 else minus for axis, plus, minus in axes if abs(offset @ axis) > 0.4)
        return Toward(scales or (Scale.MIDDLE,), None if perspective is layout.robot or not scales else Person.SPEAKER)

    def _unanswered(self, belief: Belief) -> Answer:
        target = belief.parse.program.target if belief.parse else None
        if belief.status is Status.NOT_UNDERSTOOD or target is None:
            return self._said(messages.not_understood(belief.unparsed), None, (), 0.0, Status.NOT_UNDERSTOOD)
        if belief.status is Status.NOT_FOUND:
            text = str(belief.mismatch or messages.not_seen(target))
            return self._said(text, None, (), belief.absent, Status.NOT_FOUND)
        text = messages.unsure_which(target)
        return self._said(text, None, _likely(belief.fits), belief.confidence, Status.AMBIGUOUS)

    def _said(
        self, text: str, value: int | str | None, about: tuple[int, ...], chance: float, status: Status = Status.FOUND
    ) -> Answer:
        objects = tuple(self.context.objects[index] for index in about)
        return Answer(messages.joined(text), value, objects, chance, status)


def _likely(truth: Floats) -> tuple[int, ...]:
    return tuple(np.flatnonzero(truth >= 0.5).tolist())


def _rivals(belief: Belief) -> tuple[int, ...]:
    """The objects between which an ambiguous belief wavers."""
    if belief.status is not Status.AMBIGUOUS:
        return ()
    return tuple(index for index in belief.ranking if belief.probabilities[index] >= belief.probabilities.max() / 4)
