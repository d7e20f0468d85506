"""A question, and what each answer to it would mean."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import auto

import numpy as np
from scipy.special import entr

from whichone.base.arrays import Floats
from whichone.base.enums import StrEnum
from whichone.language.program import Constraint, Phrase, Ranked
from whichone.perception import SceneObject

MOST_OPTIONS = 4
SLIP = 0.03
"""How often a plain answer is mistaken or misheard."""
_SLIP_OF_EACH_COUNTED = 0.02
_OPTION_IF_ABSENT = 0.1
"""How often someone picks an option, though the object they mean was not seen at all."""


class Topic(StrEnum):
    """What a question asks about."""

    COLOUR = auto()
    KIND = auto()
    LOCATION = auto()
    SIZE = auto()
    RELATION = auto()
    CONFIRM = auto()
    """ "This one?", in words and perhaps by pointing."""
    DESCRIBE = auto()


@dataclass(frozen=True, eq=False)
class Group:
    """Objects that speaker and robot can both tell are under discussion: "the left one" is the left one of these."""

    weights: Floats
    """For each object, the probability that the speaker counts it in."""
    narrowing: tuple[Constraint, ...] = ()
    """What answers have added to the first description, such as "red"."""


@dataclass(frozen=True, eq=False)
class Question:
    """What to ask the person. Give their reply to `Result.answer`."""

    text: str
    topic: Topic
    options: tuple[str, ...] = ()
    """Answers to offer; any other words will do too."""
    object: SceneObject | None = None
    """What "this one" is: show it or point at it."""
    objects: tuple[SceneObject, ...] = field(default=(), repr=False)
    """Those that the question chooses between, likeliest first."""
    meanings: tuple[Phrase, ...] = field(default=(), repr=False)
    """Of each option; for a yes or no, the one description that is in question."""
    group: Group | None = field(default=None, repr=False)
    """Within which the options count."""
    truths: Floats = field(default_factory=lambda: np.zeros((0, 0)), repr=False)
    """(objects, meanings): the probability that a careful speaker who means that object gives that answer."""

    def __str__(self) -> str:
        return self.text

    @property
    def key(self) -> Hashable:
        """Equal for two wordings of one question."""
        if self.object is not None:
            return self.topic, self.object.id
        if self.topic in (Topic.LOCATION, Topic.SIZE):
            return self.meanings[0], self.group and self.group.narrowing
        return self.topic

    def likelihoods(self) -> Floats:
        """(objects + 1, meanings + 1): the last row is for an object not in view, the last column for "none"."""
        count = len(self.meanings)
        truths = np.vstack([self.truths, np.full(count, _OPTION_IF_ABSENT / count)])
        truths /= np.maximum(truths.sum(axis=1, keepdims=True), 1)
        slips = np.array([slip_of(meaning) for meaning in self.meanings])
        given = truths * (1 - slips) + slips / max(count, 2)
        none = np.maximum(1 - truths.sum(axis=1, keepdims=True), SLIP / 2)
        answers = np.hstack([given, none])
        return answers / answers.sum(axis=1, keepdims=True)


def slip_of(answer: Phrase) -> float:
    """People miscount, the more the further they count."""
    counted = max((one.place - 1 for one in answer.constraints if isinstance(one, Ranked)), default=0)
    return min(SLIP + _SLIP_OF_EACH_COUNTED * counted, 0.3)


def information_gain(prior: Floats, likelihoods: Floats) -> float:
    """In bits: the mutual information of the object meant (rows) and the answer (columns)."""
    return float(entr(prior @ likelihoods).sum() - prior @ entr(likelihoods).sum(axis=1)) / np.log(2)
