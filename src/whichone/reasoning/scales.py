"""Places, sizes, superlatives and ordinals: words whose meaning depends on the other candidates."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logsumexp

from whichone.base.arrays import Bools, Floats, to_the_right
from whichone.language.program import SIZES, Scale
from whichone.perception.shapes import Shapes
from whichone.reasoning.choice import Fit, count_distribution, either, some_other
from whichone.reasoning.groups import Groups
from whichone.reasoning.layout import Layout, Perspective
from whichone.reasoning.neighbours import surrounded
from whichone.reasoning.relation_model import RelationModel
from whichone.reasoning.speech import TIE, Speech, at_least

SIDES = {Scale.LEFT, Scale.RIGHT}
UPRIGHT = {Scale.TOP, Scale.BOTTOM}
DIRECTED = SIDES | UPRIGHT | {Scale.FRONT, Scale.BACK}

_LINE_SPREAD = 9.0
"""The ratio of variances from which objects form a single line."""
_END_SHARE = 0.3
"""How much of the rivals' range "the leftmost ones" covers."""


def direction_of(scale: Scale, perspective: Perspective) -> Floats:
    """The unit vector towards the named side, for someone at `perspective`."""
    axis = perspective.rightward if scale in SIDES else perspective.forward
    return axis if scale in (Scale.RIGHT, Scale.BACK, Scale.TOP, Scale.FAR) else -axis


