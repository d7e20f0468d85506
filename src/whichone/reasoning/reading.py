"""Evaluates a program on a scene from the leaves up, with one person's side as the default viewpoint."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from whichone.arrays import Floats
from whichone.language.program import (
    Alone,
    AnyOf,
    Bearing,
    Constraint,
    MemberOf,
    Not,
    Person,
    Phrase,
    Quantifier,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
)
from whichone.reasoning import relations
from whichone.reasoning.choice import Fit, as_good_as_meant, meant, none_fits
from whichone.reasoning.factors import Factors
from whichone.reasoning.groups import Groups, find_groups
from whichone.reasoning.layout import Layout, Seat
from whichone.reasoning.looks import Looks, is_visual
from whichone.reasoning.pairs import Pairs
from whichone.reasoning.scales import UPRIGHT, Comparison, distance_from
from whichone.reasoning.shapes import Shapes
from whichone.reasoning.tree import without_people

MISSING_LANDMARK = 0.3
"""How likely a landmark that is not there is named, against one that is."""
_SLIP = 1e-3
"""The least truth of a spatial clause, so that near misses still have an order."""
_GROUPS_TRIED = 4


@dataclass(frozen=True, eq=False)
class Match:
    """How a phrase suits each object."""

    fit: Fit
    likelihood: Floats
    """Of the phrase, were each object the one meant."""
    nothing: float
    """The probability that no object fits."""
    parts: tuple[tuple[Constraint, Fit], ...]

    def posterior(self, absence: float) -> Floats:
        return self.likelihood / (self.likelihood.sum() + absence * self.nothing + 1e-300)


@dataclass(frozen=True, eq=False)
class Landmarks:
    """What a landmark phrase may stand for: single objects or groups, each with the probability that it does."""

    shapes: Shapes
    members: Floats
    """(landmarks, objects)."""
    presence: Floats


def is_group(phrase: Phrase) -> bool:
    return phrase.arrangement is not None or (phrase.count or 1) > 1


def _is_comparative(constraint: Constraint) -> bool:
    match constraint:
        case Not(inner):
            return _is_comparative(inner)
        case AnyOf(options):
            return any(map(_is_comparative, options))
    return isinstance(constraint, Toward | Ranked) or (isinstance(constraint, Bearing) and constraint.landmark is None)


class Reading:
    """Each phrase is evaluated once, so the cost is linear in the clauses."""

    def __init__(self, layout: Layout, looks: Looks, factors: Factors, viewpoint: Person) -> None:
        self.layout, self.looks, self.factors, self.viewpoint = layout, looks, factors, viewpoint
        self.matches: dict[Phrase, Match] = {}
        self._groups: dict[Phrase, Groups] = {}

    def seat(self, viewpoint: Person | None) -> Seat:
        return self.layout.seat(viewpoint or self.viewpoint)

    def match(self, phrase: Phrase) -> Match:
        if phrase not in self.matches:
            self.matches[phrase] = self._match_group(phrase) if is_group(phrase) else self.match_among(phrase)
        return self.matches[phrase]

    def match_among(self, phrase: Phrase, prior: Floats | None = None) -> Match:
        """The phrase as said of one object, out of those that `prior` leaves in the running."""
        constraints = [without_people(one) for one in phrase.constraints if not isinstance(one, Unparsed)]
        start = Fit.plain(self.layout.objectness if prior is None else prior)
        parts = self._own_parts([one for one in constraints if not _is_comparative(one)], start)
        own = reduce(Fit.__and__, parts.values(), start)
        comparative = [one for one in constraints if _is_comparative(one)]
        group = next((one.group for one in constraints if isinstance(one, MemberOf)), None)
        if comparative and group is not None and is_group(group) and len(self.groups(group).members):
            return self._match_within(group, own, parts, comparative)
        fit, compared = self._compare(comparative, own, self.layout.shapes, within_group=group is not None)
        return Match(fit, meant(fit), none_fits(fit), tuple((parts | compared).items()))

    def presence(self, phrase: Phrase) -> Floats:
        """For each object, the probability that the phrase covers it, given that it was said."""
        match = self.match(phrase)
        if is_group(phrase):
            return match.fit.truth
        return as_good_as_meant(match.fit, match.posterior(MISSING_LANDMARK))

    def landmarks(self, phrase: Phrase) -> Landmarks:
        if is_group(phrase) and len((groups := self.groups(phrase)).members):
            presence = as_good_as_meant(groups.fit, _posterior(groups.fit))
            return Landmarks(groups.shapes(self.layout.shapes), groups.members.astype(float), presence)
        return Landmarks(self.layout.shapes, np.eye(len(self.layout)), self.presence(phrase))

    def groups(self, phrase: Phrase) -> Groups:
        """Looks are true of each member; places and relations of the group as a whole."""
        if phrase not in self._groups:
            constraints = [without_people(one) for one in phrase.constraints if not isinstance(one, Unparsed)]
            belongs = self.match(Phrase(tuple(filter(is_visual, constraints)))).fit.truth
            arrangement = phrase.arrangement
            groups = find_groups(self.layout, belongs, self._on, phrase.count, arrangement)
            if len(groups.members):
                fit = groups.fit
                for one in constraints:
                    if not is_visual(one) and not _is_comparative(one):
                        of_members = self._spatial(one)
                        fit &= Fit(groups.shares @ of_members.truth, groups.shares @ of_members.preference)
                comparative = list(filter(_is_comparative, constraints))
                groups = replace(
                    groups, fit=self._compare(comparative, fit, groups.shapes(self.layout.shapes), groups=groups)[0]
                )
            self._groups[phrase] = groups
        return self._groups[phrase]

    def related(self, related: Related, figures: Shapes | None = None) -> Fit:
        """How the relation suits each object, or else each of `figures`, which are not in the scene."""
        phrases = [landmark for landmark in related.landmarks if isinstance(landmark, Phrase)]
        layout, relation = self.layout, related.relation
        size = len(layout if figures is None else figures)
        if not phrases:
            return Fit.plain(np.ones(size))
        if relation in (Relation.BETWEEN, Relation.SURROUNDED_BY):
            return self._amid(relation, phrases, figures)
        if relation in (Relation.OTHER_THAN, Relation.SAME_COLOUR_AS) and figures is not None:
            return Fit.plain(np.ones(size))
        return reduce(Fit.__and__, (self._related_to(related, phrase, figures) for phrase in phrases))

    @cached_property
    def _others(self) -> Floats:
        return 1 - np.eye(len(self.layout))

    @cached_property
    def _on(self) -> Floats:
        name, features = relations.measure(Relation.ON, self.layout.pairs, Seat.CAMERA)
        return self.factors.truth(name, features) * self._others

    def _pairs(self, figures: Shapes | None, landmarks: Shapes) -> Pairs:
        layout = self.layout
        if figures is None and landmarks is layout.shapes:
            return layout.pairs
        return Pairs(layout.shapes if figures is None else figures, landmarks, layout.unit, layout.has_depth)

    def _own_parts(self, constraints: list[Constraint], start: Fit) -> dict[Constraint, Fit]:
        """The constraints that an object meets or fails whatever its rivals are, cheapest first."""
        costly = [one for one in constraints if is_visual(one) and not self.looks.is_cheap(one)]
        parts = {one: self._spatial(one) for one in constraints if one not in costly}
        if costly:
            bound = reduce(Fit.__and__, parts.values(), start).truth
            parts |= zip(costly, map(Fit.plain, self.looks.narrowed(costly, bound)), strict=True)
        return {one: parts[one] for one in constraints}

    def _spatial(self, constraint: Constraint) -> Fit:
        if is_visual(constraint):
            return Fit.plain(self.looks.truth(constraint))
        match constraint:
            case Related():
                fit = self.related(constraint)
            case Bearing(hour, Phrase() as landmark, viewpoint):
                landmarks = self.landmarks(landmark)
                fit = relations.bearing(hour, self._pairs(None, landmarks.shapes), self.seat(viewpoint), self.factors)
                fit = fit.for_any(landmarks.presence * (1 - landmarks.members.T))
            case Alone():
                fit = relations.alone(self.layout.pairs, self.layout.objectness * self._others)
            case MemberOf(group):
                fit = Fit.plain(self.presence(group))
            case Not(inner) if not isinstance(inner, Unparsed):
                fit = Fit.plain(1 - self._spatial(inner).truth)
            case AnyOf(options):
                fit = _either([self._spatial(option) for option in options])
            case _:
                fit = Fit.plain(np.ones(len(self.layout)))
        return Fit(_SLIP * (1 + np.tanh(fit.preference / 8)) * (1 - fit.truth) + fit.truth, fit.preference)

    def _related_to(self, related: Related, phrase: Phrase, figures: Shapes | None) -> Fit:
        if related.relation is Relation.OTHER_THAN:
            single = phrase.quantifier is Quantifier.THE and not is_group(phrase)
            return Fit.plain(1 - (self.match(phrase).posterior(MISSING_LANDMARK) if single else self.presence(phrase)))
        if related.relation is Relation.SAME_COLOUR_AS:
            return Fit.plain(self.looks.evidence.colour_likeness()).for_any(self.presence(phrase) * self._others)
        landmarks = self.landmarks(phrase)
        if related.relation in (Relation.INSIDE, Relation.ON) and phrase.arrangement and figures is None:
            return Fit.plain(self.presence(phrase))
        pairs = self._pairs(figures, landmarks.shapes)
        fit = relations.relate(related.relation, related.degree, pairs, self.seat(related.viewpoint), self.factors)
        return fit.for_any(landmarks.presence * (1 - landmarks.members.T if figures is None else 1))

    def _amid(self, relation: Relation, phrases: list[Phrase], figures: Shapes | None) -> Fit:
        """Between two landmarks or among several; a counted landmark is taken apart into its members."""
        pairs = self._pairs(figures, self.layout.shapes)
        allowed = self._others if figures is None else np.ones((len(figures), 1))
        ends = [
            self.presence(
                replace(one, count=None, arrangement=None, quantifier=Quantifier.ALL) if is_group(one) else one
            )
            * allowed
            for one in phrases
        ]
        many = len(phrases) > 2 or (len(phrases) == 1 and (phrases[0].arrangement or (phrases[0].count or 2) > 2))
        if relation is Relation.SURROUNDED_BY or many:
            each = [relations.surrounded(pairs, np.max(ends, axis=0))]
            if len(ends) > 1:
                near = relations.relate(Relation.NEXT_TO, relations.Degree.PLAIN, pairs, Seat.CAMERA, self.factors)
                each += [near.for_any(end) for end in ends]
            return reduce(Fit.__and__, each)
        return relations.between(pairs, ends[0], ends[-1], self.factors)

    def _compare(
        self,
        constraints: list[Constraint],
        fit: Fit,
        shapes: Shapes,
        *,
        within_group: bool = False,
        groups: Groups | None = None,
    ) -> tuple[Fit, dict[Constraint, Fit]]:
        """Adds places and then ranks, each among the rivals that the constraints before it leave."""
        parts = {}
        for constraint in sorted(constraints, key=lambda one: one.place if isinstance(one, Ranked) else 0):
            comparison = Comparison(self.layout, shapes, fit.truth, self.seat(None), within_group=within_group)
            parts[constraint] = self._comparative(constraint, comparison, groups)
            fit &= parts[constraint]
        return fit, parts

    def _comparative(self, constraint: Constraint, comparison: Comparison, groups: Groups | None) -> Fit:
        match constraint:
            case Toward(scales, viewpoint):
                return self._seen_from(viewpoint, scales, comparison, groups).toward(scales)
            case Ranked(scales, place, anchor, viewpoint):
                comparison = self._seen_from(viewpoint, scales, comparison, groups)
                if anchor is None:
                    return comparison.ranked(scales, place)
                return self._ranked_from(anchor, constraint, comparison, groups)
            case Bearing(hour, None, viewpoint):
                offsets = (comparison.shapes.centre - self.layout.middle) / self.layout.half_extent
                along = offsets @ relations.clock_direction(hour, self.seat(viewpoint))
                cosine = along / (np.linalg.norm(offsets, axis=1) + 1e-9)
                return Fit(np.clip(0.5 + cosine, 0.02, 1), 6 * cosine + 3 * along)
            case Not(inner):
                fit = Fit.plain(comparison.rivals) & self._comparative(inner, comparison, groups)
                wins = meant(fit, ambiguous_speech=1) / (comparison.rivals + 1e-12)
                return Fit(np.clip(1 - wins, _SLIP, 1), np.zeros_like(wins))
            case AnyOf(options):
                return _either([self._comparative(option, comparison, groups) for option in options])
        fit = self._spatial(constraint)
        return fit if groups is None else Fit(groups.shares @ fit.truth, groups.shares @ fit.preference)

    def _seen_from(
        self, viewpoint: Person | None, scales: tuple[Scale, ...], comparison: Comparison, groups: Groups | None
    ) -> Comparison:
        stacked = 0.0
        if groups is None and self.layout.has_depth and UPRIGHT.intersection(scales):
            stacked = float((np.maximum(self._on, self._on.T).max(axis=1) * comparison.rivals).max())
            stacked = min(1.0, 2 * stacked / (comparison.rivals.max() + 1e-12))
        return replace(comparison, seat=self.seat(viewpoint), stacked=stacked)

    def _ranked_from(
        self, anchor: Phrase | Person, ranked: Ranked, comparison: Comparison, groups: Groups | None
    ) -> Fit:
        scales = ranked.scales or (Scale.NEAR,)
        if isinstance(anchor, Person):
            distance = distance_from(self.seat(anchor), comparison.shapes, self.layout)
            return replace(comparison, anchor_distance=distance).ranked(scales, ranked.place)
        landmarks = self.landmarks(anchor)
        shared = landmarks.members.T if groups is None else np.minimum(groups.members @ landmarks.members.T, 1)
        presence = landmarks.presence * (1 - shared) + 1e-12
        separation = self._pairs(None if groups is None else comparison.shapes, landmarks.shapes).separation
        # The distance to the nearest landmark, where doubt about a landmark counts as further distance.
        doubt = np.log(presence.max(axis=1, keepdims=True) / presence)
        distance = (separation + doubt * (1 + separation)).min(axis=1)
        exists = 1 - (1 - np.minimum(presence, 1)).prod(axis=1)
        comparison = replace(comparison, anchor_distance=distance, rivals=comparison.rivals * exists)
        return comparison.ranked(scales, ranked.place) & Fit.plain(exists)

    def _match_within(
        self, group: Phrase, own: Fit, parts: dict[Constraint, Fit], comparative: list[Constraint]
    ) -> Match:
        """Ranks count within one group, so each likely group is tried in turn."""
        groups = self.groups(group)
        posterior = _posterior(groups.fit)
        tried = np.argsort(-posterior, kind="stable")[:_GROUPS_TRIED]
        weights = posterior[tried] * posterior.sum() / (posterior[tried].sum() + 1e-300)
        regardless = own.truth / parts[MemberOf(group)].truth.clip(1e-12)
        fits = [
            self._compare(comparative, Fit(regardless * members, own.preference), self.layout.shapes, within_group=True)
            for members in np.maximum(groups.members[tried], 1e-4)
        ]
        likelihood = weights @ [meant(fit) for fit, _ in fits]
        nothing = 1 - weights @ [1 - none_fits(fit) for fit, _ in fits]
        fit = Fit(own.truth, np.log(likelihood / (own.truth + 1e-12) + 1e-12))
        return Match(fit, likelihood, float(nothing), tuple((parts | fits[0][1]).items()))

    def _match_group(self, phrase: Phrase) -> Match:
        """Several objects at once: the truth of each is the probability that it is one of them."""
        loose = self.match(replace(phrase, count=None, arrangement=None))
        groups = self.groups(phrase)
        if not len(groups.members):
            return Match(Fit.plain(_SLIP * loose.fit.truth), _SLIP * loose.likelihood, 1.0, loose.parts)
        likelihood = meant(groups.fit) @ groups.shares + _SLIP**2 * loose.likelihood
        return Match(Fit.plain(_posterior(groups.fit) @ groups.members), likelihood, none_fits(groups.fit), loose.parts)


def _posterior(fit: Fit) -> Floats:
    return Match(fit, meant(fit), none_fits(fit), ()).posterior(MISSING_LANDMARK)


def _either(options: list[Fit]) -> Fit:
    truths = np.stack([option.truth for option in options], axis=1)
    preferences = np.stack([option.preference - option.preference.max() for option in options], axis=1)
    return Fit(truths, preferences).for_any(np.ones(len(options)))
