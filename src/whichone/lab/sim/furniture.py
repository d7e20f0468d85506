"""Totes, shelves, tables and seats of any make. Each stands on the origin, and faces -y."""

from itertools import pairwise

import numpy as np

from whichone.base.arrays import Floats, Pixels
from whichone.lab.sim import paints, prints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.meshes import Mesh, pillow, sheet
from whichone.lab.sim.props import Prop, Spot, block
from whichone.perception.labels import Label

_CARDBOARD = (165, 125, 82)
_HEADROOM_M = 0.6


def tote(rng: Rng) -> Prop:
    """Of plastic with a rim and ribs, of cardboard with flaps, or a shallow tray."""
    width = rng.uniform(0.3, 0.65)
    depth, height = width * rng.uniform(0.5, 0.9), pick(rng, (*rng.uniform(0.1, 0.3, 3), rng.uniform(0.04, 0.1)))
    is_carton = rng.random() < 0.25
    rgb = np.multiply(_CARDBOARD, rng.uniform(0.6, 1.25)) if is_carton else pick(rng, (paints.shade, paints.muted))(rng)
    rgb = np.clip(rgb * pick(rng, (1, 1, 1, 1, 1, 0.2)), 0, 255)
    paint = paints.speckled(rng, 48, rgb) if rng.random() < 0.85 else paints.patterned(rng, 128, rgb, rgb * 0.3)
    flare, rim = (0.0, 0.004) if is_carton else (height * rng.uniform(0, 0.25), rng.uniform(0.004, 0.03))
    corner = 0.002 if is_carton else pick(rng, (0.002, 0.02, 0.04))
    ledge = pick(rng, (0, 0, 0.008))
    profile = [(0.004, 0), (flare + ledge + 0.004, 0.9 * height), (flare + ledge + rim, 0.9 * height)]
    profile += [(flare + ledge + rim, height), (flare + ledge, height), (0.7 * flare + ledge, 0.7 * height)]
    profile += [(0.7 * flare, 0.7 * height), (0, 0.003)]
    rings = np.array([_ring((width, depth), corner, *step) for step in dict.fromkeys(profile)])
    parts = [sheet(rings[index : index + 2], paint) for index in range(len(rings) - 1)]
    bottom = paint if rng.random() < 0.8 else paints.any_surface(rng, 64)
    parts += block((width, depth, 0.004), (0, 0, 0), bottom)
    for yaw, (length, reach) in zip((0, 90, 180, 270), [(width, depth), (depth, width)] * 2, strict=True):
        extras: list[Mesh] = []
        if is_carton and rng.random() < 0.5:
            fold = (rng.uniform(10, 150), 0, 0)
            flap = block((length, 0.003, depth / 2.5), (0, 0, 0), paint)
            extras = [face.moved((0, -reach / 2, height), turn_deg=fold) for face in flap]
        elif ledge:
            for x in np.linspace(-0.3, 0.3, 3) * length:
                extras += block((0.012, flare + 0.012, 0.9 * height), (x, -(reach + flare) / 2 - 0.004, 0), paint)
        parts += [face.moved(turn_deg=(0, 0, yaw)) for face in extras]
    inside = Spot.over((0, 0, 0.004), (width - corner / 2, depth - corner / 2, height))
    return Prop.of(Label.CONTAINER, parts, "bin", inside, walled=True)


def _ring(size_m: tuple[float, float], corner_m: float, outset_m: float, z_m: float) -> Floats:
    """A closed rectangle with round corners, anticlockwise."""
    angles = np.radians(np.add.outer([0, 90, 180, 270], [0, 1, 30, 60, 89, 90])).reshape(4, -1, 1)
    middles = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])[:, None] * (np.divide(size_m, 2) - corner_m)
    points = (middles + (corner_m + outset_m) * np.concatenate([np.cos(angles), np.sin(angles)], axis=2)).reshape(-1, 2)
    return np.c_[np.vstack([points, points[:1]]), np.full(len(points) + 1, z_m)]


