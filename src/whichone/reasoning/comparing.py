"""Applies the constraints that compare an object with its rivals: places, superlatives and ordinals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.program import AnyOf, Bearing, Constraint, Not, Person, Phrase, Ranked, Scale, Toward
from whichone.reasoning.choice import Fit, either, meant
from whichone.reasoning.linking import SLIP, own_fit
from whichone.reasoning.matches import Evaluator
from whichone.reasoning.scales import UPRIGHT, Comparison


def is_comparative(constraint: Constraint) -> bool:
    match constraint:
        case Not(inner):
            return is_comparative(inner)
        case AnyOf(options):
            return any(map(is_comparative, options))
    return isinstance(constraint, Toward | Ranked) or (isinstance(constraint, Bearing) and constraint.landmark is None)


def compare(
    reading: Evaluator, constraints: Sequence[Constraint], fit: Fit, comparison: Comparison
) -> tuple[Fit, dict[Constraint, Fit]]:
    """Adds places and then ranks to `fit`, each among the rivals that the constraints before it leave."""
    parts = {}
    counts = any(map(_is_ordinal, constraints))
    for constraint in sorted(constraints, key=lambda one: (_is_ordinal(one), isinstance(one, Ranked))):
        is_ordinal = _is_ordinal(constraint)
        # In "the second nearest on your right", the side only says which ones to count.
        narrows = counts and not is_ordinal
        among = replace(comparison, rivals=fit.truth, plural=comparison.plural or narrows)
        if is_ordinal:
            # An ordinal overrules most of the preference for the best example of the other words.
            fit = Fit(fit.truth, reading.layout.calibration["sharpness"]["beside ordinal"] * fit.preference)
        parts[constraint] = comparative_fit(reading, _from_named_side(constraint, constraints), among)
        fit &= parts[constraint]
    return fit, parts


def _is_ordinal(constraint: Constraint) -> bool:
    return isinstance(constraint, Ranked) and (constraint.place > 1 or not constraint.scales)


def _from_named_side(constraint: Constraint, others: Sequence[Constraint]) -> Constraint:
    """ "The second one on your right" is counted from you."""
    if isinstance(constraint, Ranked) and not constraint.scales and constraint.anchor is None:
        person = next((one.viewpoint for one in others if isinstance(one, Toward) and one.viewpoint), None)
        return replace(constraint, anchor=person)
    return constraint


def comparative_fit(reading: Evaluator, constraint: Constraint, comparison: Comparison) -> Fit:
    match constraint:
        case Toward(scales, viewpoint):
            return _seen_from(reading, viewpoint, scales, comparison).toward(scales)
        case Ranked(scales, place, anchor, viewpoint):
            comparison = _seen_from(reading, viewpoint, scales, comparison)
            if anchor is None:
                return comparison.ranked(scales, place)
            distance, exists = _distance_to(reading, anchor, comparison)
            comparison = replace(comparison, anchor_distance=distance, rivals=comparison.rivals * exists)
            return comparison.ranked(scales or (Scale.NEAR,), place) & Fit.plain(exists)
        case Bearing(hour, None, viewpoint):
            return replace(comparison, perspective=reading.perspective(viewpoint)).at_bearing(hour)
        case Not(inner):
            fit = Fit.plain(comparison.rivals) & comparative_fit(reading, inner, comparison)
            wins = meant(fit, ambiguous_speech=1) / (comparison.rivals + 1e-12)
            return Fit.plain(np.clip(1 - wins, SLIP, 1))
        case AnyOf(options):
            return either([comparative_fit(reading, option, comparison) for option in options])
    fit = own_fit(reading, constraint)
    return fit if comparison.groups is None else comparison.groups.averaged(fit)


def _seen_from(
    reading: Evaluator, viewpoint: Person | None, scales: tuple[Scale, ...], comparison: Comparison
) -> Comparison:
    stacked = 0.0
    if comparison.shapes is reading.layout.shapes and reading.layout.has_depth and UPRIGHT.intersection(scales):
        geometry, rivals = reading.layout.geometry, comparison.rivals
        over = np.maximum(geometry.on * ~geometry.is_fixture, geometry.higher * np.minimum(rivals[:, None], rivals))
        in_stack = np.maximum(over, over.T).max(axis=1) + geometry.is_fixture
        stacked = min(1.0, 2 * float((in_stack * comparison.rivals).max() / (comparison.rivals.max() + 1e-12)))
    return replace(comparison, perspective=reading.perspective(viewpoint), stacked=stacked)


def _distance_to(reading: Evaluator, anchor: Phrase | Person, comparison: Comparison) -> tuple[Floats, Floats]:
    """To the nearest thing that the anchor may be, in units, and the probability that there is such a thing."""
    layout, shapes, groups = reading.layout, comparison.shapes, comparison.groups
    if isinstance(anchor, Person):
        return layout.distance_from(reading.perspective(anchor), shapes), np.ones(len(shapes))
    landmarks = reading.landmarks(anchor)
    presence = landmarks.for_each_object
    if groups is not None:
        presence = landmarks.presence * (groups.members @ landmarks.members.T == 0)
    presence = np.clip(presence, 1e-12, 1)
    separation = layout.pairs_of(shapes, landmarks.shapes).separation
    penalty = np.log(presence.max(axis=1, keepdims=True) / presence)
    return (separation + penalty * (1 + separation)).min(axis=1), 1 - (1 - presence).prod(axis=1)
