"""Where something is to be put: "left of the bowl", "in the back corner"."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit
from typing_extensions import Self

from whichone.base.arrays import Floats, to_the_right
from whichone.language.concepts import Evidence
from whichone.language.program import (
    HOSTING,
    SIZES,
    Constraint,
    Degree,
    Goal,
    Move,
    Not,
    Parse,
    Person,
    Phrase,
    Program,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
)
from whichone.language.trees import landmarks_of
from whichone.perception import Fixture, FixtureKind
from whichone.perception.shapes import Shapes
from whichone.reasoning import relations
from whichone.reasoning.belief import Belief
from whichone.reasoning.choice import Fit
from whichone.reasoning.layout import Layout
from whichone.reasoning.linking import EXACT_M, related
from whichone.reasoning.reading import Reading
from whichone.reasoning.reasoner import Reasoner
from whichone.reasoning.scales import DIRECTED, direction_of
from whichone.reasoning.tree import without_people

_PLACEABLE = {*HOSTING, *relations.DIRECTIONS, Relation.NEXT_TO, Relation.TOUCHING, Relation.BETWEEN, Relation.FAR_FROM}
_MOVE_M = {Degree.PLAIN: 0.1, Degree.JUST: 0.05, Degree.SLIGHTLY: 0.05, Degree.FAR: 0.2}
"""How far a move goes where no distance is said."""
_VAGUE = 0.4
_SIDES = (Relation.LEFT_OF, Relation.RIGHT_OF, Relation.IN_FRONT_OF, Relation.BEHIND)
_WIDEST_RAD, _SOFTNESS_RAD = np.radians([40, 2])
"""What is put "left of" a thing is more to its left than before or behind it."""
_ROOMY = 3
"""An object has sides to put things on if it is so many times as wide as they are."""


@dataclass(frozen=True, eq=False)
class Destination:
    goals: tuple[Goal, ...]
    """All hold at once. What is to bear the object is first, and a relation to a person has become a region."""
    landmarks: tuple[Belief, ...]
    """About each object that the goals name. Act only if all are `found`."""
    moved: int
    _readings: tuple[tuple[Reading, float], ...]

    @property
    def place(self) -> Goal:
        return self.goals[0]

    @property
    def own_landmarks(self) -> tuple[Belief, ...]:
        """Those of `relation`."""
        return self.landmarks[: len(landmarks_of(self.goals[:1]))] if self.relation else ()

    @property
    def relation(self) -> Relation | None:
        """ "To" is into a container, onto any other fixture, and next to an object."""
        relation = self.place.relation if isinstance(self.place, Related) else None
        if relation is not Relation.AT:
            return relation
        things = self._readings[0][0].layout.geometry.things
        if not isinstance(host := things[self.landmarks[0].members[0]] if things else None, Fixture):
            return Relation.NEXT_TO
        return Relation.INSIDE if host.kind is FixtureKind.CONTAINER else Relation.ON

    @property
    def host(self) -> int | None:
        """What is to bear the object."""
        return self.landmarks[0].members[0] if self.relation in HOSTING else None

    def of(self, moved: int) -> Self:
        """The same place for another object."""
        return replace(self, moved=moved)

    def score(self, positions_m: Floats) -> Floats:
        """From 0 to 1: how well the moved object would be at the destination with its centre at each position.

        `positions_m` is (n, 2 or 3) in table coordinates; the height is ignored. Free space is not judged.
        """
        first = (
            replace(self.place, relation=self.relation)
            if isinstance(self.place, Related) and self.relation
            else self.place
        )
        return self._score((first, *self.goals[1:]), positions_m)

    def score_on_host(self, positions_m: Floats) -> Floats:
        """As `score`, for positions that are known to be on or in the host."""
        return self._score(self.goals[1:], positions_m)

    def _score(self, goals: tuple[Goal, ...], positions_m: Floats) -> Floats:
        if not len(positions_m):
            return np.zeros(0)
        moves, places = [goal for goal in goals if isinstance(goal, Move)], positions_m[:, :2]
        scores = np.zeros(len(places))
        for reading, prior in self._readings:
            fits = [self._fit(goal, reading, places) for goal in goals if not isinstance(goal, Move)]
            scores += prior * np.prod([*fits, _at_end_of(moves, self.moved, reading, places)], axis=0)
        return scores

    @property
    def _has_one_side(self) -> bool:
        return sum(isinstance(goal, Related) and goal.relation in _SIDES for goal in self.goals) == 1

    def _fit(self, goal: Constraint, reading: Reading, places_m: Floats) -> Floats:
        figures = _standing_at(places_m, reading.layout, self.moved)
        match goal:
            case Toward():
                return _in_region(goal, places_m, reading, self.host)
            case Not(Related(relation) as inner):
                inner = replace(inner, relation=Relation.INSIDE) if relation in HOSTING else inner
                return (1 - related(reading, inner, figures).truth) ** 4
            case Not(inner):
                return (1 - self._fit(inner, reading, places_m)) ** 4
            case Related(relation, (Phrase() as host, *_)) if relation in HOSTING:
                landmarks = reading.landmarks(host)
                offsets = np.linalg.norm(places_m[:, None] - landmarks.shapes.centre, axis=2)
                return (np.exp(-((offsets / landmarks.shapes.radius) ** 2)) * landmarks.presence).max(axis=1)
            case Related(relation, (Phrase() as landmark,)) if relation in _SIDES and self._has_one_side:
                axis = direction_of(relations.DIRECTIONS[relation], reading.perspective(goal.viewpoint))
                landmarks = reading.landmarks(landmark)
                offsets = places_m - landmarks.shapes.centre[landmarks.presence.argmax()]
                angles = np.arctan2(np.abs(offsets @ to_the_right(axis)), offsets @ axis)
                return _graded(related(reading, goal, figures)) * expit((_WIDEST_RAD - angles) / _SOFTNESS_RAD)
            case Related():
                return _graded(related(reading, goal, figures))
        return np.zeros(len(places_m))


def is_placeable(goal: Constraint, *, alone: bool) -> bool:
    """Things are put down from above. "Above" and "top" can only say where on a surface that is named too."""
    match goal:
        case Not(inner):
            return is_placeable(inner, alone=False)
        case Related(relation, landmarks):
            is_on_a_person = relation in HOSTING and any(isinstance(one, Person) for one in landmarks)
            is_upright = relation in (Relation.ABOVE, Relation.BELOW)
            return relation in _PLACEABLE and not (is_on_a_person or (alone and is_upright))
        case Toward(scales):
            return SIZES.isdisjoint(scales) and not (alone and scales in ((Scale.TOP,), (Scale.BOTTOM,)))
    return True


def destination_of(reasoner: Reasoner, belief: Belief, layout: Layout, evidence: Evidence) -> Destination | None:
    """The destination of the sentence that `belief` is about, if it names one."""
    if belief.parse is None or not (said := belief.parse.program.goals) or not len(layout):
        return None
    goals = tuple(map(_without_people, said))
    # What is being moved is not a landmark: "put the mug next to the other mug".
    others = replace(layout, objectness=np.where(np.isin(range(len(layout)), belief.members), 1e-6, layout.objectness))
    landmarks = tuple(
        reasoner.ground([Parse(Program(one), 1.0, ())], others, evidence, wrong_pick_cost=belief.wrong_pick_cost)
        for one in landmarks_of(goals)
    )
    match goals:
        case (Related(Relation.AT) as at, Toward() as region, *rest) if landmarks:
            goals = (*_part_of(at, region, landmarks[0].members[0], belief.members[0], layout), *rest)
    return Destination(goals, landmarks, belief.members[0], tuple(reasoner.readings(Phrase(goals), others, evidence)))


def _part_of(at: Related, region: Toward, host: int, moved: int, layout: Layout) -> tuple[Goal, ...]:
    """ "On the left side of the tray" is on it, but the left side of a mug has no room, and means beside it."""
    if layout.geometry.is_fixture[host]:
        return at, region
    side = next((one for one in _SIDES if (relations.DIRECTIONS[one],) == region.scales), None)
    if side and layout.shapes.radius[host] < _ROOMY * layout.shapes.radius[moved]:
        return (replace(at, relation=side, viewpoint=region.viewpoint),)
    return replace(at, relation=Relation.ON), region


def _without_people(goal: Any) -> Any:
    if isinstance(goal, Not):
        return Not(_without_people(goal.constraint))
    place = without_people(goal)
    return Toward(place.scales, place.viewpoint) if isinstance(place, Ranked) else place


def _at_end_of(moves: list[Move], moved: int, reading: Reading, places_m: Floats) -> Floats:
    if not moves:
        return np.ones(len(places_m))
    shapes = reading.layout.shapes
    end, tolerance_m = shapes.centre[moved], EXACT_M
    for move in moves:
        length = _MOVE_M[move.degree] if move.distance is None else move.distance.amount
        length *= 2 * shapes.radius[moved] if move.distance and move.distance.in_widths else 1
        tolerance_m += _VAGUE * length * (move.distance is None)
        end = end + length * _heading(move, shapes.centre[moved], reading)
    return np.exp(-((np.linalg.norm(places_m - end, axis=1) / tolerance_m) ** 2) / 2)


def _heading(move: Move, start: Floats, reading: Reading) -> Floats:
    """Forward is the robot's, and closer is to the speaker, unless the sentence says otherwise."""
    if move.way not in (Scale.NEAR, Scale.FAR):
        lengthways = Person.ROBOT if move.way in (Scale.FRONT, Scale.BACK) else None
        return direction_of(move.way, reading.perspective(move.viewpoint or lengthways))
    if isinstance(move.anchor, Phrase):
        landmarks = reading.landmarks(move.anchor)
        towards = landmarks.shapes.centre[landmarks.presence.argmax()] - start
    else:
        towards = -reading.perspective(move.anchor or Person.SPEAKER).forward
    return towards / (np.linalg.norm(towards) + 1e-9) * (1 if move.way is Scale.NEAR else -1)


