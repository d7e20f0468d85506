"""Things that are soft, large or made of several parts, each made up on the spot."""

from collections.abc import Callable, Mapping

import numpy as np

from whichone.lab.sim import paints, prints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.items import Body, Item
from whichone.lab.sim.meshes import Mesh, bar, crumpled, cuboid, joined, pillow
from whichone.lab.sim.props import block

_Maker = Callable[[Rng, np.ndarray], list[Mesh]]


def irregular_items(rng: Rng) -> tuple[Item, ...]:
    """One of each kind that fits in a bin."""
    return _made(rng, {"toy plane": _plane, "toy animal": _animal, "toy car": _car, "bag": _bag, "cloth": _cloth})


def large_items(rng: Rng) -> tuple[Item, ...]:
    """One of each kind that stands on a desk or a floor."""
    kinds = {"monitor": _monitor, "laptop": _laptop, "keyboard": _keyboard, "parcel": _parcel, "backpack": _backpack}
    return _made(rng, kinds)


def _made(rng: Rng, kinds: Mapping[str, _Maker]) -> tuple[Item, ...]:
    items = []
    for name, make in kinds.items():
        colour = pick(rng, list(paints.SHADES))
        body = Body(joined(make(rng, paints.shade(rng, colour))).grounded())
        items.append(Item(name=name, category=name, mesh_id=f"irregular:{name}", source=body, colours=(colour,)))
    return tuple(items)


def _plane(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    length, trim = rng.uniform(0.12, 0.26), paints.plain(pick(rng, (rgb, paints.shade(rng))))
    nose, tail = np.array([(0.4, 0, 0.2), (-0.5, 0, 0.22)]) * length
    parts = [bar(nose, tail, (0.12 * length, 0.05 * length), paints.plain(rgb))]
    for size, foot in (
        ((0.22, 1, 0.03), (0.15, 0, 0.22)),
        ((0.13, 0.4, 0.02), (-0.45, 0, 0.22)),
        ((0.13, 0.03, 0.2), (-0.45, 0, 0.22)),
    ):
        parts.append(pillow(np.multiply(size, length), trim, roundness=0.4).moved(np.multiply(foot, length)))
    return parts + _wheels(length, [(0.2, -0.14), (0.2, 0.14)], 0.06)


def _car(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    length, cabin = rng.uniform(0.07, 0.2), paints.plain(pick(rng, (rgb, paints.shade(rng))))
    parts = [pillow(np.multiply((1, 0.42, 0.2), length), paints.plain(rgb), roundness=0.3).moved((0, 0, 0.08 * length))]
    parts.append(pillow(np.multiply((0.5, 0.38, 0.25), length), cabin, roundness=0.4).moved((0, 0, 0.2 * length)))
    return parts + _wheels(length, [(x, y) for x in (-0.3, 0.3) for y in (-0.22, 0.22)], 0.11)


def _wheels(length_m: float, places: list[tuple[float, float]], radius: float) -> list[Mesh]:
    tyre, hubs = paints.plain((30, 30, 30)), [np.array([x, y, radius]) * length_m for x, y in places]
    half = np.array([0, 0.03 * length_m, 0])
    return [bar(hub - half, hub + half, (radius * length_m,) * 2, tyre, roundness=0.2) for hub in hubs]


def _animal(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    size, fur = rng.uniform((0.06, 0.035, 0.035), (0.16, 0.09, 0.07)), paints.speckled(rng, 32, rgb)
    other, middle = pick(rng, (fur, paints.speckled(rng, 32, paints.shade(rng)))), np.array([0, 0, size[2] / 2])
    head = pillow((size[1] * rng.uniform(0.6, 1.1),) * 3, pick(rng, (fur, other)), roundness=1)
    parts = [pillow(size, fur, roundness=0.9), head.moved((0.55 * size[0], 0, 0.2 * size[2]))]
    for x, y in ((0.3, 1), (0.3, -1), (-0.3, 1), (-0.3, -1), (-0.5, 0), (0.7, 0.6), (0.7, -0.6)):
        root = middle + size * (x, 0.25 * y, 0)
        tip = root + size * (x + rng.normal(0, 0.1), 0.6 * y, rng.normal(0, 0.3)) * rng.uniform(0.3, 1)
        parts.append(bar(root, tip, tuple(size[1] * rng.uniform(0.08, 0.2, 2)), pick(rng, (fur, other))))
    return parts


def _bag(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    size, label = rng.uniform((0.1, 0.07, 0.015), (0.24, 0.16, 0.06)), prints.wrapper(rng, rgb, "Lumi", "snack")
    return [
        crumpled(pillow(size, label, roundness=0.45), rng, 0.003, 0.04),
        *cuboid((1.1 * size[0], size[1], 0.002), label),
    ]


def _cloth(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    weave = pick(rng, (paints.speckled(rng, 48, rgb), paints.patterned(rng, 96, rgb, paints.shade(rng))))
    return [
        crumpled(pillow(rng.uniform((0.1, 0.07, 0.015), (0.22, 0.16, 0.04)), weave, roundness=0.7), rng, 0.009, 0.06)
    ]


def _screen(rng: Rng, rgb: np.ndarray, width_m: float) -> list[Mesh]:
    picture = pick(rng, (paints.plain((18, 18, 22)), prints.front_label(rng, paints.muted(rng), "", "", size=(64, 64))))
    case = cuboid((width_m, 0.012, 0.62 * width_m), paints.plain(rgb))
    return case + block((0.92 * width_m, 0.002, 0.54 * width_m), (0, -0.007, 0.04 * width_m), picture)


def _monitor(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    stand = cuboid((0.2, 0.16, 0.015), paints.plain(rgb)) + block((0.05, 0.03, 0.25), (0, 0.025, 0), paints.plain(rgb))
    return stand + [face.moved((0, 0, 0.1)) for face in _screen(rng, rgb, rng.uniform(0.38, 0.58))]


def _laptop(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    width, lean = rng.uniform(0.28, 0.36), (rng.uniform(-30, 0), 0, 0)
    lid = [face.moved((0, 0.32 * width, 0.012), turn_deg=lean) for face in _screen(rng, rgb, width)]
    return lid + cuboid((width, 0.64 * width, 0.014), paints.plain(rgb)) + _keys(rng, 0.85 * width, 0.014)


def _keyboard(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    width = rng.uniform(0.3, 0.45)
    return cuboid((width, 0.36 * width, 0.02), paints.plain(rgb)) + _keys(rng, 0.94 * width, 0.02)


def _keys(rng: Rng, width_m: float, z_m: float) -> list[Mesh]:
    key = np.full((8, 8, 3), paints.muted(rng), np.uint8)
    key[1:-1, 1:-1] = paints.shade(rng, pick(rng, ("black", "black", "white", "grey")))
    return block((width_m, 0.32 * width_m, 0.003), (0, 0, z_m), np.tile(key, (5, 15, 1)))


def _parcel(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    side = pick(rng, (paints.speckled(rng, 32, rgb), prints.front_label(rng, rgb, "Rufo", "", size=(96, 96))))
    return cuboid(rng.uniform(0.15, 0.45, 3), side, paints.speckled(rng, 32, rgb))


def _backpack(rng: Rng, rgb: np.ndarray) -> list[Mesh]:
    size, cloth = rng.uniform((0.25, 0.15, 0.25), (0.36, 0.24, 0.48)), paints.speckled(rng, 48, rgb)
    pocket = pillow(0.6 * size, cloth, roundness=0.5).moved((0, -0.35 * size[1], 0.02))
    return [crumpled(pillow(size, cloth, roundness=0.6), rng, 0.01, 0.1), pocket]
