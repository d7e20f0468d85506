"""Textured triangle meshes, and the few solids from which objects and furniture are modelled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from typing_extensions import Self

from whichone.base.arrays import Floats, Ints, Pixels

_ATLAS_GUTTER_PX = 8
_CREASE_COSINE = 0.75


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices_m: Floats
    normals: Floats
    faces: Ints
    uv: Floats
    """For each vertex, (0, 0) at the texture's top left and (1, 1) at its bottom right."""
    texture: Pixels

    def moved(self, offset_m: ArrayLike = (0, 0, 0), *, turn_deg: ArrayLike = (0, 0, 0)) -> Self:
        """Turned about x, y and z in that order, then shifted."""
        turn = Rotation.from_euler("xyz", turn_deg, degrees=True).as_matrix() if np.any(turn_deg) else np.eye(3)
        return self.posed(turn, np.asarray(offset_m))

    def posed(self, axes: Floats, origin_m: Floats) -> Self:
        """With its own axes along the columns of `axes`."""
        return replace(self, vertices_m=self.vertices_m @ axes.T + origin_m, normals=self.normals @ axes.T)

    def stretched(self, factors: tuple[float, float, float]) -> Self:
        return replace(self, vertices_m=self.vertices_m * factors, normals=_unit(self.normals / factors))

    def grounded(self) -> Self:
        """With the origin under the middle of the footprint."""
        low, high = self.vertices_m.min(0), self.vertices_m.max(0)
        return self.moved([*-(low + high)[:2] / 2, -low[2]])

    def sample_m(self, count: int) -> Floats:
        """Points spread evenly over the surface, the same on every call."""
        rng = np.random.default_rng(0)
        a, b, c = self.vertices_m[self.faces].transpose(1, 0, 2)
        area = np.linalg.norm(np.cross(b - a, c - a), axis=1).cumsum()
        face = np.searchsorted(area, (np.arange(count) + 0.5) / count * area[-1])
        s, t = np.sqrt(rng.random((count, 1))), rng.random((count, 1))
        return (1 - s) * a[face] + s * ((1 - t) * b[face] + t * c[face])


def sheet(grid_m: Floats, texture: Pixels) -> Mesh:
    """A surface through a (rows, columns, 3) grid. Seen from outside, rows go up and columns go right."""
    rows, columns, _ = grid_m.shape
    rightward = np.gradient(grid_m, axis=1, edge_order=2 if columns > 2 else 1)
    normals = _unit(np.cross(rightward, np.gradient(grid_m, axis=0)))
    height = np.r_[0, np.linalg.norm(np.diff(grid_m[:, 0], axis=0), axis=1).cumsum()]
    uv = np.stack(np.meshgrid(np.linspace(0, 1, columns), 1 - height / height[-1]), axis=-1)
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    faces = np.concatenate([corner + np.array(steps) for steps in ((0, 1, columns + 1), (0, columns + 1, columns))])
    return Mesh(grid_m.reshape(-1, 3), normals.reshape(-1, 3), faces, uv.reshape(-1, 2), texture)


def lathe(profile_m: ArrayLike, texture: Pixels, *, sides: int = 28) -> Mesh:
    """Revolve (radius, z) points about z. The profile runs outward along the bottom, then up, then inward."""
    profile = np.asarray(profile_m, float)
    steps = _unit(np.diff(profile, axis=0))
    # A doubled ring has two normals, which keeps the edge sharp.
    creased = np.r_[False, (steps[:-1] * steps[1:]).sum(1) < _CREASE_COSINE, False]
    radius, z = np.repeat(profile, 1 + creased, axis=0).T[:, :, None]
    radius = np.maximum(radius, 1e-4)
    angle = np.linspace(0, 2 * np.pi, sides + 1)
    return sheet(np.stack(np.broadcast_arrays(radius * np.cos(angle), radius * np.sin(angle), z), axis=-1), texture)


def disc(radius_m: float, z_m: float, texture: Pixels, *, sides: int = 28) -> Mesh:
    """Facing up, with the picture laid flat on it."""
    mesh = lathe([(radius_m, z_m), (0, z_m)], texture, sides=sides)
    return replace(mesh, uv=0.5 + mesh.vertices_m[:, :2] / (2 * radius_m) * (1, -1))


