"""Weighs every reading of a sentence against the scene."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.concepts import Evidence
from whichone.language.program import Parse, Person, Phrase, Quantifier, Ranked, Unparsed, is_group, is_plural
from whichone.language.wording import say
from whichone.reasoning import explaining
from whichone.reasoning.absence import overlooking_cues
from whichone.reasoning.appearance import AppearanceCache
from whichone.reasoning.belief import WRONG_PICK_COST, Belief, Step
from whichone.reasoning.choice import meant
from whichone.reasoning.layout import Layout
from whichone.reasoning.reading import Reading
from whichone.reasoning.relation_model import RelationModel
from whichone.reasoning.tree import unparsed_in, viewpoints

_UNPARSED_MATTERS = 0.35
"""The probability that words that were not understood change the answer."""
_LEAST_PARSE_SHARE = 0.02
_MOST_PARSES = 4


@dataclass(frozen=True, eq=False)
class _Hypothesis:
    """One parse from one viewpoint."""

    parse: Parse
    target: Phrase
    reading: Reading
    prior: float
    likelihood: Floats
    absent: float
    fits: Floats

    @property
    def support(self) -> float:
        return self.prior * float(self.likelihood.sum() + self.absent)


class Reasoner:
    """Keeps no state, so one instance serves any number of threads."""

    def __init__(self, relations: RelationModel) -> None:
        self.relations = relations

    def ground(
        self, parses: Sequence[Parse], layout: Layout, evidence: Evidence, *, wrong_pick_cost: float = WRONG_PICK_COST
    ) -> Belief:
        """Which object the sentence means; `parses` are its readings, best first."""
        nothing = np.zeros(len(layout))
        parse = parses[0] if parses else None
        if parse is None or not _describes(parse.program.target):
            words = unparsed_in(parse.program.target) if parse else ()
            return Belief(nothing, 0.0, nothing, 1.0, parse, words, wrong_pick_cost=wrong_pick_cost)
        if not len(layout):
            return Belief(nothing, 1.0, nothing, parse=parse, wrong_pick_cost=wrong_pick_cost)
        return replace(_combine(self._hypotheses(parses, layout, evidence)), wrong_pick_cost=wrong_pick_cost)

    def likelihood(self, phrase: Phrase, layout: Layout, evidence: Evidence, *, among: Floats | None = None) -> Floats:
        """For each object, how likely someone who means it would say `phrase`: a value for `Belief.updated`.

        `among` is the belief so far, so that "the left one" is the left one of the candidates in question.
        """
        if not len(layout):
            return np.zeros(0)
        rivals = layout.prior(phrase) if among is None else np.clip(2 * among / (among.max() + 1e-300), 1e-4, 1)
        likelihood = np.zeros(len(layout))
        for reading, prior in self.readings(phrase, layout, evidence):
            fit = reading.match_among(phrase, rivals).fit
            equals = replace(fit, preference=np.zeros(len(layout)))
            # An answer need not be unique to be true: only a rival that fits better counts against an object.
            handicap = meant(fit, ambiguous_speech=1) / (meant(equals, ambiguous_speech=1) + 1e-300)
            likelihood += prior * fit.truth / rivals.clip(1e-12) * np.minimum(handicap, 1)
        return likelihood

    def readings(self, phrase: Phrase, layout: Layout, evidence: Evidence) -> list[tuple[Reading, float]]:
        """An evaluator for each viewpoint that the phrase leaves open, with its prior probability."""
        readings = self.readings_by_viewpoint(layout, evidence)
        return [(readings[person], prior) for person, prior in viewpoints(phrase, layout)]

    def readings_by_viewpoint(self, layout: Layout, evidence: Evidence) -> dict[Person, Reading]:
        looks = AppearanceCache(evidence, layout)
        return {person: Reading(layout, looks, self.relations, person) for person in Person}

    def _hypotheses(self, parses: Sequence[Parse], layout: Layout, evidence: Evidence) -> list[_Hypothesis]:
        kept = [
            (parse, parse.program.target)
            for parse in parses[:_MOST_PARSES]
            if parse.probability >= _LEAST_PARSE_SHARE * parses[0].probability
            and parse.program.target is not None
            and _describes(parse.program.target)
        ]
        readings = self.readings_by_viewpoint(layout, evidence)
        return [
            _evaluate(parse, target, readings[person], max(parse.probability, 1e-12) * prior)
            for parse, target in kept
            for person, prior in viewpoints(target, layout)
        ]


def _describes(target: Phrase | None) -> bool:
    """Whether anything that was understood says which object is meant; a bare "something" does."""
    if target is None:
        return False
    return not target.constraints or not all(isinstance(one, Unparsed) for one in target.constraints)


def _quantifier(target: Phrase) -> Quantifier:
    if target.quantifier is not Quantifier.ANY:
        return Quantifier.ALL if is_plural(target) else Quantifier.THE
    ranked = any(isinstance(one, Ranked) for one in target.constraints)
    return Quantifier.THE if ranked and not is_group(target) else Quantifier.ANY


def _evaluate(parse: Parse, target: Phrase, reading: Reading, prior: float) -> _Hypothesis:
    quantifier = _quantifier(target)
    if quantifier is Quantifier.ANY and target.count and not target.arrangement:
        target = replace(target, count=None)
    match = reading.match(target)
    likelihood, fits = match.likelihood, reading.presence(target, is_target=True)
    if quantifier is not Quantifier.THE and not is_group(target):
        # That several fit is no fault of "a mug" or "the mugs", and the surest comes first.
        fits = match.fits(is_target=True)
        likelihood = meant(match.fit, ambiguous_speech=1) * fits**2
        likelihood *= (1 - match.nothing) / (likelihood.sum() + 1e-300)
    cues = overlooking_cues(target, int(likelihood.argmax()), reading.layout)
    overlooked = float(np.exp(reading.layout.calibration.logit("overlooked", cues)) * likelihood.sum())
    return _Hypothesis(parse, target, reading, prior, likelihood, match.absent(is_target=True) + overlooked, fits)


def _combine(hypotheses: list[_Hypothesis]) -> Belief:
    priors = np.array([one.prior for one in hypotheses])
    priors /= priors.sum()
    weights = priors @ [one.likelihood for one in hypotheses]
    # A geometric mean, because a listener prefers a likely reading that fits to concluding that nothing does.
    absent = np.exp(priors @ np.log([max(one.absent, 1e-7) for one in hypotheses]))
    supports = np.array([one.support for one in hypotheses])
    supports /= supports.sum()
    best = hypotheses[supports.argmax()]
    unparsed = unparsed_in(best.target)
    understood = 1 - _UNPARSED_MATTERS if unparsed else 1.0
    scale = understood / (weights.sum() + absent)
    probabilities = weights * scale
    steps = (*explaining.trace(best.target, best.reading), Step(say(best.target), tuple(probabilities.tolist())))
    said = best.parse.program.target or best.target
    mismatch = explaining.mismatch(best.target, best.reading) if absent >= np.sort(weights)[-2:].sum() else None
    return Belief(
        probabilities,
        float(absent * scale),
        understood * supports @ [one.fits for one in hypotheses],
        misunderstood=1 - understood,
        parse=best.parse,
        unparsed=unparsed,
        mismatch=mismatch,
        trace=steps,
        quantifier=_quantifier(said),
        count=said.count if (said.count or 1) > 1 else None,
    )
