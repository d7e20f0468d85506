"""The table, what stands round it, and the light."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import Self

from whichone.base.arrays import Floats, Pixels
from whichone.lab.sim import paints, prints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.meshes import Mesh, cuboid, disc, joined, lathe, sheet, tube

_FLOOR_SIDE_M = 12.0
_WALL_HEIGHT_M = 3.0


@dataclass(frozen=True)
class Light:
    direction: tuple[float, float, float]
    """The way that the light travels."""
    strength: float
    casts_shadow: bool = False


@dataclass(frozen=True, eq=False)
class Room:
    """The table top is the plane z = 0. Only it and the floor collide; `scenery` is just seen."""

    table_size_m: tuple[float, float]
    table_height_m: float
    table: Mesh
    scenery: tuple[Mesh, ...]
    lights: tuple[Light, ...]
    ambient: float
    gloss: float = 0.1

    @classmethod
    def plain(
        cls, *, table_size_m: tuple[float, float] = (1.4, 1.0), table_height_m: float = 0.72, wall_y_m: float = 2.5
    ) -> Self:
        """A wooden table in good light, over a grey floor, with a wall across y = `wall_y_m`."""
        rng = np.random.default_rng(3)
        table = _table(table_size_m, table_height_m, paints.wood(rng, 768, rgb=(208, 172, 128), planks=7), 0.03)
        floor = _floor(paints.speckled(rng, 128, (120, 122, 126)), table_height_m)
        wall = _wall(paints.plain((222, 220, 212)), wall_y_m, 0, table_height_m)
        lights = (Light((0.4, 0.35, -0.85), 0.36, casts_shadow=True), Light((-0.35, 0.8, -0.45), 0.36))
        return cls(table_size_m, table_height_m, table, (floor, wall), lights, ambient=0.52)

    @classmethod
    def random(cls, rng: Rng, *, clear_radius_m: float = 0.4) -> Self:
        """Any room whose table holds a disc of that radius. Walls leave room for a camera on the side of -y."""
        on_floor, is_round = rng.random() < 0.1, rng.random() < 0.18
        width, depth = 2 * clear_radius_m + rng.uniform(0.05, (1.2, 0.9))
        height = 0.002 if on_floor else pick(rng, (rng.uniform(0.65, 0.8), rng.uniform(0.15, 0.8)))
        size = (depth, depth) if is_round else (width, depth)
        top, thickness = paints.any_surface(rng, 384), min(height, rng.uniform(0.015, 0.06))
        table = _table(size, height, top, thickness, is_round=is_round)
        if on_floor:
            table = _floor(top, 0)
        scenery = [_floor(paints.any_surface(rng, 192), height + 0.01), *_surroundings(rng, size, height)]
        lights = _lights(rng)
        ambient = rng.uniform(0.9, 1.15) - 0.7 * sum(light.strength for light in lights)
        return cls(size, height, table, tuple(scenery), lights, ambient, gloss=rng.uniform(0, 0.3))


def _table(
    size_m: tuple[float, float], height_m: float, top: Pixels, thickness_m: float, *, is_round: bool = False
) -> Mesh:
    edge = paints.plain(top.mean((0, 1)) * 0.85)
    if is_round:
        radius = size_m[0] / 2
        slab = [disc(radius, 0, top, sides=48), lathe([(radius, -thickness_m), (radius, 0)], edge, sides=48)]
    else:
        slab = _block((*size_m, thickness_m), (0, 0, -thickness_m), edge, top=top)
    reach = np.multiply(size_m, 0.3 if is_round else 0.44)
    feet = [(x * reach[0], y * reach[1], -height_m - 0.001) for x in (-1, 1) for y in (-1, 1)]
    return joined([*slab, *(face for foot in feet for face in _block((0.05, 0.05, height_m), foot, edge))])


def _block(
    size_m: ArrayLike, foot_m: ArrayLike, texture: Pixels, *, top: Pixels | None = None, yaw_deg: float = 0
) -> list[Mesh]:
    return [face.moved(foot_m, turn_deg=(0, 0, yaw_deg)) for face in cuboid(size_m, texture, top=top)]


def _tiled(corners_m: Floats, texture: Pixels, *, repeats: int) -> Mesh:
    mesh = sheet(corners_m, texture)
    return Mesh(mesh.vertices_m, mesh.normals, mesh.faces, mesh.uv * repeats, texture)


def _floor(texture: Pixels, drop_m: float) -> Mesh:
    half = _FLOOR_SIDE_M / 2
    return _tiled(np.array([[(x, y, -drop_m) for x in (-half, half)] for y in (-half, half)]), texture, repeats=8)


def _wall(texture: Pixels, distance_m: float, yaw_deg: float, drop_m: float) -> Mesh:
    half = _FLOOR_SIDE_M / 2
    corners = np.array([[(x, distance_m, z) for x in (-half, half)] for z in (-drop_m - 0.02, _WALL_HEIGHT_M)])
    return _tiled(corners, texture, repeats=4).moved(turn_deg=(0, 0, yaw_deg))


def _surroundings(rng: Rng, table_size_m: tuple[float, float], drop_m: float) -> list[Mesh]:
    """Walls at the back and sides, at times against the table, and furniture before them."""
    walls, furniture = [], []
    for yaw, edge_m in ((0, table_size_m[1] / 2), (90, table_size_m[0] / 2), (-90, table_size_m[0] / 2)):
        gap = rng.uniform(0, 0.05) if rng.random() < (0.35 if yaw == 0 else 0.12) else rng.uniform(0.5, 3)
        paper = paints.any_surface(rng, 128) if rng.random() < 0.3 else paints.speckled(rng, 32, paints.muted(rng))
        walls.append(_wall(paper, edge_m + gap, yaw, drop_m))
        for _ in range(rng.integers(4) if gap > 0.4 else 0):
            foot = (rng.uniform(-1, 1), edge_m + 0.4 + rng.uniform(0, gap - 0.4), -drop_m)
            piece = pick(rng, (_cabinet, _cabinet, _chair, _parcel))(rng)
            furniture += [part.moved(foot).moved(turn_deg=(0, 0, yaw)) for part in piece]
    return [*walls, joined(furniture)] if furniture else walls


def _cabinet(rng: Rng) -> list[Mesh]:
    size = rng.uniform((0.25, 0.25, 0.3), (0.9, 0.5, 1.4))
    return _block(size, (0, 0, 0), paints.any_surface(rng, 64), yaw_deg=rng.normal(0, 12))


def _parcel(rng: Rng) -> list[Mesh]:
    label = prints.front_label(rng, paints.shade(rng), "", "", size=(64, 64))
    return _block(rng.uniform(0.12, 0.45, 3), (0, 0, 0), label, yaw_deg=rng.uniform(0, 90))


def _chair(rng: Rng) -> list[Mesh]:
    paint = paints.plain(paints.shade(rng) * rng.uniform(0.2, 1))
    legs = [np.array([(0.22 * x, 0.22 * y, 0), (0.12 * x, 0.12 * y, 0.44)]) for x in (-1, 1) for y in (-1, 1)]
    return [
        *(tube(leg, 0.014, paint, sides=6) for leg in legs),
        *_block((0.42, 0.42, 0.05), (0, 0, 0.43), paint),
        *_block((0.42, 0.04, 0.42), (0, pick(rng, (-0.2, 0.2)), 0.48), paint),
    ]


def _lights(rng: Rng) -> tuple[Light, ...]:
    x, y = rng.uniform(-0.9, 0.9, 2)
    key = Light((x, y, -1.0), rng.uniform(0.15, 0.55), casts_shadow=rng.random() < 0.75)
    return key, Light((rng.uniform(-1, 1), rng.uniform(0.2, 1), -rng.uniform(0.2, 0.9)), rng.uniform(0.15, 0.45))
