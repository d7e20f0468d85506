"""What the reasoner concludes: one distribution, from which status, questions and explanations all follow."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from enum import auto

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.enums import StrEnum
from whichone.base.errors import InputError
from whichone.language.program import Constraint, Parse, Phrase, Quantifier
from whichone.language.wording import say_mismatch

WRONG_PICK_COST = 3.25
"""How many questions one wrong pick is worth."""


class Status(StrEnum):
    """How a request ended. Each member equals its name in lower case."""

    FOUND = auto()
    AMBIGUOUS = auto()
    NOT_FOUND = auto()
    NOT_UNDERSTOOD = auto()


@dataclass(frozen=True)
class Step:
    """One node of the program, and how each object scored on it."""

    label: str
    scores: tuple[float | None, ...]
    """None for an object that was not looked at, since other words had ruled it out."""
    depth: int = 0
    """0 for the target's own steps, 1 for its landmarks', and so on."""


@dataclass(frozen=True)
class Mismatch:
    """The part of a description that nothing fits."""

    met: Phrase
    """What was true of something: "mug" of "green mug"."""
    objects: tuple[int, ...]
    """The objects that fit `met`; empty if the first constraint already failed."""
    failed: Constraint | None
    """None where all of it is met, but by fewer objects than were asked for."""

    def __str__(self) -> str:
        return say_mismatch(self.met, len(self.objects), self.failed)


def check_wrong_pick_cost(cost: float) -> float:
    if not (isinstance(cost, int | float) and math.isfinite(cost) and cost >= 1):
        raise InputError(
            f"wrong_pick_cost is {cost!r}; give the number of questions that a wrong pick is worth, from 1"
        )
    return float(cost)


@dataclass(frozen=True, eq=False)
class Belief:
    """`probabilities`, `absent` and `misunderstood` sum to one."""

    probabilities: Floats
    """For each object, that it is the one meant."""
    absent: float
    """That nothing here fits."""
    fits: Floats
    """For each object, that it would do: what counts for "a mug" and "the mugs". These need not sum to one."""
    misunderstood: float = 0.0
    """That the words in `unparsed` change the answer."""
    parse: Parse | None = None
    """The reading that suits the scene best."""
    unparsed: tuple[str, ...] = ()
    mismatch: Mismatch | None = None
    trace: tuple[Step, ...] = field(default=(), repr=False)
    wrong_pick_cost: float = WRONG_PICK_COST
    quantifier: Quantifier = Quantifier.THE
    count: int | None = None
    must_choose: bool = False
    """Nobody can be asked, so the likeliest answer is taken."""

    def __post_init__(self) -> None:
        check_wrong_pick_cost(self.wrong_pick_cost)
        for name in ("probabilities", "fits"):
            values = np.array(getattr(self, name), float)
            values.flags.writeable = False
            object.__setattr__(self, name, values)

    @property
    def ranking(self) -> tuple[int, ...]:
        """All objects, likeliest first; when nothing fits, nearest miss first."""
        return tuple(np.argsort(-self.probabilities, kind="stable").tolist())

    @property
    def members(self) -> tuple[int, ...]:
        """The objects to act on if the status is `found`: one, or all that a plural covers."""
        if self.count is None and self.quantifier is Quantifier.ALL:
            return tuple(index for index in self.ranking if self.fits[index] >= 0.5) or self.ranking[:1]
        return self.ranking[: self.count or 1]

    @property
    def confidence(self) -> float:
        """The probability that acting on `members` is right; for several, on the least certain of them."""
        members = list(self.members)
        if len(members) < (self.count or 1):
            return 0.0
        if self.quantifier is Quantifier.THE and len(members) == 1:
            return float(self.probabilities[members[0]])
        if self.quantifier is Quantifier.ANY:
            return float(self.fits[members].min())
        if self.count is None:
            return float(self.fits[members].max())
        # "The two mugs" among three: each fits, but which two is open.
        return float(min(self.fits[members].min(), 1 - np.delete(self.fits, members).max(initial=0)))

    @property
    def status(self) -> Status:
        """Picks when the expected cost of a wrong pick is below that of one question."""
        present = float(self.probabilities.sum())
        if self.misunderstood > max(present, self.absent):
            return Status.NOT_UNDERSTOOD
        if self.absent >= np.sort(self.probabilities)[-2:].sum():
            return Status.NOT_FOUND
        if (1 - self.confidence) * self.wrong_pick_cost <= 1:
            return Status.FOUND
        if (1 - self.confidence / (1 - self.misunderstood)) * self.wrong_pick_cost <= 1:
            return Status.NOT_UNDERSTOOD
        if not self.must_choose:
            return Status.AMBIGUOUS
        if self.misunderstood:
            return Status.NOT_UNDERSTOOD
        return Status.FOUND if self.confidence and self.probabilities.max() > self.absent else Status.NOT_FOUND

    def updated(self, likelihood: Floats, *, if_absent: float, step: str | None = None) -> Belief:
        """Bayes' rule: `likelihood` is that of some news if each object were meant, `if_absent` if none were.

        With words that were not understood, any object may be the one: the news spreads that share over them all.
        """
        spread = self.misunderstood / (len(self.probabilities) + 1)
        weights = (self.probabilities + spread) * likelihood
        absent = (self.absent + spread) * if_absent
        total = weights.sum() + absent
        if not total > 0:
            return replace(
                self, probabilities=np.zeros_like(weights), fits=np.zeros_like(weights), absent=1.0, misunderstood=0.0
            )
        probabilities = weights / total
        trace = self.trace if step is None else (*self.trace, Step(step, tuple(probabilities.tolist())))
        fits = np.maximum(self.fits * likelihood / likelihood.max(initial=if_absent), probabilities)
        return replace(
            self, probabilities=probabilities, absent=float(absent / total), fits=fits, misunderstood=0.0, trace=trace
        )
