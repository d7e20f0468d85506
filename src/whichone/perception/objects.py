"""What perception reports about one object or fixture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import auto
from typing import Literal

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.base.enums import StrEnum
from whichone.perception.labels import Label
from whichone.perception.support import Support

Box = tuple[int, int, int, int]
"""(x0, y0, x1, y1) in pixels; x1 and y1 lie just past the object, as in a slice."""


@dataclass(frozen=True, eq=False)
class SceneObject:
    """An object in one frame. The 3D fields are in the camera's optical frame, and None without depth."""

    id: int
    """Its place in the list that `look` gave; in a stream, the same from frame to frame."""
    box: Box
    """(x0, y0, x1, y1) in pixels, as in a slice."""
    mask_in_box: Bools = field(repr=False)
    """Its pixels, at the size of the box."""
    frame_shape: tuple[int, int] = field(repr=False)
    position_m: tuple[float, float, float] | None = None
    """Centre of the oriented 3D box."""
    size_m: tuple[float, float, float] | None = None
    """Sides of that box along its own axes: x the long side of the footprint, z up from the support."""
    orientation_xyzw: tuple[float, float, float, float] | None = None
    position_reliable: bool = False
    """False where the sensor saw too little of the object itself, as with glass."""
    points_m: Floats | None = field(default=None, repr=False)
    """A few thousand points at most on the visible surface, cleaned of strays."""
    objectness: float = 1.0
    """Probability that this is one whole object, and not background or a fragment."""
    rests_on: SceneObject | None = field(default=None, repr=False)
    """The object or fixture that it lies on or in; None if that is not seen, or if it is held."""
    held_by: Literal["person", "robot"] | None = None
    support: Support | None = field(default=None, repr=False)
    """The level surface beneath it, parallel to the view's. Of a fixture, the one that it offers."""

    @property
    def fixture(self) -> Fixture | None:
        """The fixture that bears it, through any objects between."""
        below = self.rests_on
        return below if below is None or isinstance(below, Fixture) else below.fixture

    @property
    def window(self) -> tuple[slice, slice]:
        """The box as an index into the frame's arrays."""
        x0, y0, x1, y1 = self.box
        return slice(y0, y1), slice(x0, x1)

    @property
    def mask(self) -> Bools:
        """The object's pixels, at the size of the frame."""
        return self.mask_over((0, 0, *self.frame_shape[::-1]))

    def mask_over(self, box: Box) -> Bools:
        """Its pixels, at the size and place of any box."""
        mask = np.zeros((box[3] - box[1], box[2] - box[0]), bool)
        x0, y0 = self.box[0] - box[0], self.box[1] - box[1]
        own = self.mask_in_box[max(0, -y0) :, max(0, -x0) :]
        shared = mask[max(0, y0) :, max(0, x0) :][: own.shape[0], : own.shape[1]]
        shared[:] = own[: shared.shape[0], : shared.shape[1]]
        return mask


class FixtureKind(StrEnum):
    SURFACE = auto()
    """A floor, a table or one level of a shelf."""
    CONTAINER = auto()
    FURNITURE = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class Fixture(SceneObject):
    """Something that stays where it is. It can be named, but gets no grasp. Its id is negative."""

    label: Label
    probabilities: Floats = field(repr=False)
    """Of each `Label`."""

    @property
    def kind(self) -> FixtureKind:
        """`surface`, `container` or `furniture`."""
        return FixtureKind.__members__.get(self.label.name, FixtureKind.SURFACE)


def relinked(changed: Mapping[SceneObject, SceneObject]) -> dict[SceneObject, SceneObject]:
    """For each old thing its changed copy, which rests on the copy of what the old one rested on."""
    linked: dict[SceneObject, SceneObject] = {}
    for old in sorted(changed, key=_height_in_pile):
        below = linked.get(old.rests_on, old.fixture) if old.rests_on and not changed[old].held_by else None
        linked[old] = replace(changed[old], rests_on=below)
    return {old: linked[old] for old in changed}


def _height_in_pile(thing: SceneObject) -> int:
    return 1 + _height_in_pile(thing.rests_on) if thing.rests_on else 0
