"""Where the objects and the two people are."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from whichone.arrays import Floats
from whichone.errors import InputError
from whichone.language.program import Person
from whichone.perception.objects import SceneObject
from whichone.perception.support import Support
from whichone.perception.view import View
from whichone.reasoning.pairs import Features, Pairs
from whichone.reasoning.shapes import Shapes
from whichone.reasoning.stacking import stacking_features, stacking_features_in_image

BOX_SURFACE = np.array(
    [point for point in itertools.product(np.linspace(-0.5, 0.5, 5), repeat=3) if np.abs(point).max() == 0.5]
)
_MOST_POINTS = 600
_LEAST_POINTS = 20
_SAMPLE = 160
_SEAT_DISTANCE = 8.0
"""How far a person is from the middle of the objects, in half widths of the area that they cover."""


class Seat(StrEnum):
    """A side of the table, as the camera sees it."""

    CAMERA = auto()
    OPPOSITE = auto()
    LEFT = auto()
    RIGHT = auto()

    @classmethod
    def named(cls, name: str, *, option: str) -> Seat:
        try:
            return cls(str(name).strip().lower())
        except ValueError:
            raise InputError(f"{option} is {name!r}; choose one of {', '.join(cls)}") from None

    @property
    def forward(self) -> Floats:
        """The way that someone at this side looks."""
        return np.array({"camera": (0.0, 1), "opposite": (0.0, -1), "left": (1.0, 0), "right": (-1.0, 0)}[self])

    @property
    def rightward(self) -> Floats:
        return self.forward[::-1] * (1, -1)

    def towards_hour(self, hour: float) -> Floats:
        """The direction on a clock face whose twelve lies straight ahead."""
        return np.cos(hour * np.pi / 6) * self.forward + np.sin(hour * np.pi / 6) * self.rightward


@dataclass(frozen=True, eq=False)
class Layout:
    """The geometry of one scene. Objects are known by their index."""

    shapes: Shapes
    surfaces_m: Floats | None
    """(objects, points, 3) a sample of each object's surface on the table's axes; None without depth."""
    objectness: Floats
    speaker: Seat = Seat.CAMERA
    robot: Seat = Seat.CAMERA
    outline_m: Floats | None = None
    """(k, 2) the part of the table that was seen."""

    @classmethod
    def from_view(cls, view: View, *, speaker: str = "camera", robot: str = "camera") -> Self:
        """On the table's axes where the view has depth, otherwise on the image."""
        seats = Seat.named(speaker, option="speaker"), Seat.named(robot, option="robot")
        objectness = np.array([thing.objectness for thing in view.objects], float)
        support = view.support
        if support is None or any(thing.position_m is None for thing in view.objects):
            boxes_px = np.array([thing.box for thing in view.objects], float).reshape(-1, 4)
            return cls(Shapes.from_boxes(boxes_px), None, objectness, *seats)
        clouds = [_surface_m(thing, support) for thing in view.objects]
        samples = [cloud[np.linspace(0, len(cloud) - 1, _SAMPLE).astype(int)] for cloud in clouds]
        return cls(
            Shapes.from_points(clouds), np.reshape(samples, (-1, _SAMPLE, 3)), objectness, *seats, support.outline_m
        )

    @classmethod
    def from_boxes(cls, boxes_px: ArrayLike, *, speaker: str = "camera", robot: str = "camera") -> Self:
        """From image boxes (x0, y0, x1, y1)."""
        shapes = Shapes.from_boxes(np.asarray(boxes_px, float).reshape(-1, 4))
        seats = Seat.named(speaker, option="speaker"), Seat.named(robot, option="robot")
        return cls(shapes, None, np.ones(len(shapes)), *seats)

    def __len__(self) -> int:
        return len(self.shapes)

    @property
    def has_depth(self) -> bool:
        return self.surfaces_m is not None

    def seat(self, person: Person) -> Seat:
        return self.speaker if person is Person.SPEAKER else self.robot

    def pairs_of(self, figures: Shapes, landmarks: Shapes) -> Pairs:
        if figures is landmarks is self.shapes:
            return self.pairs
        return Pairs(figures, landmarks, self.unit)

    def distance_from(self, seat: Seat, shapes: Shapes) -> Floats:
        """In units, from a person at that side of the table."""
        place = self.middle - seat.forward * _SEAT_DISTANCE * self.half_extent.max()
        if seat is Seat.CAMERA and self.has_depth:
            # At the camera's foot, unless the camera hangs over the table.
            place = np.array([0, min(0, self.middle[1] - 2 * self.half_extent.max())])
        return np.linalg.norm(shapes.centre - place, axis=1) / self.unit

    @cached_property
    def unit(self) -> float:
        """The width of a typical object: the yardstick of "near" and "clearly", with or without depth."""
        return float(2 * np.median(self.shapes.radius)) if len(self) else 0.1

    @cached_property
    def middle(self) -> Floats:
        """The middle of the area that the objects cover."""
        return self._bounds.mean(axis=0)

    @cached_property
    def half_extent(self) -> Floats:
        return np.maximum((self._bounds[1] - self._bounds[0]) / 2, self.unit)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.shapes, self.shapes, self.unit)

    @cached_property
    def stacking(self) -> Features:
        if self.surfaces_m is None:
            return stacking_features_in_image(self.shapes)
        return stacking_features(self.pairs, self.surfaces_m)

    @cached_property
    def _bounds(self) -> Floats:
        if not len(self):
            return np.zeros((2, 2))
        centres = self.shapes.centre[self.objectness >= self.objectness.max() / 2]
        return np.stack([centres.min(axis=0), centres.max(axis=0)])


def _surface_m(thing: SceneObject, support: Support) -> Floats:
    """Points of the object in table coordinates; the surface of its box where the sensor saw too little."""
    points = thing.points_m
    if thing.position_reliable and points is not None and len(points) >= _LEAST_POINTS:
        return support.to_table(points[:: 1 + len(points) // _MOST_POINTS])
    box = Rotation.from_quat(thing.orientation_xyzw or (0, 0, 0, 1)).apply(BOX_SURFACE * (thing.size_m or 0.05))
    return support.to_table(box + np.array(thing.position_m))
