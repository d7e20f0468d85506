"""The table, what stands round it, and the light."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats, Pixels
from whichone.lab.sim import paints, prints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.meshes import Mesh, disc, joined, lathe, sheet, tube
from whichone.lab.sim.props import Prop, block
from whichone.perception.labels import Label

_FLOOR_SIDE_M = 12.0
_WALL_HEIGHT_M = 3.0
_ON_THE_FLOOR_M = 0.002


@dataclass(frozen=True)
class Light:
    direction: tuple[float, float, float]
    """The way that the light travels."""
    strength: float
    casts_shadow: bool = False


@dataclass(frozen=True, eq=False)
class Room:
    """The table top is the plane z = 0. Only it, the floor and the spots of the props collide."""

    table_size_m: tuple[float, float]
    table_height_m: float
    table: Mesh
    props: tuple[Prop, ...]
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
        height = _ON_THE_FLOOR_M if on_floor else pick(rng, (rng.uniform(0.65, 0.8), rng.uniform(0.15, 0.8)))
        size = (depth, depth) if is_round else (width, depth)
        top, thickness = paints.any_surface(rng, 384), min(height, rng.uniform(0.015, 0.06))
        table = _table(size, height, top, thickness, is_round=is_round)
        if on_floor:
            table = _floor(top, 0).mesh
        props = [_floor(paints.any_surface(rng, 192), height + 0.01), *_surroundings(rng, size, height)]
        return cls(size, height, table, tuple(props), *_lighting(rng))

    @classmethod
    def bare(cls, rng: Rng, *, wall_y_m: float) -> Self:
        """A floor at z = 0, and walls."""
        walls = [_wall(_wallpaper(rng), distance, yaw, 0) for distance, yaw in ((wall_y_m, 0), (3, 90), (3, -90))]
        floor = _floor(paints.any_surface(rng, 384), 0).mesh
        return cls((_FLOOR_SIDE_M, _FLOOR_SIDE_M), _ON_THE_FLOOR_M, floor, tuple(walls), *_lighting(rng))

    @property
    def table_prop(self) -> Prop:
        """What lies at z = 0, which may be the floor."""
        label = Label.FLOOR if self.table_height_m == _ON_THE_FLOOR_M else Label.TABLE
        return Prop(label, self.table, label.name.lower())

    def with_props(self, props: Sequence[Prop]) -> Self:
        return replace(self, props=(*self.props, *props))


def _table(
    size_m: tuple[float, float], height_m: float, top: Pixels, thickness_m: float, *, is_round: bool = False
) -> Mesh:
    edge = paints.plain(top.mean((0, 1)) * 0.85)
    if is_round:
        radius = size_m[0] / 2
        slab = [disc(radius, 0, top, sides=48), lathe([(radius, -thickness_m), (radius, 0)], edge, sides=48)]
    else:
        slab = block((*size_m, thickness_m), (0, 0, -thickness_m), edge, top=top)
    reach = np.multiply(size_m, 0.3 if is_round else 0.44)
    feet = [(x * reach[0], y * reach[1], -height_m - 0.001) for x in (-1, 1) for y in (-1, 1)]
    return joined([*slab, *(face for foot in feet for face in block((0.05, 0.05, height_m), foot, edge))])


def _tiled(corners_m: Floats, texture: Pixels, *, repeats: int) -> Mesh:
    mesh = sheet(corners_m, texture)
    return replace(mesh, uv=mesh.uv * repeats)


def _floor(texture: Pixels, drop_m: float) -> Prop:
    half = _FLOOR_SIDE_M / 2
    corners = np.array([[(x, y, -drop_m) for x in (-half, half)] for y in (-half, half)])
    return Prop(Label.FLOOR, _tiled(corners, texture, repeats=8), "floor")


def _wall(texture: Pixels, distance_m: float, yaw_deg: float, drop_m: float) -> Prop:
    half = _FLOOR_SIDE_M / 2
    corners = np.array([[(x, distance_m, z) for x in (-half, half)] for z in (-drop_m - 0.02, _WALL_HEIGHT_M)])
    return Prop(Label.BACKGROUND, _tiled(corners, texture, repeats=4).moved(turn_deg=(0, 0, yaw_deg)))


def _wallpaper(rng: Rng) -> Pixels:
    return paints.any_surface(rng, 128) if rng.random() < 0.3 else paints.speckled(rng, 32, paints.muted(rng))


def _surroundings(rng: Rng, table_size_m: tuple[float, float], drop_m: float) -> list[Prop]:
    """Walls at the back and sides, at times against the table, and furniture before them."""
    walls, furniture = [], []
    for yaw, edge_m in ((0, table_size_m[1] / 2), (90, table_size_m[0] / 2), (-90, table_size_m[0] / 2)):
        gap = rng.uniform(0, 0.05) if rng.random() < (0.35 if yaw == 0 else 0.12) else rng.uniform(0.5, 3)
        walls.append(_wall(_wallpaper(rng), edge_m + gap, yaw, drop_m))
        for _ in range(rng.integers(4) if gap > 0.4 else 0):
            foot = (rng.uniform(-1, 1), edge_m + 0.4 + rng.uniform(0, gap - 0.4), -drop_m)
            make = pick(rng, (_cabinet, _cabinet, _chair, _parcel))
            parts = [part.moved(foot).moved(turn_deg=(0, 0, yaw)) for part in make(rng)]
            furniture.append(Prop.of(Label.OBJECT if make is _parcel else Label.FURNITURE, parts))
    return [*walls, *furniture]


def _cabinet(rng: Rng) -> list[Mesh]:
    size = rng.uniform((0.25, 0.25, 0.3), (0.9, 0.5, 1.4))
    return block(size, (0, 0, 0), paints.any_surface(rng, 64), yaw_deg=rng.normal(0, 12))


def _parcel(rng: Rng) -> list[Mesh]:
    label = prints.front_label(rng, paints.shade(rng), "", "", size=(64, 64))
    return block(rng.uniform(0.12, 0.45, 3), (0, 0, 0), label, yaw_deg=rng.uniform(0, 90))


def _chair(rng: Rng) -> list[Mesh]:
    paint = paints.plain(paints.shade(rng) * rng.uniform(0.2, 1))
    legs = [np.array([(0.22 * x, 0.22 * y, 0), (0.12 * x, 0.12 * y, 0.44)]) for x in (-1, 1) for y in (-1, 1)]
    return [
        *(tube(leg, 0.014, paint, sides=6) for leg in legs),
        *block((0.42, 0.42, 0.05), (0, 0, 0.43), paint),
        *block((0.42, 0.04, 0.42), (0, pick(rng, (-0.2, 0.2)), 0.48), paint),
    ]


def _lighting(rng: Rng) -> tuple[tuple[Light, ...], float, float]:
    """The lights, the ambient light, and the table's gloss."""
    x, y = rng.uniform(-0.9, 0.9, 2)
    key = Light((x, y, -1.0), rng.uniform(0.15, 0.55), casts_shadow=rng.random() < 0.75)
    fill = Light((rng.uniform(-1, 1), rng.uniform(0.2, 1), -rng.uniform(0.2, 0.9)), rng.uniform(0.15, 0.45))
    return (key, fill), rng.uniform(0.9, 1.15) - 0.7 * (key.strength + fill.strength), rng.uniform(0, 0.3)
