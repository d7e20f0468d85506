"""What is still open about one object, as the makers of questions need it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.dialogue.context import Context
from whichone.dialogue.question import Group
from whichone.language.concepts import Aspect
from whichone.language.program import Constraint, Is, Person, Phrase
from whichone.reasoning.describing import Describer

_CONTENDING = 0.04
"""Of the likeliest object's probability."""
_MOST_CONTENDERS = 12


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
    def describer(self) -> Describer:
        """It calls the objects in question what the person called them."""
        nouns = [name.concept.words for name in names_in(self.said)] if self.groups and not self.nameless else []

        def names(index: int) -> Sequence[str]:
            return nouns if nouns and self.groups[0].weights[index] > 0.5 else self.context.appearance.names(index)

        return self.context.describer(Person.ROBOT, names)


def names_in(phrase: Phrase | None) -> tuple[Is, ...]:
    constraints = phrase.constraints if phrase else ()
    return tuple(one for one in constraints if isinstance(one, Is) and one.concept.aspect is Aspect.NAME)


def just(*constraints: Constraint) -> Phrase:
    return Phrase(constraints)
