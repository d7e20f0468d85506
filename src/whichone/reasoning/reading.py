"""Evaluates a program on a scene from the leaves up, with one person's side as the default viewpoint."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.program import Constraint, MemberOf, Person, Phrase, Quantifier, is_group, is_plural
from whichone.reasoning.appearance import AppearanceCache, is_visual
from whichone.reasoning.choice import Fit
from whichone.reasoning.comparing import compare, is_comparative
from whichone.reasoning.groups import Groups, find_groups
from whichone.reasoning.layout import Layout, Perspective
from whichone.reasoning.linking import own_fits
from whichone.reasoning.matches import Landmarks, Match, Parts
from whichone.reasoning.relation_model import RelationModel
from whichone.reasoning.scales import Comparison
from whichone.reasoning.tree import understood

_GROUPS_TRIED = 4
_NO_GROUP = 1e-3


class Reading:
    """Each phrase is evaluated once, so the cost is linear in the clauses."""

    def __init__(self, layout: Layout, looks: AppearanceCache, relations: RelationModel, viewpoint: Person) -> None:
        self.layout, self.looks, self.relations, self.viewpoint = layout, looks, relations, viewpoint
        self._matches: dict[Phrase, Match] = {}
        self._groups: dict[Phrase, Groups] = {}

    def perspective(self, viewpoint: Person | None) -> Perspective:
        return self.layout.perspective(viewpoint or self.viewpoint)

    def match(self, phrase: Phrase) -> Match:
        if phrase not in self._matches:
            self._matches[phrase] = self._match_group(phrase) if is_group(phrase) else self.match_among(phrase)
        return self._matches[phrase]

    def match_among(self, phrase: Phrase, prior: Floats | None = None) -> Match:
        """The phrase as said of single objects, out of those that `prior` leaves in the running."""
        constraints = understood(phrase.constraints)
        start = Fit.plain(self.layout.prior(phrase) if prior is None else prior)
        parts = self._own_parts([one for one in constraints if not is_comparative(one)], start)
        own = reduce(Fit.__and__, parts.values(), start)
        comparative = list(filter(is_comparative, constraints))
        if not comparative:
            return Match.of(self.layout, own, parts)
        comparison = Comparison(
            self.relations, self.layout, self.layout.shapes, own.truth, self.perspective(None), plural=is_plural(phrase)
        )
        if group := next((one.group for one in constraints if isinstance(one, MemberOf)), None):
            if is_group(group) and len(self.groups(group)):
                return self._match_within(group, start, parts, comparative, comparison)
            comparison = replace(comparison, whole=self.presence(group))
        fit, compared = compare(self, comparative, own, comparison)
        return Match.of(self.layout, fit, parts | compared)

    def presence(self, phrase: Phrase, *, is_target: bool = False) -> Floats:
        """For each object, the probability that the phrase covers it, given that it was said."""
        match = self.match(phrase)
        if is_group(phrase):
            return match.fit.truth
        if phrase.quantifier is Quantifier.ALL:
            return match.fits(is_target=is_target)
        return match.would_do(is_target=is_target)

    def landmarks(self, phrase: Phrase) -> Landmarks:
        if is_group(phrase) and len(groups := self.groups(phrase)):
            presence = Match.of(self.layout, groups.fit).would_do()
            return Landmarks(groups.shapes(self.layout.shapes), groups.members.astype(float), presence)
        return Landmarks(self.layout.shapes, np.eye(len(self.layout)), self.presence(phrase))

    def groups(self, phrase: Phrase) -> Groups:
        """Names and adjectives are true of each member; places and relations of the group as a whole."""
        if phrase not in self._groups:
            self._groups[phrase] = self._find_groups(phrase)
        return self._groups[phrase]

    def _own_parts(self, constraints: Sequence[Constraint], start: Fit) -> Parts:
        """The constraints that an object meets or fails whatever its rivals are, the costly ones last."""
        costly = [one for one in constraints if is_visual(one) and not self.looks.is_cheap(one)]
        parts = own_fits(self, [one for one in constraints if one not in costly])
        if costly:
            bound = reduce(Fit.__and__, parts.values(), start).truth
            parts |= zip(costly, map(Fit.plain, self.looks.narrowed(costly, bound)), strict=True)
        return {one: parts[one] for one in constraints}

    def _find_groups(self, phrase: Phrase) -> Groups:
        constraints = understood(phrase.constraints)
        belongs = self.match(Phrase(tuple(filter(is_visual, constraints)))).fit.truth
        singly = self.match(Phrase(phrase.constraints))
        merit = np.log(singly.fit.truth + 1e-12) + singly.fit.preference
        groups = find_groups(self.layout, belongs, merit, self.layout.geometry.on, phrase.count, phrase.arrangement)
        if not len(groups):
            return groups
        fit = groups.fit
        if phrase.count and not any(map(is_visual, constraints)):
            alike = ((groups.shares @ self.looks.evidence.colour_likeness()) * groups.shares).sum(axis=1)
            fit &= Fit.preferring(self.layout.calibration["sharpness"]["superlative"] * alike)  # "the group of five"
        for constraint, of_members in singly.parts.items():
            if not is_visual(constraint) and not is_comparative(constraint):
                fit &= groups.averaged(of_members)
        comparison = Comparison(
            self.relations, self.layout, groups.shapes(self.layout.shapes), fit.truth, self.perspective(None), groups
        )
        return replace(groups, fit=compare(self, list(filter(is_comparative, constraints)), fit, comparison)[0])

    def _match_within(
        self, group: Phrase, start: Fit, parts: Parts, comparative: list[Constraint], comparison: Comparison
    ) -> Match:
        """Ranks count within one group, so each likely group is tried in turn."""
        groups = self.groups(group)
        posterior = Match.of(self.layout, groups.fit).posterior()
        regardless = reduce(Fit.__and__, (fit for one, fit in parts.items() if one != MemberOf(group)), start)
        covered = groups.covering(self.layout)
        promise = posterior * (covered * regardless.truth).max(axis=1)
        tried = np.argsort(-promise, kind="stable")[:_GROUPS_TRIED]
        weights = posterior[tried] * promise.sum() / (promise[tried].sum() + 1e-300)
        within = [
            Match.of(
                self.layout,
                *compare(self, comparative, regardless & Fit.plain(inside), replace(comparison, whole=members)),
            )
            for inside, members in zip(covered[tried], groups.members[tried].astype(float), strict=True)
        ]
        likelihood = weights @ [match.likelihood for match in within]
        nothing = max(0.0, 1 - weights @ [1 - match.nothing for match in within])
        truth = np.minimum(weights @ [match.fit.truth for match in within], 1)
        fit = Fit(truth, np.log(likelihood / (truth + 1e-12) + 1e-12))
        return Match(fit, likelihood, nothing, parts | within[0].parts, self.layout)

    def _match_group(self, phrase: Phrase) -> Match:
        """Several objects at once: the truth of each is the probability that it is one of them."""
        singly, groups = self.match(Phrase(phrase.constraints)), self.groups(phrase)
        if not len(groups):
            fit = Fit.plain(_NO_GROUP * singly.fit.truth)
            return replace(singly, fit=fit, likelihood=_NO_GROUP * singly.likelihood, nothing=1.0)
        whole = Match.of(self.layout, groups.fit)
        likelihood = whole.likelihood @ groups.shares + _NO_GROUP**2 * singly.likelihood
        fit = Fit.plain(whole.posterior() @ groups.members)
        return replace(singly, fit=fit, likelihood=likelihood, nothing=whole.nothing)
