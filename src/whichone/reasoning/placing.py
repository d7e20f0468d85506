"""Where something is to be put: "left of the bowl", "in the back corner"."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats
from whichone.language.concepts import Evidence
from whichone.language.program import Parse, Phrase, Program, Related, Relation, Scale, Toward
from whichone.perception.shapes import Shapes
from whichone.reasoning.belief import Belief
from whichone.reasoning.choice import Fit
from whichone.reasoning.layout import Layout
from whichone.reasoning.linking import related
from whichone.reasoning.reading import Reading
from whichone.reasoning.reasoner import Reasoner
from whichone.reasoning.scales import DIRECTED, direction_of
from whichone.reasoning.tree import without_people


@dataclass(frozen=True, eq=False)
class Destination:
    place: Related | Toward
    """A relation to objects, or a region of the table; a relation to a person has become a region."""
    landmarks: tuple[Belief, ...]
    """About each object that the relation names. Act only if all are `found`."""
    moved: int
    _readings: tuple[tuple[Reading, float], ...]

    @property
    def relation(self) -> Relation | None:
        return self.place.relation if isinstance(self.place, Related) else None

    def score(self, positions_m: Floats) -> Floats:
        """From 0 to 1: how well the moved object would be at the destination with its centre at each position.

        `positions_m` is (n, 2 or 3) in table coordinates; the height is ignored. Free space is not judged.
        """
        if not len(positions_m):
            return np.zeros(0)
        return np.sum([prior * self._score(reading, positions_m[:, :2]) for reading, prior in self._readings], axis=0)

    def _score(self, reading: Reading, positions_m: Floats) -> Floats:
        if isinstance(self.place, Toward):
            return _in_region(self.place, positions_m, reading)
        layout = reading.layout
        if self.relation in (Relation.ON, Relation.INSIDE):
            landmarks = reading.landmarks(next(one for one in self.place.landmarks if isinstance(one, Phrase)))
            offsets = np.linalg.norm(positions_m[:, None] - landmarks.shapes.centre, axis=2)
            return (np.exp(-((offsets / landmarks.shapes.radius) ** 2)) * landmarks.presence).max(axis=1)
        fit = related(reading, self.place, _standing_at(positions_m, layout, self.moved))
        return _graded(fit)


def destination_of(reasoner: Reasoner, belief: Belief, layout: Layout, evidence: Evidence) -> Destination | None:
    """The destination of the sentence that `belief` is about, if it names one."""
    if belief.parse is None or belief.parse.program.destination is None or not len(layout):
        return None
    said = without_people(belief.parse.program.destination)
    place = said if isinstance(said, Related | Toward) else Toward(said.scales, said.viewpoint)  # type: ignore[union-attr]
    moved = belief.members[0]
    # What is being moved is not a landmark: "put the mug next to the other mug".
    others = replace(layout, objectness=np.where(np.isin(range(len(layout)), belief.members), 1e-6, layout.objectness))
    phrases = [one for one in place.landmarks if isinstance(one, Phrase)] if isinstance(place, Related) else []
    landmarks = tuple(
        reasoner.ground([Parse(Program(one), 1.0, ())], others, evidence, wrong_pick_cost=belief.wrong_pick_cost)
        for one in phrases
    )
    return Destination(place, landmarks, moved, tuple(reasoner.readings(Phrase((place,)), others, evidence)))


def _graded(fit: Fit) -> Floats:
    best = np.argmax(np.log(fit.truth + 1e-12) + fit.preference)
    return fit.truth * np.exp(np.minimum(fit.preference - fit.preference[best], 0) / 4)


def _standing_at(positions_m: Floats, layout: Layout, moved: int) -> Shapes:
    shapes = layout.shapes.take(np.full(len(positions_m), moved))
    return Shapes(positions_m, shapes.reach, positions_m, np.zeros(len(shapes)), shapes.top - shapes.bottom)


def _in_region(region: Toward, positions_m: Floats, reading: Reading) -> Floats:
    """Regions divide the table as far as it was seen."""
    layout, perspective = reading.layout, reading.perspective(region.viewpoint)
    middle, half = layout.middle, layout.half_extent + layout.unit
    if layout.has_depth and layout.view and (support := layout.view.support) and len(support.outline_m):
        low, high = support.outline_m.min(axis=0), support.outline_m.max(axis=0)
        middle, half = (low + high) / 2, (high - low) / 2 + 1e-6
    share = (positions_m - middle) / half
    sides = [direction_of(scale, perspective) for scale in region.scales if scale in DIRECTED | {Scale.NEAR, Scale.FAR}]
    outer = 0.6 if {Scale.EDGE, Scale.CORNER}.intersection(region.scales) else 0.3
    scores = [expit(8 * (share @ side - outer)) for side in sides]
    if len(sides) == 1:
        sideways = np.abs(share @ (sides[0][::-1] * (1, -1)))
        scores.append(expit(8 * (sideways - outer)) if Scale.CORNER in region.scales else np.exp(-(sideways**2) / 2))
    elif not sides and Scale.CORNER in region.scales:
        scores.append(expit(8 * (np.abs(share).min(axis=1) - outer)))
    elif not sides and Scale.EDGE in region.scales:
        scores.append(expit(8 * (np.abs(share).max(axis=1) - outer)))
    elif not sides:
        scores.append(np.exp(-3 * (share**2).sum(axis=1)))
    return np.prod(scores, axis=0)
