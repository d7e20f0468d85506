"""What is in a scene besides its objects: fixtures, bodies and walls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import Self

from whichone.base.arrays import Floats, Pixels
from whichone.lab.sim.meshes import Mesh, cuboid, joined
from whichone.perception.labels import Label


@dataclass(frozen=True, eq=False)
class Spot:
    """Free space over a level surface, where objects can be put. It is aligned with the base frame."""

    low_m: Floats
    high_m: Floats

    @property
    def size_m(self) -> Floats:
        return self.high_m - self.low_m

    @property
    def foot_m(self) -> Floats:
        """The middle of the surface."""
        return (self.low_m + self.high_m) / 2 - (0, 0, self.size_m[2] / 2)

    @classmethod
    def over(cls, foot_m: ArrayLike, size_m: ArrayLike) -> Self:
        size = np.asarray(size_m, float)
        low = foot_m - size * (0.5, 0.5, 0)
        return cls(low, low + size)

    def moved(self, offset_m: Floats) -> Self:
        return type(self)(self.low_m + offset_m, self.high_m + offset_m)


@dataclass(frozen=True, eq=False)
class Prop:
    """A fixture, body or wall. It stands still."""

    label: Label
    mesh: Mesh
    name: str = ""
    spots: tuple[Spot, ...] = ()
    walled: bool = False
    """Whether walls round each spot keep the objects in."""
    on_camera: bool = False
    """The mesh is then in the optical frame, as the fingers before a wrist camera are."""

    @classmethod
    def of(cls, label: Label, parts: Sequence[Mesh], name: str = "", *spots: Spot, walled: bool = False) -> Self:
        return cls(label, joined(parts), name, spots, walled)

    def moved(self, offset_m: ArrayLike) -> Self:
        offset = np.asarray(offset_m, float)
        return replace(self, mesh=self.mesh.moved(offset), spots=tuple(spot.moved(offset) for spot in self.spots))


def block(
    size_m: ArrayLike, foot_m: ArrayLike, texture: Pixels, *, top: Pixels | None = None, yaw_deg: float = 0
) -> list[Mesh]:
    return [face.moved(foot_m, turn_deg=(0, 0, yaw_deg)) for face in cuboid(size_m, texture, top=top)]
