"""What evaluating a phrase gives, and what the evaluation of one constraint may ask about other phrases."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.program import Constraint, Person, Phrase
from whichone.perception.shapes import Shapes
from whichone.reasoning.appearance import AppearanceCache
from whichone.reasoning.choice import Fit, meant, none_fits
from whichone.reasoning.groups import Groups
from whichone.reasoning.layout import Layout, Perspective
from whichone.reasoning.relation_model import RelationModel

MISSING_LANDMARK = 0.15
"""How likely a landmark that is not there is named, against one that is."""
_EACH_FURTHER_PART, _FAR_MISS = 0.7, 0.1
Parts = dict[Constraint, Fit]


@dataclass(frozen=True, eq=False)
class Match:
    """How a phrase suits each object."""

    fit: Fit
    likelihood: Floats
    """Of the phrase, were each object the one meant."""
    nothing: float
    """The probability that no object fits."""
    parts: Parts

    @classmethod
    def of(cls, fit: Fit, parts: Parts | None = None) -> Match:
        return cls(fit, meant(fit), none_fits(fit), parts or {})

    @cached_property
    def near_miss(self) -> float:
        """People who describe what is not there mostly get one part wrong; how well the other parts then fit.

        So an object that meets every part passably is believed, and one that meets all but one is not.
        """
        if len(self.parts) < 2:
            return 1.0
        truths = np.log([fit.truth + 1e-12 for fit in self.parts.values()])
        rest = np.exp(truths.sum(axis=0) - truths).max(axis=1)
        return max(float(rest.mean()), _FAR_MISS) * _EACH_FURTHER_PART ** min(len(rest) - 1, 3)

    def absent(self, absence: float) -> float:
        """The likelihood of the phrase with no object meant, where `absence` is how readily such things are said."""
        return absence * self.near_miss * self.nothing

    def posterior(self, absence: float = MISSING_LANDMARK) -> Floats:
        return self.likelihood / (self.likelihood.sum() + self.absent(absence) + 1e-300)

    def fits(self, absence: float) -> Floats:
        """For each object, that the phrase is true of it, given that it was said."""
        return self.fit.truth / (1 - self.nothing + self.absent(absence) + 1e-12)


@dataclass(frozen=True, eq=False)
class Landmarks:
    """What a landmark phrase may stand for: single objects or groups, each with the probability that it does."""

    shapes: Shapes
    members: Floats
    """(landmarks, objects)."""
    presence: Floats

    @property
    def for_each_object(self) -> Floats:
        """(objects, landmarks): `presence`, but nothing is its own landmark."""
        return self.presence * (1 - self.members.T)


class Evaluator(Protocol):
    """A `Reading`, as its constraints see it. Phrases and constraints are evaluated by mutual recursion."""

    layout: Layout
    looks: AppearanceCache
    relations: RelationModel

    def perspective(self, viewpoint: Person | None) -> Perspective: ...
    def match(self, phrase: Phrase) -> Match: ...
    def presence(self, phrase: Phrase) -> Floats: ...
    def landmarks(self, phrase: Phrase) -> Landmarks: ...
    def groups(self, phrase: Phrase) -> Groups: ...
