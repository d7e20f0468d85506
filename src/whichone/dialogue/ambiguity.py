"""What is still open about one object, as the makers of questions need it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.dialogue.context import Context
from whichone.dialogue.question import Group
from whichone.language.program import Constraint, Person, Phrase, Ranked, Scale, Toward, names_in
from whichone.reasoning.describing import Describer

_CONTENDING = 0.04
"""Of the likeliest object's probability."""
_MOST_CONTENDERS = 12
_REALLY_FITS = 0.35
"""Of the evidence for a name, which is more wary than the reasoner."""


@dataclass(frozen=True, eq=False)
class Ambiguity:
    context: Context
    probabilities: Floats
    said: Phrase
    """The first description."""
    groups: tuple[Group, ...]
    """All that fit it, and then those that also fit the answers so far."""
    nameless: bool = False
    """The person used a novel noun, and so may have no other."""

    @cached_property
    def contenders(self) -> list[int]:
        """Likeliest first."""
        order = np.argsort(-self.probabilities, kind="stable")[:_MOST_CONTENDERS]
        return [int(index) for index in order if self.probabilities[index] >= _CONTENDING * self.probabilities.max()]

    @cached_property
    def contending(self) -> Bools:
        return np.isin(range(len(self.probabilities)), self.contenders)

    @cached_property
    def bears_the_name(self) -> Bools:
        """The objects that the robot itself would call what the person did, among those in question."""
        in_question = self.contending | np.any([group.weights > 0.5 for group in self.groups], axis=0)
        evidence = self.context.recognition.lenient
        fits = [evidence.probability(name.concept, in_question) for name in names_in(self.said) if not self.nameless]
        return np.prod([in_question, *fits], axis=0) > _REALLY_FITS

    @property
    def is_in_doubt(self) -> bool:
        """Whether the question is not which of several is meant, but whether one is seen at all."""
        return int((self.bears_the_name & self.contending).sum()) < 2

    def has_said(self, *scales: Scale) -> bool:
        """Whether the sentence has placed the object along one of these scales."""
        return any(isinstance(one, Toward | Ranked) and set(one.scales) & set(scales) for one in self.said.constraints)

    @cached_property
    def describer(self) -> Describer:
        """It calls the objects in question what the person called them, where that is true."""
        nouns = [name.concept.words for name in names_in(self.said)] if self.groups and not self.nameless else []

        def names(index: int) -> Sequence[str]:
            return nouns if nouns and self.bears_the_name[index] else self.context.appearance.names(index)

        return self.context.describer(Person.ROBOT, names)


def just(*constraints: Constraint) -> Phrase:
    return Phrase(constraints)
