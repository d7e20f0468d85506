"""More shapes, prints and arrangements than the simulator's catalogue has, so that no network can learn it by heart."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats, Pixels
from whichone.lab.sim import Catalogue, Item, Placement, Room, meshes, paints, prints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.items import Body
from whichone.lab.sim.meshes import Mesh

_BLACK = np.array([30.0, 30.0, 32.0])


def varied_catalogue(catalogue: Catalogue, rng: Rng) -> Catalogue:
    """A few items of each category, stretched and overprinted, and some made up on the spot."""
    groups = catalogue.by_category().values()
    items = [_altered(pick(rng, group), rng) for group in groups for _ in range(2)]
    makers = [
        ("packet", "rectangular", _packet),
        ("slab", "rectangular", _slab),
        ("pot", "round", _pot),
        ("dish", "round", _dish),
        ("gadget", "", _gadget),
        ("tool", "", _tool),
    ]
    for category, shape, make in makers:
        for _ in range(5):
            body = Body(meshes.joined(make(rng)).grounded())
            items.append(Item(name=category, category=category, mesh_id=category, shape=shape, source=body))
    return Catalogue(tuple(items))


def with_cartons_and_glass(catalogue: Catalogue, rng: Rng) -> Catalogue:
    """With small cartons, whose prints are at times cut from other items, and with clear copies of vessels."""
    added = []
    for number in range(8):
        size = rng.permutation(rng.uniform((0.015, 0.03, 0.06), (0.06, 0.11, 0.22)))
        faces = _faces(rng) if rng.random() < 0.5 else [_cutting(pick(rng, catalogue.items), rng) for _ in range(3)]
        body = Body(meshes.joined(meshes.cuboid(size, *faces)))
        added.append(Item(name="carton", category=f"carton {number % 4}", mesh_id="", shape="rectangular", source=body))
    for category in ("bottle", "cup", "pot", "dish"):
        item = pick(rng, catalogue.by_category()[category])
        mesh = replace(item.body.mesh, texture=paints.speckled(rng, 32, paints.muted(rng) / 2 + 120))
        added.append(
            replace(item, category=category if added[-1].transparent else "clear", source=Body(mesh), transparent=True)
        )
    return catalogue + Catalogue(tuple(added))


def _cutting(item: Item, rng: Rng) -> Pixels:
    texture = item.body.mesh.texture
    side = int(min(texture.shape[:2]) * rng.uniform(0.3, 1))
    top, left = (rng.integers(length - side + 1) for length in texture.shape[:2])
    return np.asarray(cv2.resize(texture[top : top + side, left : left + side], (96, 96)), np.uint8)


def littered(room: Room, rng: Rng) -> Room:
    """At times with papers and prints on the table, which are no objects."""
    if rng.random() < 0.3:
        texture = _overprinted(room.table.texture, rng, largest=pick(rng, (0.12, 0.12, 0.25)))
        return replace(room, table=replace(room.table, texture=texture))
    return room


def tidy_layout(items: Sequence[Item], rng: Rng) -> list[Placement]:
    """Squared up in rows and piles, as on a shelf: flush faces that depth alone hardly tells apart."""
    turn, gap, scatter = rng.uniform(0, 360), pick(rng, (0.001, 0.001, 0.01)), pick(rng, (0, 0, 6))
    tilts = [pick(rng, [(0, 0), (0, 0), (90, 0), (90, 0), (0, 90)]) for _ in items]
    rotations = [Rotation.from_euler("xyz", [*tilt, pick(rng, (0, 0, 90))], degrees=True) for tilt in tilts]
    sizes = [np.abs(rotation.apply(item.body.size_m)) for item, rotation in zip(items, rotations, strict=True)]
    centres: dict[int, Floats] = {}
    x, y, row_depth, below = 0.0, 0.0, 0.0, None
    for index in sorted(range(len(items)), key=lambda i: -sizes[i][:2].prod() * rng.uniform(0.5, 1.5)):
        size = sizes[index]
        spare = np.full(2, -1.0) if below is None else sizes[below][:2] - size[:2]
        if below is not None and spare.min() > -0.02 and centres[below][2] < 0.12 and rng.random() < 0.6:
            slide = spare / 2 * [pick(rng, (-1, 0, 1, rng.uniform(-1, 1))) for _ in range(2)]
            centres[index] = centres[below] + [*slide, (sizes[below][2] + size[2]) / 2 + 0.001]
        else:
            if x > 0.25:
                x, y, row_depth = 0.0, y + row_depth + gap, 0.0
            centres[index] = np.array([x, y, 0.001]) + size / 2
            x, row_depth = x + size[0] + gap, max(row_depth, size[1])
        below = index
    middle, whole = np.mean(list(centres.values()), axis=0) * (1, 1, 0), Rotation.from_euler("z", turn, degrees=True)
    placements = []
    for index, (item, rotation) in enumerate(zip(items, rotations, strict=True)):
        pose = Rotation.from_euler("z", turn + rng.normal(0, scatter), degrees=True) * rotation
        origin = whole.apply(centres[index] - middle) - pose.apply([0, 0, item.body.size_m[2] / 2])
        placements.append(Placement(item, origin, pose))
    return placements


def crossed_layout(items: Sequence[Item], rng: Rng) -> list[Placement]:
    """In pairs, one cutting the other in two as seen from -y: it stands before it, or lies across it."""
    placements = []
    ordered = sorted(items, key=lambda item: -item.body.size_m.max() * rng.uniform(0.7, 1.3))
    half = len(items) // 2
    for number, (long, other) in enumerate(zip(ordered[:half], ordered[half:], strict=False)):
        spot = np.array([(number - (half - 1) / 2) * 0.36, rng.uniform(-0.05, 0.1), 0])
        back = _posed(long, spot, pick(rng, ((2, 0, 1), (2, 1, 0))), rng)
        low, high = back.points_m.min(axis=0), back.points_m.max(axis=0)
        across = high[2] < 0.09 and rng.random() < 0.5
        front = _posed(other, spot, pick(rng, ((1, 2, 0), (0, 2, 1)) if across else ((0, 1, 2), (1, 0, 2))), rng)
        clear = low[1] - front.points_m[:, 1].max() - rng.uniform(0, 0.04)
        shift = (rng.normal(0, 0.12) * (high - low)[0], 0 if across else clear, high[2] if across else 0)
        placements += [back, Placement(other, front.origin_m + shift, front.rotation)]
    return placements


def _posed(item: Item, spot_m: Floats, ranks: tuple[int, int, int], rng: Rng) -> Placement:
    """Over the spot, with its sides of these ranks in length (0 the shortest) about along x, y and z."""
    rotation = Rotation.from_euler("z", rng.normal(0, 14), degrees=True) * item.body.turned(ranks)
    turned = Placement(item, np.zeros(3), rotation)
    return Placement(item, spot_m - [*turned.centre_m[:2], turned.points_m[:, 2].min() - 0.001], rotation)


def _altered(item: Item, rng: Rng) -> Item:
    wide, deep, high = np.exp(rng.normal(0, 0.13) + rng.normal(0, 0.13, 3))
    mesh = item.body.mesh.stretched((wide, wide if item.shape != "rectangular" else deep, high))
    if rng.random() < 0.4 and not item.transparent:
        mesh = replace(mesh, texture=_overprinted(mesh.texture, rng, largest=0.5))
    return replace(item, source=Body(mesh))


def _overprinted(texture: Pixels, rng: Rng, *, largest: float) -> Pixels:
    """Panels, discs, strokes and lettering of every size, up to a share `largest` of the picture's height."""
    zoom = max(1, 96 // len(texture))
    picture = cv2.resize(texture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
    height, width = picture.shape[:2]
    palette = [paints.shade(rng) * rng.uniform(0.5, 1) for _ in range(rng.integers(1, 5))] + [np.array(paints.PAPER)]
    for size in -np.sort(-largest * height * rng.uniform(0.25, 1, rng.integers(2, 12) * (1 + width // height)) ** 2):
        colour, kind = pick(rng, palette).tolist(), rng.random()
        centre, sides = rng.uniform(0, (width, height)), size * rng.uniform(0.4, 2, 2) + 1
        shape = (centre.tolist(), sides.tolist(), pick(rng, (0, 0, rng.uniform(0, 180))))
        if kind < 0.4:
            cv2.fillConvexPoly(picture, cv2.boxPoints(shape).astype(np.int32), colour, cv2.LINE_AA)
        elif kind < 0.65:
            cv2.ellipse(picture, shape, colour, pick(rng, (-1, -1, 2)), cv2.LINE_AA)
        else:
            word = "".join(map(chr, rng.integers(65, 91, rng.integers(2, 8))))
            cv2.putText(picture, word, centre.astype(int).tolist(), 0, size / 45 + 0.2, colour, 2, cv2.LINE_AA)
    return np.asarray(picture, np.uint8)


def _print(rng: Rng, rgb: Floats) -> Pixels:
    draw = rng.random()
    if draw < 0.25:
        return paints.plain(rgb)
    if draw < 0.4:
        return paints.any_surface(rng, 96)
    ground = prints.front_label(rng, rgb, "", "", size=(96, 96)) if draw < 0.7 else paints.speckled(rng, 96, rgb)
    return _overprinted(ground, rng, largest=0.6)


def _faces(rng: Rng) -> list[Pixels]:
    """Three prints: alike, of one ground colour, or unrelated."""
    rgb, draw = pick(rng, (paints.shade, paints.muted))(rng), rng.random()
    if draw < 0.25:
        return [_print(rng, rgb)] * 3
    return [_print(rng, rgb if draw < 0.7 else paints.shade(rng)) for _ in range(3)]


def _packet(rng: Rng) -> list[Mesh]:
    return meshes.cuboid(rng.uniform((0.05, 0.03, 0.05), (0.2, 0.1, 0.28)), *_faces(rng))


def _slab(rng: Rng) -> list[Mesh]:
    return meshes.cuboid(rng.uniform((0.08, 0.06, 0.008), (0.3, 0.22, 0.09)), *_faces(rng))


def _pot(rng: Rng) -> list[Mesh]:
    """Closed and turned on a lathe: a jar, a tub, a jug, a bowl upside down."""
    radius, height = rng.uniform(0.025, 0.1), rng.uniform(0.04, 0.24)
    heights = np.linspace(0, min(height, 7 * radius), 9)
    radii = radius * np.interp(np.arange(9), [0, 3, 6, 8], rng.uniform((0.75, 0.9, 0.7, 0.3), 1))
    side, top, _ = _faces(rng)
    parts = [meshes.lathe(np.c_[radii, heights], side), meshes.disc(radii[-1], heights[-1], top)]
    parts.append(meshes.disc(radii[0], 0, top).moved(turn_deg=(180, 0, 0)))
    if rng.random() < 0.35:
        angles = np.linspace(-1.7, 1.7, 9)
        loop = np.c_[np.cos(angles) * 0.035, np.sin(angles) * 0.33 * heights[-1], np.zeros(9)]
        parts.append(meshes.tube(loop, 0.007, side).moved((radii[4], 0, heights[4]), turn_deg=(90, 0, 0)))
    return parts


def _dish(rng: Rng) -> list[Mesh]:
    """Open, round or oval, at times with a lip."""
    radius, height, lip = rng.uniform(0.05, 0.12), rng.uniform(0.03, 0.12), pick(rng, (0, 0.008))
    along = np.linspace(0, 1, 6)
    wall = np.c_[radius * (1 - rng.uniform(0.05, 0.5) * (1 - along) ** 2), height * along]
    outside = np.array([(1e-4, 0), *wall[:-1], (radius, height - 0.004), (radius + lip, height - 0.003)])
    inside = np.array(
        [(radius + lip, height), *(wall[::-1] * (0.95, 0.94) + (0, 0.06 * height)), (1e-4, 0.06 * height)]
    )
    outer, inner, _ = _faces(rng)
    parts = [
        meshes.lathe([*outside, inside[0]], outer),
        meshes.lathe(inside, pick(rng, (inner, paints.plain(inner[0, 0])))),
    ]
    squeeze = pick(rng, (1, 1, 0.75))
    return [part.stretched((1, squeeze, 1)) for part in parts]


def _gadget(rng: Rng) -> list[Mesh]:
    """Blocks and barrels run into each other, like a drill, a stapler or a toy."""
    rgb, parts, joint = paints.shade(rng), [], np.zeros(3)
    for _ in range(rng.integers(2, 5)):
        paint = paints.plain(rgb if rng.random() < 0.65 else pick(rng, (paints.shade(rng), _BLACK)))
        length, radius = rng.uniform(0.04, 0.12), rng.uniform(0.01, 0.026)
        profile = [
            (1e-4, 0),
            (0.8 * radius, 0.004),
            (radius, length / 2),
            (0.7 * radius, length - 0.004),
            (1e-4, length),
        ]
        block = meshes.cuboid((2 * radius, 1.6 * radius, length), paint)
        turn = (0, pick(rng, (90, 90, 90, rng.uniform(0, 90))), pick(rng, (0, 90, rng.uniform(0, 360))))
        axis = Rotation.from_euler("xyz", turn, degrees=True).apply([0, 0, length])
        start = joint - rng.uniform(0.1, 0.5) * axis
        parts += [
            part.moved(start, turn_deg=turn) for part in pick(rng, (block, [meshes.lathe(profile, paint, sides=12)]))
        ]
        joint = start + rng.uniform(0.5, 0.9) * axis
    return parts


def _tool(rng: Rng) -> list[Mesh]:
    """Bent bars through one point, like scissors, a clamp or a spoon."""
    rgb = pick(rng, (paints.shade(rng), _BLACK, np.array(paints.STEEL)))
    parts, thickness = [], rng.uniform(0.003, 0.011)
    along = np.linspace(-rng.uniform(0.03, 0.08), rng.uniform(0.05, 0.13), 10)
    bar = np.c_[along, rng.uniform(0.1, 0.5) * along + rng.normal(0, 2) * along**2, np.zeros(10)]
    radii = thickness * np.interp(np.arange(10), [0, 1, 5, 8, 9], [0.05, *rng.uniform(0.6, 1.5, 3), 0.05])
    angles = np.linspace(0, 2 * np.pi, 12)
    ring, ringed = 0.018 * np.c_[np.cos(angles), np.sin(angles), np.zeros(12)], rng.random() < 0.3
    for side in (1, -1)[: rng.integers(1, 3)]:
        parts.append(meshes.tube(bar * (1, side, 1), radii, paints.plain(rgb)))
        if ringed:
            parts.append(meshes.tube(ring + bar[-1] * (1, side, 1), 0.005, paints.plain(paints.shade(rng))))
    return parts
