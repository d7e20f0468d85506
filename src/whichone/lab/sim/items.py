"""An object that can be put in a scene: its labels, its body, and a pose."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation
from typing_extensions import Self

from whichone.base.arrays import Floats
from whichone.lab.sim.collision import Cavity, convex_pieces, find_cavity
from whichone.lab.sim.meshes import Mesh

_SURFACE_SAMPLES = 5000


@dataclass(frozen=True, eq=False)
class Body:
    """Geometry in the object's own frame: z up, the origin under the middle of the footprint."""

    mesh: Mesh

    @cached_property
    def size_m(self) -> Floats:
        return np.ptp(self.mesh.vertices_m, axis=0)

    @cached_property
    def points_m(self) -> Floats:
        """Points all over the surface, corners included."""
        return np.concatenate([self.mesh.sample_m(_SURFACE_SAMPLES), self.mesh.vertices_m]).astype(np.float32)

    @cached_property
    def centre_of_mass_m(self) -> Floats:
        """That of a shell, lowered a little: vessels have thick bottoms and contents settle."""
        return self.points_m[:_SURFACE_SAMPLES].mean(0) * (1, 1, 0.9)

    @cached_property
    def cavity(self) -> Cavity | None:
        return find_cavity(self.points_m)

    @cached_property
    def pieces_m(self) -> tuple[Floats, ...]:
        """The corners of the convex pieces that collide."""
        return convex_pieces(self.points_m, self.cavity)

    def turned(self, ranks: tuple[int, ...]) -> Rotation:
        """Lays its sides of these ranks in length (0 the shortest) along x, y and z."""
        axes = np.eye(3)[np.argsort(self.size_m)[list(ranks)]]
        axes[0] *= np.linalg.det(axes)
        return Rotation.from_matrix(axes)


@dataclass(frozen=True, eq=False, kw_only=True)
class Item:
    """One row of a catalogue. Where a label has several values, the main one is first."""

    name: str
    category: str
    mesh_id: str
    """Shared by recoloured copies of one shape."""
    source: Body | Callable[[], Body] = field(repr=False)
    supercategory: str = ""
    colours: tuple[str, ...] = ()
    materials: tuple[str, ...] = ()
    shape: str = ""
    brand: str = ""
    other_names: tuple[str, ...] = ()
    transparent: bool = False
    """Drawn see-through, and missed by the depth sensor."""

    @property
    def body(self) -> Body:
        """Its shape, which is loaded at first use."""
        return self.source if isinstance(self.source, Body) else self.source()

    @property
    def colour(self) -> str:
        """The first of `colours`; empty if it has none."""
        return self.colours[0] if self.colours else ""

    @property
    def material(self) -> str:
        """The first of `materials`; empty if it has none."""
        return self.materials[0] if self.materials else ""


@dataclass(frozen=True, eq=False)
class Placement:
    """An item with the pose of its own frame in the base frame."""

    item: Item
    origin_m: Floats
    rotation: Rotation
    held_by: str = ""
    """Either "person" or "robot". What is held neither falls nor collides."""

    @classmethod
    def upright(cls, item: Item, x_m: float, y_m: float, *, z_m: float = 0.0, yaw_deg: float = 0.0) -> Self:
        """Standing at (x, y, z) of the base frame, turned about the vertical."""
        return cls(item, np.array([x_m, y_m, z_m], float), Rotation.from_euler("z", yaw_deg, degrees=True))

    @cached_property
    def points_m(self) -> Floats:
        """The whole surface, seen or not, in the base frame."""
        return self.item.body.points_m @ self.rotation.as_matrix().T + self.origin_m

    @property
    def centre_m(self) -> Floats:
        """The middle of the item's own box, in the base frame."""
        return self.origin_m + self.rotation.apply([0, 0, self.item.body.size_m[2] / 2])

    @property
    def is_upright(self) -> bool:
        """Whether its own up is within about 25 degrees of the vertical."""
        return bool(self.rotation.as_matrix()[2, 2] > 0.9)
