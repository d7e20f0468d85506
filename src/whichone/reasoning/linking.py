"""Constraints that tie an object to landmarks, summed over what each landmark may be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from whichone.base.arrays import Floats, to_the_right
from whichone.language.program import (
    HOSTING,
    Alone,
    AnyOf,
    Bearing,
    Constraint,
    Degree,
    Distance,
    Known,
    MemberOf,
    Not,
    Phrase,
    Quantifier,
    Related,
    Relation,
    Unparsed,
    is_group,
    is_plural,
)
from whichone.perception.pairs import Pairs
from whichone.perception.shapes import Shapes
from whichone.reasoning import neighbours, relations
from whichone.reasoning.appearance import is_visual
from whichone.reasoning.choice import Fit, either
from whichone.reasoning.layout import Perspective
from whichone.reasoning.matches import Evaluator, Landmarks
from whichone.reasoning.scales import SIDES, direction_of

EXACT_M, _ESTIMATED = 0.01, 0.4
SLIP = 1e-3
"""The least truth of a spatial clause, so that near misses still have an order."""


def own_fits(reading: Evaluator, constraints: Sequence[Constraint]) -> dict[Constraint, Fit]:
    """Directions from equal landmarks ("behind and left of the box") are from one and the same object."""
    linked = _diagonals(constraints)
    fits = {one: own_fit(reading, one) for one in constraints if not any(one in pair for pair, _ in linked)}
    for pair, landmark in linked:
        joint = _with_slip(_paired(reading, pair, landmark))
        fits |= dict.fromkeys(pair, Fit(np.sqrt(joint.truth), joint.preference / 2))
    return fits


def _diagonals(constraints: Sequence[Constraint]) -> list[tuple[tuple[Related, ...], Phrase]]:
    """Pairs of a sideways and a forward direction from one landmark."""
    directions: dict[Phrase, list[Related]] = {}
    for constraint in constraints:
        match constraint:
            case Related(relation, (Phrase() as landmark,)) if relation in relations.DIRECTIONS:
                directions.setdefault(landmark, []).append(constraint)
    return [
        (tuple(some), landmark)
        for landmark, some in directions.items()
        if sorted(relations.DIRECTIONS[one.relation] in SIDES for one in some) == [False, True]
    ]


def own_fit(reading: Evaluator, constraint: Constraint) -> Fit:
    """A constraint that an object meets or fails whatever its rivals are."""
    layout = reading.layout
    if is_visual(constraint):
        return Fit.plain(reading.looks.truth(constraint))
    match constraint:
        case Related():
            fit = related(reading, constraint)
        case Bearing(hour, Phrase() as landmark, viewpoint):
            landmarks = reading.landmarks(landmark)
            pairs = layout.pairs_of(layout.shapes, landmarks.shapes)
            fit = relations.bearing(hour, pairs, reading.perspective(viewpoint), layout)
            fit = fit.for_any(landmarks.for_each_object)
        case Known(ids) if layout.view:
            return Fit.plain(np.isin(layout.view.ids, ids).astype(float))
        case Alone():
            fit = neighbours.alone(layout, layout.objectness * (1 - np.eye(len(layout))))
        case MemberOf(group):
            fit = Fit.plain(_membership(reading, group))
        case Not(inner) if not isinstance(inner, Unparsed):
            fit = Fit.plain(1 - own_fit(reading, inner).truth)
        case AnyOf(options) if options:
            fit = either([own_fit(reading, option) for option in options])
        case _:
            fit = Fit.plain(np.ones(len(layout)))
    return _with_slip(fit)


def related(reading: Evaluator, constraint: Related, figures: Shapes | None = None) -> Fit:
    """How the relation suits each object, or else each of `figures`, which are not in the scene."""
    phrases = [landmark for landmark in constraint.landmarks if isinstance(landmark, Phrase)]
    anything = Fit.plain(np.ones(len(reading.layout if figures is None else figures)))
    if not phrases:
        return anything
    match constraint.relation:
        case Relation.BETWEEN | Relation.SURROUNDED_BY:
            return _amid(reading, constraint.relation, phrases, figures)
        case Relation.OTHER_THAN | Relation.SAME_COLOUR_AS if figures is not None:
            return anything
        case Relation.AT:
            return either([related(reading, replace(constraint, relation=one), figures) for one in HOSTING[:2]])
        case Relation.OTHER_THAN:
            fits = [Fit.plain(1 - _excluded(reading, phrase)) for phrase in phrases]
        case Relation.SAME_COLOUR_AS:
            alike = Fit.plain(reading.looks.evidence.colour_likeness() * (1 - np.eye(len(reading.layout))))
            fits = [alike.for_any(reading.presence(phrase)) for phrase in phrases]
        case Relation.INSIDE if figures is None and all(map(is_group, phrases)):
            fits = [Fit.plain(_membership(reading, phrase)) for phrase in phrases]
        case _:
            fits = [_paired(reading, [constraint], phrase, figures) for phrase in phrases]
    return reduce(Fit.__and__, fits)


def _with_slip(fit: Fit) -> Fit:
    return Fit(fit.truth + SLIP * (1 + np.tanh(fit.preference / 8)) * (1 - fit.truth), fit.preference)


def _paired(reading: Evaluator, together: Sequence[Related], landmark: Phrase, figures: Shapes | None = None) -> Fit:
    layout, landmarks = reading.layout, reading.landmarks(landmark)
    if any(one.relation in relations.STACKING for one in together) and layout.has_depth:
        landmarks = Landmarks(layout.shapes, np.eye(len(layout)), reading.presence(landmark))
    fit = _for_pairs(reading, together, figures, landmarks.shapes)
    presence = landmarks.for_each_object if figures is None else landmarks.presence
    if is_plural(landmark) and all(one.relation in relations.COMPARING for one in together):
        return fit.for_every(presence)  # "taller than the other bottles"
    fit = fit.for_any(presence)
    count = landmark.count or 1
    if figures is None and count > 1 and not landmark.arrangement and all(map(is_visual, landmark.constraints)):
        # "Next to two blue blocks" may name a pair, or any two that are each next to it.
        presence = reading.presence(Phrase(landmark.constraints, Quantifier.ALL)) * (1 - np.eye(len(layout)))
        counted = _for_pairs(reading, together, None, layout.shapes).for_at_least(count, presence)
        return either([counted, Fit(layout.speech.loosely * fit.truth, fit.preference)])
    return fit


def _for_pairs(reading: Evaluator, together: Sequence[Related], figures: Shapes | None, landmarks: Shapes) -> Fit:
    layout = reading.layout
    is_of_scene = figures is None and landmarks is layout.shapes
    pairs = layout.pairs_of(layout.shapes if figures is None else figures, landmarks)
    fits = []
    for one in together:
        perspective = reading.perspective(one.viewpoint)
        if one.distance and layout.has_depth:
            fits.append(_at_distance(one.distance, pairs, is_of_scene=figures is None))
            if one.relation is Relation.NEXT_TO:
                continue
            if figures is not None and one.relation in relations.DIRECTIONS:
                fits.append(_in_line(pairs, direction_of(relations.DIRECTIONS[one.relation], perspective)))
        if is_of_scene:
            fits.append(reading.relations.relate(layout, one.relation, one.degree, perspective))
        else:
            fits.append(relations.relate(layout, one.relation, one.degree, pairs, perspective))
    return reduce(Fit.__and__, fits)


def _at_distance(distance: Distance, pairs: Pairs, *, is_of_scene: bool) -> Fit:
    """A distance that describes is only the speaker's estimate; one that is to be made is meant exactly."""
    wanted_m = distance.amount * (pairs.unit if distance.in_widths else 1)
    tolerance_m = EXACT_M + is_of_scene * (EXACT_M + _ESTIMATED * wanted_m)
    return Fit.plain(np.exp(-(((pairs.gap * pairs.unit - wanted_m) / tolerance_m) ** 2) / 2))


