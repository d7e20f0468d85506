"""Where the objects and the two people are."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import auto
from functools import cached_property

import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats, to_the_right
from whichone.base.enums import StrEnum
from whichone.base.errors import InputError
from whichone.language.fixtures import names_a_fixture
from whichone.language.program import Person, Phrase
from whichone.models.calibration import Calibration, shipped_calibration
from whichone.perception.geometry import Geometry
from whichone.perception.pairs import Pairs
from whichone.perception.shapes import Shapes
from whichone.perception.view import View
from whichone.reasoning.speech import Speech

_NO_OBJECT = 1e-9
_PERSON_DISTANCE = 8.0
"""How far a person is from the middle of the objects, in half widths of the area that they cover."""


class Perspective(StrEnum):
    """A side of the table, as the camera sees it."""

    CAMERA = auto()
    OPPOSITE = auto()
    LEFT = auto()
    RIGHT = auto()

    @classmethod
    def named(cls, name: str, *, option: str) -> Perspective:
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
        return to_the_right(self.forward)

    def towards_hour(self, hour: float) -> Floats:
        """The direction on a clock face whose twelve lies straight ahead."""
        return np.cos(hour * np.pi / 6) * self.forward + np.sin(hour * np.pi / 6) * self.rightward


@dataclass(eq=False)
class Layout:
    """The geometry of one scene. Objects are known by their index."""

    geometry: Geometry
    objectness: Floats
    speaker: Perspective = Perspective.CAMERA
    robot: Perspective = Perspective.CAMERA
    view: View | None = None
    calibration: Calibration = field(default_factory=shipped_calibration)

    def __post_init__(self) -> None:
        self.shapes, self.pairs, self.unit = self.geometry.shapes, self.geometry.pairs, self.geometry.unit
        self.has_depth = self.geometry.surfaces_m is not None
        self.speech = Speech(self.calibration)

    @classmethod
    def from_view(cls, view: View, *, speaker: str = "camera", robot: str = "camera") -> Self:
        """Raises InputError if `speaker` or `robot` names no side."""
        sides = Perspective.named(speaker, option="speaker"), Perspective.named(robot, option="robot")
        objectness = np.array([thing.objectness for thing in view.objects], float)
        return cls(view.geometry, np.where(view.geometry.is_fixture, _NO_OBJECT, objectness), *sides, view)

    def prior(self, phrase: Phrase) -> Floats:
        """That each is a thing of which the phrase could be said. Only its own noun brings in a fixture."""
        prior = self.objectness ** self.calibration["sharpness"]["objectness"]
        return np.where(self.geometry.is_fixture, 1.0 if names_a_fixture(phrase) else _NO_OBJECT, prior)

    def __len__(self) -> int:
        return len(self.shapes)

    def perspective(self, person: Person) -> Perspective:
        return self.speaker if person is Person.SPEAKER else self.robot

    def pairs_of(self, figures: Shapes, landmarks: Shapes) -> Pairs:
        if figures is landmarks is self.shapes:
            return self.pairs
        return Pairs(figures, landmarks, self.unit)

    def distance_from(self, perspective: Perspective, shapes: Shapes) -> Floats:
        """In units, from a person at that side of the table."""
        place = self.middle - perspective.forward * _PERSON_DISTANCE * self.half_extent.max()
        if perspective is Perspective.CAMERA and self.has_depth:
            # At the camera's foot, unless the camera hangs over the table.
            place = np.array([0, min(0, self.middle[1] - 2 * self.half_extent.max())])
        return np.linalg.norm(shapes.centre - place, axis=1) / self.unit

    @cached_property
    def middle(self) -> Floats:
        """The middle of the area that the objects cover."""
        return self._bounds.mean(axis=0)

    @cached_property
    def half_extent(self) -> Floats:
        return np.maximum((self._bounds[1] - self._bounds[0]) / 2, self.unit)

    @cached_property
    def _bounds(self) -> Floats:
        if not len(self):
            return np.zeros((2, 2))
        centres = self.shapes.centre[self.objectness >= self.objectness.max() / 2]
        return np.stack([centres.min(axis=0), centres.max(axis=0)])
