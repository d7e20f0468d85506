"""Why the reasoner chose as it did: the trace, and the part of a description that nothing fits."""

from collections.abc import Iterator

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.program import Constraint, Is, Phrase, is_group, is_name
from whichone.language.trees import phrases_below
from whichone.language.wording import say, say_constraint
from whichone.reasoning.appearance import is_visual
from whichone.reasoning.belief import Mismatch, Step
from whichone.reasoning.choice import Fit
from whichone.reasoning.reading import Reading


def trace(phrase: Phrase, reading: Reading) -> Iterator[Step]:
    """Each constraint's scores, after the steps of its landmarks."""
    return _steps(phrase, reading, 0, set())


def _steps(phrase: Phrase, reading: Reading, depth: int, shown: set[Phrase]) -> Iterator[Step]:
    match = reading.match(phrase)
    for constraint, fit in match.parts.items():
        for landmark in phrases_below(constraint):
            if landmark not in shown:
                shown.add(landmark)
                yield from _steps(landmark, reading, depth + 1, shown)
                if len(landmark.constraints) > 1 or is_group(landmark):
                    yield _step(say(landmark), reading.presence(landmark), depth + 1)
        label = constraint.concept.words if isinstance(constraint, Is) else say_constraint(constraint)
        scores = reading.looks.judged(constraint) if is_visual(constraint) else _scores(fit, match.likelihood)
        yield _step(label, scores, depth)


def mismatch(phrase: Phrase, reading: Reading) -> Mismatch | None:
    """The first constraint, from the noun outwards, that leaves no object."""
    each = Phrase(phrase.constraints)
    if phrase.count and 0 < len(fitting := np.flatnonzero(reading.match(each).fit.truth > 0.5)) < phrase.count:
        return Mismatch(each, tuple(fitting.tolist()), None)
    met: list[Constraint] = []
    remaining = reading.layout.prior(phrase)
    parts = sorted(reading.match(phrase).parts.items(), key=lambda part: _generality(part[0]))
    for number, (constraint, fit) in enumerate(parts, start=1):
        narrowed = remaining * (reading.looks.truth(constraint) if is_visual(constraint) else fit.truth)
        if narrowed.max() < 0.3 or number == len(parts):
            for landmark in phrases_below(constraint):
                if reading.presence(landmark).sum() < 0.5 and (missing := mismatch(landmark, reading)):
                    return missing
            objects = np.flatnonzero(remaining >= np.minimum(0.5, remaining.max())).tolist() if met else []
            return Mismatch(Phrase(tuple(met)), tuple(objects), constraint)
        met.append(constraint)
        remaining = narrowed
    return None


def _generality(constraint: Constraint) -> int:
    if is_name(constraint):
        return 0
    return 1 if is_visual(constraint) else 2


def _scores(fit: Fit, likelihood: Floats) -> Floats:
    """Truth, dimmed for objects that are poorer examples than the likeliest one."""
    return fit.truth * np.exp(np.minimum(fit.preference - fit.preference[likelihood.argmax()], 0))


def _step(label: str, scores: Floats, depth: int) -> Step:
    return Step(label, tuple(None if np.isnan(score) else score for score in scores.tolist()), depth)