def shelf(rng: Rng) -> Prop:
    """A bookcase, a rack on posts, or a pod of cubbyholes. Its spots go from left to right, and upward."""
    width, depth = rng.uniform(0.6, 1.2), rng.uniform(0.22, 0.45)
    board, wall = rng.uniform(0.01, 0.035), rng.uniform(0.005, 0.025)
    levels = np.cumsum([rng.uniform(0.05, 0.5), *rng.uniform(0.22, 0.42, rng.integers(2, 5))])
    paint = _finish(rng)
    lining = pick(rng, (paint, paint, paints.speckled(rng, 48, np.multiply(_CARDBOARD, rng.uniform(0.5, 1.2)))))
    has_sides, lip = rng.random() < 0.75, pick(rng, (0, 0, rng.uniform(0.01, 0.035)))
    edges = np.linspace(-width / 2, width / 2, pick(rng, (2, 3, 4, 4)) if has_sides else 2)
    parts: list[Mesh] = []
    for z in levels:
        parts += block((width, depth, board), (0, 0, z - board), paint)
        if lip:
            parts += block((width, 0.006, board + lip), (0, -depth / 2 - 0.003, z - board), paint)
    for x in edges if has_sides else ():
        parts += block((wall, depth - 0.002, levels[-1] - 0.001), (x, 0, 0), lining)
    if not has_sides or rng.random() < 0.3:
        post = paints.patterned(rng, 96, paints.muted(rng), paints.muted(rng)) if rng.random() < 0.4 else paint
        for x, y in np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * (width / 2 + 0.01, depth / 2):
            parts += block((0.035, 0.035, levels[-1] + 0.02), (x, y, 0), post)
    if has_sides and rng.random() < 0.85:
        parts += block((width, 0.006, levels[-1]), (0, depth / 2 + 0.003, 0), lining)
    spots = [
        Spot(np.array([left + wall, -depth / 2, z]), np.array([right - wall, depth / 2, ceiling - board]))
        for z, ceiling in zip(levels, [*levels[1:], levels[-1] + 0.4], strict=True)
        for left, right in pairwise(edges)
    ]
    return Prop.of(Label.SHELF, parts, "shelf", *spots)


def table(rng: Rng) -> Prop:
    width, depth = rng.uniform((0.6, 0.5), (1.7, 0.9))
    height, slab = pick(rng, (0.72, 0.75, rng.uniform(0.35, 0.9))), rng.uniform(0.015, 0.05)
    top, frame = paints.any_surface(rng, 192), _finish(rng)
    parts = block((width, depth, slab), (0, 0, height - slab), paints.plain(top.mean((0, 1)) * 0.85), top=top)
    leg = rng.uniform(0.025, 0.07)
    for x, y in np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * (width / 2 - leg, depth / 2 - leg):
        parts += block((leg, leg, height - slab), (x, y, 0), frame)
    if rng.random() < 0.3:
        pedestal = _cupboard(rng, (0.4, depth - 0.04, height - slab), frame)
        parts += [face.moved((0.22 - width / 2, 0, 0)) for face in pedestal]
    return Prop.of(Label.TABLE, parts, "table", Spot.over((0, 0, height), (width, depth, _HEADROOM_M)))


def counter(rng: Rng) -> Prop:
    width, height = rng.uniform(1, 2.2), rng.uniform(0.82, 0.95)
    parts = _cupboard(rng, (width, 0.58, height - 0.04), _finish(rng))
    parts += block((width + 0.02, 0.62, 0.04), (0, 0, height - 0.04), paints.any_surface(rng, 192))
    return Prop.of(Label.TABLE, parts, "counter", Spot.over((0, 0, height), (width, 0.6, _HEADROOM_M)))


def cabinet(rng: Rng) -> Prop:
    size = rng.uniform((0.4, 0.35, 0.5), (1.2, 0.6, 2.0))
    top = Spot.over((0, 0, size[2]), (*size[:2], _HEADROOM_M))
    return Prop.of(Label.FURNITURE, _cupboard(rng, tuple(size), _finish(rng)), "cabinet", top)