def cuboid(size_m: ArrayLike, front: Pixels, side: Pixels | None = None, top: Pixels | None = None) -> list[Mesh]:
    """Six faces standing on the origin; `front` faces both ways along y."""
    side = front if side is None else side
    top = side if top is None else top
    x, y, z = np.eye(3)
    half = np.asarray(size_m) / 2
    faces = [(x, z, front), (-x, z, front), (y, z, side), (-y, z, side), (x, y, top), (x, -y, top)]
    return [
        sheet(
            np.array([[np.cross(right, up) + i * right + j * up + z for i in (-1, 1)] for j in (-1, 1)]) * half, image
        )
        for right, up, image in faces
    ]


def tube(path_m: Floats, radius_m: ArrayLike, texture: Pixels, *, sides: int = 10) -> Mesh:
    """A round bar along a path that never runs along z."""
    along = _unit(np.gradient(path_m, axis=0))
    across = _unit(np.cross(along, (0, 0, 1)))
    angle = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    ring = np.cos(angle) * across[:, None] + np.sin(angle) * np.cross(along, across)[:, None]
    return sheet(path_m[:, None] + ring * np.reshape(radius_m, (-1, 1, 1)), texture)


def bar(
    start_m: Floats,
    end_m: Floats,
    radii_m: tuple[float, ...],
    texture: Pixels,
    *,
    roundness: float = 1,
    sides: int = 12,
) -> Mesh:
    """A tapered rod. Its ends are domes of `roundness` times their radius, and reach past the two points."""
    length, angles = float(np.linalg.norm(end_m - start_m)), np.linspace(0, np.pi / 2, 4)
    dome = np.c_[np.sin(angles), -roundness * np.cos(angles)]
    shaft = np.linspace((radii_m[0], 0), (radii_m[1], length), 2 + int(length / 0.03))[1:-1]
    profile = np.vstack([radii_m[0] * dome, shaft, radii_m[1] * dome[::-1] * (1, -1) + (0, length)])
    axes = Rotation.align_vectors(end_m - start_m + 1e-9, [0, 0, 1])[0].as_matrix()
    return lathe(profile, texture, sides=sides).posed(axes, start_m)


def pillow(size_m: ArrayLike, texture: Pixels, *, roundness: float) -> Mesh:
    """A superellipsoid standing on the origin: a box at `roundness` 0, and an ellipsoid at 1."""
    up, around = np.meshgrid(np.linspace(-1.5707, 1.5707, 14), np.linspace(0, 2 * np.pi, 27), indexing="ij")
    ball = np.dstack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])
    return sheet((np.sign(ball) * np.abs(ball) ** roundness + (0, 0, 1)) * np.divide(size_m, 2), texture)


def crumpled(mesh: Mesh, rng: np.random.Generator, depth_m: float, wavelength_m: float) -> Mesh:
    """With folds, as cloth has."""
    waves, pushes = rng.normal(0, 3.6 / wavelength_m, (3, 6)), rng.normal(0, depth_m / 2, (6, 3))
    phases = mesh.vertices_m @ waves + rng.uniform(0, 2 * np.pi, 6)
    slopes = (np.cos(phases) * (mesh.normals @ pushes.T)) @ waves.T
    return replace(mesh, vertices_m=mesh.vertices_m + np.sin(phases) @ pushes, normals=_unit(mesh.normals - slopes))


def joined(parts: Sequence[Mesh]) -> Mesh:
    """One mesh whose texture has those of the parts side by side."""
    textures = {id(part.texture): part.texture for part in parts}
    height = max(texture.shape[0] for texture in textures.values())
    gutter = _ATLAS_GUTTER_PX
    tiles: list[np.ndarray] = []
    left_of = {}
    for key, texture in textures.items():
        left_of[key] = sum(tile.shape[1] for tile in tiles) + gutter
        tile = cv2.resize(texture, (texture.shape[1], height))
        tiles.append(cv2.copyMakeBorder(tile, gutter, gutter, gutter, gutter, cv2.BORDER_REPLICATE))
    atlas = np.hstack(tiles)
    uv_px = [part.uv * (part.texture.shape[1], height) + (left_of[id(part.texture)], gutter) for part in parts]
    firsts = np.cumsum([0, *(len(part.vertices_m) for part in parts[:-1])])
    return Mesh(
        vertices_m=np.concatenate([part.vertices_m for part in parts]),
        normals=np.concatenate([part.normals for part in parts]),
        faces=np.concatenate([part.faces + first for part, first in zip(parts, firsts, strict=True)]),
        uv=np.concatenate(uv_px) / atlas.shape[1::-1],
        texture=atlas,
    )


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)