def log_size(scale: Scale, shapes: Shapes, has_depth: bool) -> Floats:
    """Greater for objects of which the word is truer."""
    least = 0.01 if has_depth else 1.0
    length, width, height = (
        np.maximum(side, least) for side in (shapes.length, shapes.width, shapes.top - shapes.bottom)
    )
    match scale:
        case Scale.BIG | Scale.SMALL:
            # Surface, not volume: people call a large flat book big.
            size = np.sqrt(length * width + height * (length + width))
        case Scale.TALL | Scale.SHORT:
            size = height
        case Scale.LONG:
            size = np.maximum(length, height)
        case Scale.WIDE:
            size = length
        case _:
            size = np.minimum(width, height)
    return -np.log(size) if scale in (Scale.SMALL, Scale.SHORT, Scale.THIN) else np.log(size)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Orders objects among the rivals that the rest of their description leaves."""

    relations: RelationModel
    layout: Layout
    shapes: Shapes
    """What is ordered: the layout's objects, groups of them, or places on the table."""
    rivals: Floats
    """For each, the probability that it is in the running."""
    perspective: Perspective
    groups: Groups | None = None
    """The groups that `shapes` stands for, if it does."""
    plural: bool = False
    """Whether all that are at the named end are wanted, and not the best one."""
    stacked: float = 0.0
    """The probability that some of the rivals lie on others, so that "top" is about height."""
    whole: Floats | None = None
    """Membership of the group within which places count; by default they count within the scene."""
    anchor_distance: Floats | None = None
    """In units, from whatever NEAR and FAR are measured from; by default the person at `perspective`."""

    def toward(self, scales: tuple[Scale, ...]) -> Fit:
        """ "On the left" is true of what is in the left half, and of what is left of a rival."""
        if self.plural:
            return Fit.plain(np.prod([self._in_that_half(scale, scales) for scale in scales], axis=0))
        truth = np.ones(len(self.shapes))
        for scale in scales:
            score = self._score(scale, scales)
            beats = self._speech.clearly(score[:, None] - score - TIE)
            beats_rival = 1 - (1 - self.rivals * beats * self._others).prod(axis=1)
            truth *= 1 - (1 - self._absolutely(scale, score)) * (1 - beats_rival)
        return Fit(truth, self._sharpness["plain"] * self._joint_score(scales))

    def ranked(self, scales: tuple[Scale, ...], place: int = 1) -> Fit:
        if not scales:
            return self._bare_ordinal(place)
        is_plain = place == len(scales) == 1 and self.shapes is self.layout.shapes and not self.plural
        if (
            is_plain
            and self.anchor_distance is None
            and (fit := self.relations.first(self.layout, scales[0], self.rivals))
        ):
            return fit
        score = self._sharpness["superlative"] * self._joint_score(scales)
        if place == 1 and self.plural:
            tie = max(self._sharpness["superlative"] * TIE, _END_SHARE * float(np.ptp(score[self._likely])))
            outdone = self.rivals * expit(score - score[:, None] - tie) * self._others
            return Fit.plain((1 - outdone).prod(axis=1))
        if place == 1:
            # "The leftmost mug" is loosely said of the only mug, if that is on the left.
            there = np.prod([self._absolutely(one, self._score(one, scales)) for one in scales], axis=0)
            lone = np.maximum(self._speech.loosely * there, self._speech.barely)
            return Fit(lone + (1 - lone) * some_other(self.rivals), score)
        if not 1 < place <= len(score):
            return Fit.plain(np.full(len(score), 1e-6))
        ahead = self.rivals * expit(score - score[:, None]) * self._others
        in_place = count_distribution(ahead, place - 1)[:, -1]
        too_few = count_distribution(self.rivals * self._others, place - 2).sum(axis=1)
        return Fit(
            np.clip(1 - too_few, 1e-6, 1) * (in_place if self.plural else 1),
            self._sharpness["ordinal"] * np.log(in_place + 1e-9),
        )

    def at_bearing(self, hour: float) -> Fit:
        offsets = (self.shapes.centre - self._middle) / self.layout.half_extent
        along = offsets @ self.perspective.towards_hour(hour)
        cosine = along / (np.linalg.norm(offsets, axis=1) + 1e-9)
        return Fit(np.clip(0.5 + cosine, self._speech.mistaken, 1), self._sharpness["plain"] * (2 * cosine + along))

    def _in_that_half(self, scale: Scale, together: tuple[Scale, ...]) -> Floats:
        """Past the midpoint of the rivals' range or, if they all stand together, on that side of the scene."""
        score = self._score(scale, together)
        likely = score[self._likely]
        if np.ptp(likely) < 2 * TIE:
            return self._absolutely(scale, score)
        middle = float(likely.min() + likely.max()) / 2
        if scale in DIRECTED - UPRIGHT and likely.min() > 0:
            middle = 0
        return self._speech.clearly(score - middle)

    def _bare_ordinal(self, place: int) -> Fit:
        """People count from the left along a single line that runs across, and otherwise from the near end.

        Shelves are counted from the top by some, and from the bottom by others.
        """
        geometry = self.layout.geometry
        if (
            self.shapes is self.layout.shapes
            and (levels := self._likely & geometry.is_fixture).any()
            and geometry.higher[levels][:, levels].any()
        ):
            return either([replace(self, stacked=1.0).ranked((end,), place) for end in sorted(UPRIGHT)])
        spread = self.rivals**2 @ (self.shapes.centre - self._centroid) ** 2
        across = spread @ np.abs(self.perspective.rightward) > _LINE_SPREAD * spread @ np.abs(self.perspective.forward)
        return self.ranked((Scale.LEFT if across else Scale.NEAR,), place)

    @property
    def _sharpness(self) -> dict[str, float]:
        """Scores are in units, or e-folds of size; these turn them into log weights."""
        return self.layout.calibration["sharpness"]

    @property
    def _speech(self) -> Speech:
        return self.layout.speech

    @property
    def _likely(self) -> Bools:
        return self.rivals >= self.rivals.max() / 2

    @property
    def _others(self) -> Floats:
        return 1 - np.eye(len(self.shapes))

    @property
    def _centroid(self) -> Floats:
        weights = self._company**2 + 1e-12
        return weights @ self.shapes.centre / weights.sum()

    @property
    def _company(self) -> Floats:
        return self.rivals if self.whole is None else self.whole

    @property
    def _middle(self) -> Floats:
        return self.layout.middle if self.whole is None else self._centroid

    def _joint_score(self, scales: tuple[Scale, ...]) -> Floats:
        scores = [self._score(scale, scales) for scale in dict.fromkeys(scales)]
        return sum(scores, np.zeros(len(self.shapes))) / np.sqrt(max(len(scores), 1))

    def _score(self, scale: Scale, together: tuple[Scale, ...]) -> Floats:
        """Greater towards the named end. Scales that name one place together ("back", "edge") shape each other."""
        layout, shapes = self.layout, self.shapes
        place = (shapes.centre - self._middle) / layout.unit
        sides = [direction_of(other, self.perspective) for other in together if other in DIRECTED]
        match scale:
            case _ if scale in SIZES:
                return self._sharpness["size"] * log_size(scale, shapes, layout.has_depth)
            case Scale.NEAR | Scale.FAR:
                return self._distance() * (1 if scale is Scale.FAR else -1)
            case Scale.MIDDLE if sides:
                return -layout.calibration["middle"]["offset"] * np.abs(place @ to_the_right(sides[0]))
            case Scale.MIDDLE:
                return self._centrality(place)
            case Scale.EDGE | Scale.CORNER if sides:
                return np.zeros(len(shapes))
            case Scale.EDGE | Scale.CORNER:
                return self._outwardness(scale)
        along = place @ direction_of(scale, self.perspective)
        if scale in UPRIGHT and not SIDES.intersection(together):
            height = (3 * shapes.bottom + shapes.top) / 4 / layout.unit * (1 if scale is Scale.TOP else -1)
            return self.stacked * self._sharpness["height"] * height + (1 - self.stacked) * along
        return along

    def _distance(self) -> Floats:
        if self.anchor_distance is not None:
            return self.anchor_distance
        return self.layout.distance_from(self.perspective, self.shapes)

    def _centrality(self, place: Floats) -> Floats:
        """ "The middle mug" is the middle one of the mugs, or the mug in the middle of everything."""
        # People judge the middle by what they see, where the way from front to back is foreshortened.
        middle = self.layout.calibration["middle"]
        as_seen = np.array([1, middle["foreshortening"] if self.layout.has_depth else 1])
        offsets = (self.shapes.centre - self._centroid) / self.layout.unit * as_seen
        line = np.linalg.eigh(offsets.T * self._company**2 @ offsets)[1][:, -1]
        along = offsets @ line
        imbalance = np.abs(np.tanh(4 * (along[:, None] - along)) @ self._company)
        among_rivals = -middle["offset"] * np.linalg.norm(offsets, axis=1) - middle["imbalance"] * imbalance
        if self.whole is not None:
            amid = surrounded(self.layout, self.layout.pairs, self.whole * self._others)
            return among_rivals + middle["amid"] * amid.preference
        # The first sense is usual where the rivals are three, and loosely used where they are all that there is.
        are_three, are_all = np.exp(-2 * (self.rivals.sum() - 3) ** 2), self.rivals.mean() ** 4
        barely = self._speech.barely
        of_rivals = max(barely, (1 - barely) * are_three, self._speech.loosely * are_all)
        senses = self._sharpness["plain"] * np.stack([among_rivals, -np.linalg.norm(place * as_seen, axis=1)])
        senses -= logsumexp(senses, b=self.rivals + 1e-12, axis=1, keepdims=True)
        return logsumexp(senses, b=[[of_rivals], [1 - of_rivals]], axis=0) / self._sharpness["plain"]

    def _outwardness(self, scale: Scale) -> Floats:
        layout = self.layout
        if self.whole is not None:
            return np.linalg.norm(self.shapes.centre - self._centroid, axis=1) / layout.unit
        outward = np.abs(self.shapes.centre - layout.middle) / layout.half_extent
        share = outward.mean(axis=1) if scale is Scale.CORNER else np.linalg.norm(outward, ord=4, axis=1)
        return share * layout.half_extent.mean() / layout.unit

    def _absolutely(self, scale: Scale, score: Floats) -> Floats:
        """How true a plain word is with no rival to compare with: a place can be wrong, a size cannot."""
        speech = self._speech
        if scale in DIRECTED and not self.stacked:
            return at_least(speech.barely if scale in UPRIGHT else speech.mistaken, speech.vaguely(score))
        if scale in (Scale.NEAR, Scale.FAR):
            return at_least(speech.barely, speech.vaguely(score - score.mean()))
        if scale is Scale.MIDDLE:
            outward = np.linalg.norm((self.shapes.centre - self._middle) / self.layout.half_extent, axis=1)
            return at_least(speech.barely, speech.clearly(2 / 3 - outward))
        return np.full(len(score), 1 - speech.barely)
