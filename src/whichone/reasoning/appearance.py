"""Asks for evidence about appearance, on as few objects as possible."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import expit, logit

from whichone.base.arrays import Bools, Floats
from whichone.language.concepts import Concept, Evidence
from whichone.language.program import AnyOf, Constraint, Is, Not
from whichone.reasoning.layout import Layout

_WORTH_A_LOOK = 0.02
"""An object is looked at if it could still reach this share of the best one's probability."""
_UNSEEN = 0.1
_LEAST = 1e-6


def is_visual(constraint: Constraint) -> bool:
    match constraint:
        case Not(inner):
            return is_visual(inner)
        case AnyOf(options):
            return all(map(is_visual, options))
    return isinstance(constraint, Is)


def _concepts(constraint: Constraint) -> Iterator[Concept]:
    match constraint:
        case Is(concept):
            yield concept
        case Not(inner):
            yield from _concepts(inner)
        case AnyOf(options):
            for option in options:
                yield from _concepts(option)


def _combined(constraint: Constraint, probability: Callable[[Concept], Floats]) -> Floats:
    match constraint:
        case Is(concept):
            return probability(concept)
        case Not(inner):
            return 1 - _combined(inner, probability)
        case AnyOf(options):
            return 1 - np.prod([1 - _combined(option, probability) for option in options], axis=0)
    raise TypeError(f"{constraint} is not about appearance")


class AppearanceCache:
    """Remembers what the evidence said during one sentence, for all of its readings."""

    def __init__(self, evidence: Evidence, layout: Layout) -> None:
        self.evidence = evidence
        self._calibration, self._count = layout.calibration, len(layout)
        self._known: dict[Concept, Floats] = {}

    def is_cheap(self, constraint: Constraint) -> bool:
        return all(map(self.evidence.is_cheap, _concepts(constraint)))

    def truth(self, constraint: Constraint, among: Bools | None = None) -> Floats:
        """Of a visual constraint; objects outside `among` get a guess unless they were already judged."""
        wanted = np.ones(self._count, bool) if among is None else among
        return _combined(constraint, lambda concept: np.nan_to_num(self._probability(concept, wanted), nan=_UNSEEN))

    def judged(self, constraint: Constraint) -> Floats:
        """As `truth`, of the objects that were judged already; NaN for the others."""
        return _combined(constraint, lambda concept: self._probability(concept, np.zeros(self._count, bool)))

    def narrowed(self, constraints: list[Constraint], bound: Floats) -> list[Floats]:
        """Truth of each constraint, looking only at objects that their `bound` from cheaper ones leaves a chance."""
        among = bound >= _WORTH_A_LOOK * bound.max()
        while True:
            truths = [self.truth(constraint, among) for constraint in constraints]
            best = (bound * np.prod(truths, axis=0))[among].max()
            # If the favourites disappoint, the cheap evidence may have been wrong about one of the rest.
            hopeful = ~among & (bound >= _WORTH_A_LOOK * best)
            if not hopeful.any():
                return truths
            among = among | (hopeful & (bound >= _WORTH_A_LOOK * bound[hopeful].max()))

    def _probability(self, concept: Concept, among: Bools) -> Floats:
        known = self._known.setdefault(concept, np.full(self._count, np.nan))
        if (missing := among & np.isnan(known)).any():
            judged = logit(np.clip(self.evidence.probability(concept, missing)[missing], _LEAST, 1 - _LEAST))
            # The evidence's doubts are largely shared by all objects of a scene (the light, an odd word). Taken as
            # independent, they would let many faint matches add up to a false one.
            trust = self._calibration["trust"]
            known[missing] = expit(trust["bias"] + trust["logit"] * judged)
        return known
