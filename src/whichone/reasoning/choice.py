"""Which object a description means, when it is uncertain which objects it is true of.

Each object fits independently. In each such world the speaker means one of those that fit, in proportion to
exp(preference), and seldom uses a description that leaves the listener in doubt. The sum over all 2^n worlds is a
one-dimensional integral, because share^m = w^m / (m - 1)! * integral of t^(m - 1) * exp(-t * total weight) dt.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Floats

_LEAST_PREFERENCE = -36.0
_DECISIVE_GAP = 12.0
_LOG_STEP = 0.6
_ALMOST_SURE = 1 - 1e-6


@dataclass(frozen=True, eq=False)
class Fit:
    """How a constraint suits each object, or each pair."""

    truth: Floats
    """Probability that it holds."""
    preference: Floats
    """Log weight among those of which it holds: how good an example each is."""

    @classmethod
    def plain(cls, truth: Floats) -> Fit:
        return cls(truth, np.zeros_like(truth))

    @classmethod
    def preferring(cls, preference: Floats) -> Fit:
        return cls(np.ones_like(preference), preference)

    def __and__(self, other: Fit) -> Fit:
        return Fit(self.truth * other.truth, self.preference + other.preference)

    def for_any(self, presence: Floats) -> Fit:
        """From pairs to objects: it holds with some landmark, each column being one with the given probability."""
        holds = self.truth * presence
        weight = holds * np.exp(np.maximum(self.preference, _LEAST_PREFERENCE))
        truth = 1 - (1 - holds).prod(axis=1)
        # Several sure landmarks do not dilute each other: the best one counts.
        best = weight.max(axis=1, initial=1e-300) / holds.max(axis=1, initial=1e-280)
        return Fit(truth, np.log(np.maximum(best, np.exp(_LEAST_PREFERENCE))))

    def for_every(self, presence: Floats) -> Fit:
        """As `for_any`, where it must hold with each landmark that there is."""
        holds = 1 - presence * (1 - self.truth)
        return Fit(holds.min(axis=1) * presence.max(axis=-1), np.log(holds + 1e-12).sum(axis=1))

    def for_at_least(self, count: int, presence: Floats) -> Fit:
        """As `for_any`, where it must hold with `count` landmarks."""
        holds = self.truth * presence
        too_few = count_distribution(holds, min(count - 1, holds.shape[1])).sum(axis=1)
        best = np.sort(np.log(holds + 1e-12) + self.preference, axis=1)[:, -count:]
        return Fit(np.clip(1 - too_few, 0, 1), best.mean(axis=1))


def either(options: list[Fit]) -> Fit:
    truths = np.stack([option.truth for option in options], axis=1)
    preferences = np.stack([option.preference - option.preference.max() for option in options], axis=1)
    return Fit(truths, preferences).for_any(np.ones(len(options)))


def meant(fit: Fit, *, ambiguous_speech: float) -> Floats:
    """For each object, the likelihood of the description with that object as its target; see `Speech.ambiguous`."""
    if not len(fit.truth):
        return fit.truth
    truth = np.minimum(fit.truth, _ALMOST_SURE)[:, None]
    preference = _compressed(fit.preference)
    log_time = np.arange(-7 - np.log(len(truth)), 3.5 - preference.min(), _LOG_STEP)
    rate = np.exp(np.clip(preference[:, None] + log_time, -30, 4))
    silent = np.exp(-rate)
    not_ahead = 1 - truth + truth * silent
    others = not_ahead.prod(axis=0) / not_ahead
    density = rate * silent * (ambiguous_speech + (1 - ambiguous_speech) * rate**2 / 2)
    return fit.truth * (density * others).sum(axis=1) * _LOG_STEP


def _compressed(preference: Floats) -> Floats:
    """The same order with the best at 0, and gaps that are decisive anyway narrowed to keep the integral short."""
    order = np.argsort(-preference, kind="stable")
    gaps = np.minimum(-np.diff(preference[order], prepend=preference[order[0]]), _DECISIVE_GAP)
    compressed = np.empty(len(order))
    compressed[order] = -np.cumsum(gaps)
    return compressed


def none_fits(fit: Fit) -> float:
    return float((1 - fit.truth).prod())


def some_other(truth: Floats) -> Floats:
    """For each object, the probability that at least one of the others fits."""
    misses = 1 - np.minimum(truth, _ALMOST_SURE)
    return 1 - misses.prod() / misses


def as_good_as_meant(fit: Fit, posterior: Floats, *, ambiguous_speech: float) -> Floats:
    """For each object, the probability that it is the one meant or fits as well as that one."""
    also = 2 * ambiguous_speech * fit.truth
    also_fits = also / (also + 1 - fit.truth)
    rivals = np.exp(np.minimum(fit.preference[:, None] - fit.preference, 0)) @ posterior - posterior
    return np.clip(posterior + also_fits * rivals, 0, 1)


def count_distribution(events: Floats, most: int) -> Floats:
    """(..., most + 1): the probability that exactly 0, 1, ... `most` of the independent events (last axis) occur."""
    counts = np.zeros((*events.shape[:-1], most + 1))
    counts[..., 0] = 1
    for event in np.moveaxis(events, -1, 0)[..., None]:
        moved = counts * event
        counts -= moved
        counts[..., 1:] += moved[..., :-1]
    return counts