def _in_line(pairs: Pairs, direction: Floats) -> Fit:
    aside_m = (pairs.figures.centre[:, None] - pairs.landmarks.centre) @ to_the_right(direction)
    return Fit.plain(np.exp(-((aside_m / pairs.unit) ** 2) * 2))


def _excluded(reading: Evaluator, phrase: Phrase) -> Floats:
    """ "Not the red one" rules out one object, "not a red one" every one."""
    if phrase.quantifier is Quantifier.THE and not is_group(phrase):
        return reading.match(phrase).posterior()
    return reading.presence(phrase)


def _membership(reading: Evaluator, group: Phrase) -> Floats:
    if is_group(group) and len(groups := reading.groups(group)):
        return Fit.plain(groups.covering(reading.layout).T).for_any(reading.landmarks(group).presence).truth
    presence = reading.presence(group)
    amid = neighbours.surrounded(reading.layout, reading.layout.pairs, presence * (1 - np.eye(len(presence)))).truth
    return np.maximum(presence, reading.layout.speech.barely * amid)  # another kind of thing, amid the group


def _amid(reading: Evaluator, relation: Relation, phrases: list[Phrase], figures: Shapes | None) -> Fit:
    """Between two landmarks or among several; a counted landmark is taken apart into its members."""
    layout = reading.layout
    pairs = layout.pairs_of(layout.shapes if figures is None else figures, layout.shapes)
    allowed = 1 - np.eye(len(layout)) if figures is None else np.ones((len(figures), 1))
    ends = [
        reading.presence(Phrase(one.constraints, Quantifier.ALL) if is_plural(one) else one) * allowed
        for one in phrases
    ]
    many = len(phrases) > 2 or (len(phrases) == 1 and (phrases[0].arrangement or (phrases[0].count or 2) > 2))
    if relation is Relation.BETWEEN and not many:
        return neighbours.between(layout, pairs, ends[0], ends[-1])
    fit = neighbours.surrounded(layout, pairs, np.max(ends, axis=0))
    if len(ends) > 1:
        near = relations.relate(layout, Relation.NEXT_TO, Degree.PLAIN, pairs, Perspective.CAMERA)
        fit = reduce(Fit.__and__, (near.for_any(end) for end in ends), fit)
    return fit
