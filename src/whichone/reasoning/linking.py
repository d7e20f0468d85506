"""Constraints that tie an object to landmarks, summed over what each landmark may be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from whichone.arrays import Floats
from whichone.language.program import (
    Alone,
    AnyOf,
    Bearing,
    Constraint,
    Degree,
    MemberOf,
    Not,
    Phrase,
    Quantifier,
    Related,
    Relation,
    Unparsed,
)
from whichone.reasoning import relations
from whichone.reasoning.choice import Fit, either
from whichone.reasoning.layout import Seat
from whichone.reasoning.looks import is_visual
from whichone.reasoning.shapes import Shapes
from whichone.reasoning.tree import is_group, is_plural

if TYPE_CHECKING:
    from whichone.reasoning.reading import Reading

SLIP = 1e-3
"""The least truth of a spatial clause, so that near misses still have an order."""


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


def own_fits(reading: Reading, constraints: Sequence[Constraint]) -> dict[Constraint, Fit]:
    """Directions from equal landmarks ("behind and left of the box") are from one and the same object."""
    directions: dict[Phrase, list[Related]] = {}
    fits: dict[Constraint, Fit] = {}
    for constraint in constraints:
        match constraint:
            case Related(relation, (Phrase() as landmark,)) if relation in relations.DIRECTIONS:
                directions.setdefault(landmark, []).append(constraint)
            case _:
                fits[constraint] = own_fit(reading, constraint)
    for landmark, together in directions.items():
        joint = _with_slip(_paired(reading, together, landmark))
        share = Fit(joint.truth ** (1 / len(together)), joint.preference / len(together))
        fits |= dict.fromkeys(together, share)
    return fits


def own_fit(reading: Reading, constraint: Constraint) -> Fit:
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
            fit = relations.bearing(hour, pairs, reading.seat(viewpoint), reading.factors)
            fit = fit.for_any(landmarks.for_each_object)
        case Alone():
            fit = relations.alone(layout.pairs, layout.objectness * (1 - np.eye(len(layout))))
        case MemberOf(group):
            fit = Fit.plain(_membership(reading, group))
        case Not(inner) if not isinstance(inner, Unparsed):
            fit = Fit.plain(1 - own_fit(reading, inner).truth)
        case AnyOf(options) if options:
            fit = either([own_fit(reading, option) for option in options])
        case _:
            fit = Fit.plain(np.ones(len(layout)))
    return _with_slip(fit)


def related(reading: Reading, constraint: Related, figures: Shapes | None = None) -> Fit:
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


def _paired(reading: Reading, together: Sequence[Related], landmark: Phrase, figures: Shapes | None = None) -> Fit:
    layout, factors = reading.layout, reading.factors
    landmarks = reading.landmarks(landmark)
    if any(one.relation in relations.STACKING for one in together) and layout.has_depth:
        landmarks = Landmarks(layout.shapes, np.eye(len(layout)), reading.presence(landmark))
    if figures is None and landmarks.shapes is layout.shapes:
        fits = [
            relations.relate_in(layout, one.relation, one.degree, reading.seat(one.viewpoint), factors)
            for one in together
        ]
    else:
        pairs = layout.pairs_of(layout.shapes if figures is None else figures, landmarks.shapes)
        fits = [
            relations.relate(layout, one.relation, one.degree, pairs, reading.seat(one.viewpoint), factors)
            for one in together
        ]
    return reduce(Fit.__and__, fits).for_any(landmarks.for_each_object if figures is None else landmarks.presence)


def _excluded(reading: Reading, phrase: Phrase) -> Floats:
    """ "Not the red one" rules out one object, "not a red one" every one."""
    if phrase.quantifier is Quantifier.THE and not is_group(phrase):
        return reading.match(phrase).posterior()
    return reading.presence(phrase)


def _membership(reading: Reading, group: Phrase) -> Floats:
    if is_group(group) and len(groups := reading.groups(group)):
        return Fit.plain(groups.covering(reading.layout).T).for_any(reading.landmarks(group).presence).truth
    presence = reading.presence(group)
    amid = relations.surrounded(reading.layout.pairs, presence * (1 - np.eye(len(presence)))).truth
    return np.maximum(presence, relations.AMID_AS_MEMBER * amid)


def _amid(reading: Reading, relation: Relation, phrases: list[Phrase], figures: Shapes | None) -> Fit:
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
        return relations.between(pairs, ends[0], ends[-1], reading.factors)
    fit = relations.surrounded(pairs, np.max(ends, axis=0))
    if len(ends) > 1:
        near = relations.relate(layout, Relation.NEXT_TO, Degree.PLAIN, pairs, Seat.CAMERA, reading.factors)
        fit = reduce(Fit.__and__, (near.for_any(end) for end in ends), fit)
    return fit