def _graded(fit: Fit) -> Floats:
    best = np.argmax(np.log(fit.truth + 1e-12) + fit.preference)
    return fit.truth * np.exp(np.minimum(fit.preference - fit.preference[best], 0) / 4)


def _standing_at(positions_m: Floats, layout: Layout, moved: int) -> Shapes:
    shapes = layout.shapes.take(np.full(len(positions_m), moved))
    return Shapes(positions_m, shapes.reach, positions_m, np.zeros(len(shapes)), shapes.top - shapes.bottom)


def _in_region(region: Toward, positions_m: Floats, reading: Reading, host: int | None) -> Floats:
    """Regions divide the host, or else the table, as far as it was seen."""
    layout, perspective = reading.layout, reading.perspective(region.viewpoint)
    middle, half = layout.middle, layout.half_extent + layout.unit
    if host is not None:
        middle, half = (
            layout.shapes.centre[host],
            np.array([layout.shapes.reach_along(axis)[host] for axis in np.eye(2)]),
        )
    elif layout.has_depth and layout.view and (support := layout.view.support) and len(support.outline_m):
        low, high = support.outline_m.min(axis=0), support.outline_m.max(axis=0)
        middle, half = (low + high) / 2, (high - low) / 2 + 1e-6
    share = (positions_m - middle) / half
    sides = [direction_of(scale, perspective) for scale in region.scales if scale in DIRECTED | {Scale.NEAR, Scale.FAR}]
    outer = 0.6 if {Scale.EDGE, Scale.CORNER}.intersection(region.scales) else 0.3
    scores = [expit(8 * (share @ side - outer)) for side in sides]
    if len(sides) == 1:
        sideways = np.abs(share @ to_the_right(sides[0]))
        scores.append(expit(8 * (sideways - outer)) if Scale.CORNER in region.scales else np.exp(-(sideways**2) / 2))
    elif not sides and Scale.CORNER in region.scales:
        scores.append(expit(8 * (np.abs(share).min(axis=1) - outer)))
    elif not sides and Scale.EDGE in region.scales:
        scores.append(expit(8 * (np.abs(share).max(axis=1) - outer)))
    elif not sides:
        scores.append(np.exp(-3 * (share**2).sum(axis=1)))
    return np.prod(scores, axis=0)
