"""What is still open about one object, as the makers of questions need it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whichone.arrays import Bools, Floats
from whichone.concepts import Aspect
from whichone.dialogue.question import Group
from whichone.dialogue.surroundings import Surroundings
from whichone.language.program import Constraint, Is, Phrase

_CONTENDING = 0.04
"""Of the likeliest object's probability."""
_MOST_CONTENDERS = 12


@dataclass(frozen=True, eq=False)
class Doubt:
    scene: Surroundings
    probabilities: Floats
    said: Phrase
    """The first description."""
    groups: tuple[Group, ...]
    """All that fit it, and then those that also fit the answers so far."""

    @cached_property
    def contenders(self) -> list[int]:
        """Likeliest first."""
        order = np.argsort(-self.probabilities, kind="stable")[:_MOST_CONTENDERS]
        return [int(index) for index in order if self.probabilities[index] >= _CONTENDING * self.probabilities.max()]

    @cached_property
    def contending(self) -> Bools:
        return np.isin(range(len(self.probabilities)), self.contenders)


def names_in(phrase: Phrase | None) -> tuple[Is, ...]:
    constraints = phrase.constraints if phrase else ()
    return tuple(one for one in constraints if isinstance(one, Is) and one.concept.aspect is Aspect.NAME)


def just(*constraints: Constraint) -> Phrase:
    return Phrase(constraints)


def listed(options: Sequence[str]) -> str:
    """ "red, green or blue"."""
    return " or ".join(filter(None, (", ".join(options[:-1]), options[-1])))