def couch(rng: Rng) -> Prop:
    seats, seat, depth = int(rng.integers(1, 4)), rng.uniform(0.5, 0.65), rng.uniform(0.55, 0.7)
    width, height, cloth = seats * seat, rng.uniform(0.38, 0.48), _cloth(rng)
    parts = block((width + 0.2, depth + 0.1, height - 0.12), (0, 0.07, 0.02), cloth)
    for x in (np.arange(seats) - (seats - 1) / 2) * seat:
        parts.append(pillow((seat, depth, 0.16), cloth, roundness=0.25).moved((x, 0, height - 0.16)))
        parts.append(pillow((seat, 0.22, 0.5), cloth, roundness=0.35).moved((x, depth / 2 + 0.08, height - 0.08)))
    for side in (-1, 1):
        parts.append(
            pillow((0.2, depth + 0.2, height + 0.18), cloth, roundness=0.3).moved((side * (width / 2 + 0.1), 0.07, 0))
        )
    return Prop.of(Label.FURNITURE, parts, "couch", Spot.over((0, 0, height), (width - 0.1, depth - 0.15, 0.3)))


def bed(rng: Rng) -> Prop:
    width, height = rng.uniform(0.9, 1.6), rng.uniform(0.4, 0.6)
    parts = block((width, 0.05, height + 0.4), (0, 1, 0), _finish(rng))
    parts.append(pillow((width, 2, height), _cloth(rng), roundness=0.12))
    parts.append(pillow((0.6 * width, 0.4, 0.14), _cloth(rng), roundness=0.6).moved((0, 0.75, height - 0.02)))
    return Prop.of(Label.FURNITURE, parts, "bed", Spot.over((0, -0.25, height), (width - 0.3, 1.2, 0.3)))


def chair(rng: Rng) -> Prop:
    frame, cloth = _finish(rng), _cloth(rng)
    parts = [pillow((0.45, 0.45, rng.uniform(0.03, 0.09)), cloth, roundness=0.3).moved((0, 0, 0.43))]
    parts.append(pillow((0.44, 0.05, rng.uniform(0.2, 0.5)), cloth, roundness=0.3).moved((0, 0.22, 0.58)))
    for x, y in np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * 0.19:
        parts += block((0.03, 0.03, 0.7 if y > 0 else 0.44), (x, y, 0), frame)
    turn = (0, 0, rng.uniform(0, 360))
    return Prop.of(Label.FURNITURE, [part.moved(turn_deg=turn) for part in parts], "chair")


def wall_fittings(rng: Rng, wall_y_m: float) -> Prop:
    """Pictures, doors, sockets and skirting on the back wall, which are no objects."""
    parts = block((8, 0.03, rng.uniform(0.05, 0.12)), (0, wall_y_m, 0), _finish(rng))
    for _ in range(rng.integers(2, 9)):
        width, height = rng.choice([(0.08, 0.08), (0.9, 2.0), tuple(rng.uniform(0.2, 1, 2)), (rng.uniform(1, 4), 0.08)])
        picture = prints.front_label(rng, paints.muted(rng), "", "", size=(64, 64))
        foot = (rng.uniform(-2, 2), wall_y_m, rng.uniform(0, 2 - height))
        parts += block((width, rng.uniform(0.004, 0.04), height), foot, pick(rng, (picture, _finish(rng))))
    return Prop.of(Label.BACKGROUND, parts)


def _cupboard(rng: Rng, size_m: tuple[float, ...], paint: Pixels) -> list[Mesh]:
    """A carcass with doors or drawers."""
    width, depth, height = size_m
    parts, handle = block(size_m, (0, 0, 0), paint), paints.plain(paints.muted(rng))
    columns, rows = max(1, round(width / 0.5)), pick(rng, (1, 1, 2, 3))
    for column, row in np.ndindex(columns, rows):
        x, z = (column + 0.5) * width / columns - width / 2, row * height / rows
        parts += block((width / columns - 0.012, 0.03, height / rows - 0.012), (x, -depth / 2, z), paint)
        parts += block((0.12, 0.07, 0.015), (x, -depth / 2, z + 0.7 * height / rows), handle)
    return parts


def _finish(rng: Rng) -> Pixels:
    return paints.wood(rng, 96) if rng.random() < 0.35 else paints.speckled(rng, 48, paints.muted(rng))


def _cloth(rng: Rng) -> Pixels:
    rgb = pick(rng, (paints.shade, paints.muted))(rng) * rng.uniform(0.3, 1)
    return paints.speckled(rng, 48, rgb) if rng.random() < 0.75 else paints.patterned(rng, 96, rgb, paints.muted(rng))
