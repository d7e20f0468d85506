"""What evaluating a phrase gives, and what the evaluation of one constraint may ask about other phrases."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.program import Constraint, Person, Phrase
from whichone.perception.shapes import Shapes
from whichone.reasoning.absence import absence_cues
from whichone.reasoning.appearance import AppearanceCache
from whichone.reasoning.choice import Fit, as_good_as_meant, meant, none_fits
from whichone.reasoning.groups import Groups
from whichone.reasoning.layout import Layout, Perspective
from whichone.reasoning.relation_model import RelationModel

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
    layout: Layout

    @classmethod
    def of(cls, layout: Layout, fit: Fit, parts: Parts | None = None) -> Match:
        return cls(fit, meant(fit, ambiguous_speech=layout.speech.ambiguous), none_fits(fit), parts or {}, layout)

    def absent(self, *, is_target: bool = False) -> float:
        """The likelihood of the phrase with no object meant. A landmark is less often missing than a target."""
        return self._unmeant * (1.0 if is_target else float(np.exp(self.layout.calibration["none"]["landmark"])))

    def posterior(self, *, is_target: bool = False) -> Floats:
        return self.likelihood / (self.likelihood.sum() + self.absent(is_target=is_target) + 1e-300)

    def fits(self, *, is_target: bool = False) -> Floats:
        """For each object, that the phrase is true of it, given that it was said."""
        return self.fit.truth / (1 - self.nothing + self.absent(is_target=is_target) + 1e-12)

    def would_do(self, *, is_target: bool = False) -> Floats:
        """For each object, that it is the one meant or fits as well as that one."""
        posterior = self.posterior(is_target=is_target)
        return as_good_as_meant(self.fit, posterior, ambiguous_speech=self.layout.speech.ambiguous)

    @cached_property
    def _unmeant(self) -> float:
        cues = absence_cues(self.parts, self.likelihood, self.layout)
        return float(np.exp(self.layout.calibration.logit("none", cues))) * self.nothing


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
