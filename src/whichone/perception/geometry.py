"""The objects of one frame as shapes, with the measurements between them and what rests on what."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats
from whichone.base.boxes import box_intersections, boxes_of
from whichone.perception.factors import Factors, shipped_factors
from whichone.perception.objects import Fixture, SceneObject
from whichone.perception.pairs import Features, Pairs
from whichone.perception.shapes import Shapes
from whichone.perception.stacking import stacking_features, stacking_features_in_image
from whichone.perception.support import Support

BOX_SURFACE = np.array(
    [point for point in itertools.product(np.linspace(-0.5, 0.5, 5), repeat=3) if np.abs(point).max() == 0.5]
)
_MOST_POINTS = 600
_LEAST_POINTS = 20
_SAMPLE = 160
_STOREY_M = 0.1
_UNSURE = 0.3


@dataclass(frozen=True, eq=False)
class Relocation:
    thing: SceneObject
    centre: Floats
    """Of its footprint, on the axes of `Shapes`."""
    bottom: float
    bearers: tuple[tuple[SceneObject, str], ...]
    """What it then rests on, each with "on" or "inside"."""


@dataclass(frozen=True, eq=False)
class Geometry:
    """Objects are known by their index. Each measurement is made when it is first needed."""

    shapes: Shapes
    surfaces_m: Floats | None = None
    """(objects, points, 3) a sample of each object's surface on the table's axes; None without depth."""
    factors: Factors = field(default_factory=shipped_factors)
    things: Sequence[SceneObject] = ()
    support: Support | None = None
    moved: tuple[Relocation, ...] = ()

    @classmethod
    def of(cls, objects: Sequence[SceneObject], support: Support | None, factors: Factors) -> Self:
        """On the table's axes where the objects have positions, otherwise on the image."""
        if support is None or any(thing.position_m is None for thing in objects):
            boxes_px = boxes_of(objects)
            return cls(Shapes.from_boxes(boxes_px), None, factors, objects)
        clouds = [_surface_m(thing, support) for thing in objects]
        samples = [cloud[np.linspace(0, len(cloud) - 1, _SAMPLE).astype(int)] for cloud in clouds]
        return cls(Shapes.from_points(clouds), np.reshape(samples, (-1, _SAMPLE, 3)), factors, objects, support)

    def after(self, move: Relocation) -> "Geometry":
        if move.thing not in self.things:
            return self
        shapes, own = self.shapes, np.array([thing is move.thing for thing in self.things])
        shift = own[:, None] * np.column_stack([move.centre - shapes.centre, move.bottom - shapes.bottom])
        across, up = shift[:, :2], shift[:, 2]
        shapes = Shapes(shapes.centre + across, shapes.reach, shapes.base + across, shapes.bottom + up, shapes.top + up)
        surfaces_m = None if self.surfaces_m is None else self.surfaces_m + shift[:, None]
        return replace(self, shapes=shapes, surfaces_m=surfaces_m, moved=(*self.moved, move))

    @cached_property
    def is_fixture(self) -> Bools:
        return np.array([isinstance(thing, Fixture) for thing in self.things] or [False] * len(self.shapes), bool)

    @cached_property
    def levels_m(self) -> Floats:
        """The height of each one's own support."""
        if not (main := self.support):
            return np.zeros(len(self.shapes))
        return np.array([thing.support.height_over(main) if thing.support else 0.0 for thing in self.things])

    @cached_property
    def higher(self) -> Bools:
        """[upper, lower]: whether one is on a higher level, as of a shelf."""
        return self.levels_m[:, None] > self.levels_m + _STOREY_M

    @cached_property
    def unit(self) -> float:
        """The width of a typical object: the yardstick of "near" and "clearly", with or without depth."""
        radii = self.shapes.radius[~self.is_fixture]
        return float(2 * np.median(radii)) if len(radii) else 0.1

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.shapes, self.shapes, self.unit)

    @cached_property
    def on(self) -> Floats:
        """[upper, lower]: the probability that one object rests on another."""
        return self._resting("on")

    @cached_property
    def inside(self) -> Floats:
        """[inner, outer]: the probability that one object lies in another."""
        return self._resting("inside")

    @cached_property
    def rests_on(self) -> Bools:
        """[upper, lower]: whether one object weighs on another, by lying on or in it. Needs depth."""
        # People also say "in" of what stands in the bend of a cable; it weighs on nothing.
        return (np.maximum(self.on, self.inside) > 0.5) & (self._stacking_features["over"] > 0)

    def stacking(self, relation: str) -> tuple[str, Features]:
        """The name of the factor that judges "on" or "inside" here, and the features that it weighs."""
        return relation + "_in_image" * (self.surfaces_m is None), self._stacking_features

    def _resting(self, relation: str) -> Floats:
        """People say both "in" and "on" of a shelf."""
        apart = (
            self.higher
            | self.higher.T
            | self.is_fixture[:, None]
            | self.is_fixture
            | np.eye(len(self.shapes), dtype=bool)
        )
        truth = self.factors.truth(*self.stacking(relation)) * ~apart
        for column in np.flatnonzero(self.is_fixture).tolist():
            truth[:, column] = [_is_borne(thing, self.things[column]) for thing in self.things]
        for move in self.moved:
            truth[self.things.index(move.thing)] = [(thing, relation) in move.bearers for thing in self.things]
        return truth

    @cached_property
    def _stacking_features(self) -> Features:
        if self.surfaces_m is None:
            return stacking_features_in_image(self.shapes)
        return stacking_features(self.pairs, self.surfaces_m, self.levels_m)


def _is_borne(thing: SceneObject, fixture: SceneObject) -> float:
    """An object whose own fixture is not seen may be on one that surrounds it in the picture."""
    if isinstance(thing, Fixture) or thing.held_by:
        return 0.0
    if thing.fixture:
        return float(thing.fixture.id == fixture.id)
    shared = box_intersections(*(boxes_of([one]) for one in (thing, fixture)))
    return _UNSURE * float(shared.any())


def _surface_m(thing: SceneObject, support: Support) -> Floats:
    """Points of the object in table coordinates; the surface of its box where the sensor saw too little."""
    points = thing.points_m
    if thing.position_reliable and points is not None and len(points) >= _LEAST_POINTS:
        return support.to_table(points[:: 1 + len(points) // _MOST_POINTS])
    box = Rotation.from_quat(thing.orientation_xyzw or (0, 0, 0, 1)).apply(BOX_SURFACE * (thing.size_m or 0.05))
    return support.to_table(box + np.array(thing.position_m))
