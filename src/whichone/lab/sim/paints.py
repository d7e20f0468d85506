"""Colours by name, and the textures of plain, patterned and wooden surfaces."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from whichone.base.arrays import Floats, Pixels
from whichone.lab.sim.chance import Rng, pick

SHADES = {
    "red": ((200, 25, 30), (160, 20, 28), (220, 45, 40)),
    "orange": ((240, 120, 20), (230, 105, 25), (250, 140, 35)),
    "yellow": ((240, 210, 30), (245, 222, 75), (230, 195, 25)),
    "green": ((35, 150, 60), (25, 100, 50), (115, 185, 55)),
    "blue": ((30, 80, 195), (25, 50, 130), (75, 155, 225)),
    "purple": ((115, 50, 165), (85, 40, 125), (150, 100, 200)),
    "pink": ((245, 135, 180), (235, 85, 155), (245, 175, 200)),
    "brown": ((115, 70, 38), (85, 52, 30), (150, 105, 62)),
    "black": ((22, 22, 24), (34, 34, 36)),
    "white": ((240, 240, 238), (235, 233, 225)),
    "grey": ((125, 127, 130), (150, 152, 155), (100, 102, 105)),
}
STEEL = (185, 188, 192)
PAPER = (238, 234, 222)
_WOODS = ((205, 165, 115), (222, 192, 160), (170, 115, 68), (120, 76, 46), (150, 132, 112), (215, 160, 90))


def shade(rng: Rng, colour: str | None = None) -> Floats:
    """Red, green and blue of the named colour, or of any."""
    return np.clip(pick(rng, SHADES[colour or pick(rng, list(SHADES))]) + rng.normal(0, 4, 3), 0, 255)


def muted(rng: Rng) -> Floats:
    """The colour of a wall or of furniture."""
    return np.clip(rng.uniform(45, 235) + rng.normal(0, pick(rng, (3, 8, 22)), 3), 0, 255)


def plain(rgb: ArrayLike) -> Pixels:
    return np.full((8, 8, 3), rgb, np.uint8)


def clouds(rng: Rng, shape: tuple[int, int], cells: tuple[int, int]) -> Floats:
    """Smooth noise of about unit spread, with so many independent values down and across."""
    return np.asarray(cv2.resize(rng.standard_normal(cells, np.float32), shape[::-1], interpolation=cv2.INTER_CUBIC))


def blend(first: ArrayLike, second: ArrayLike, share: Floats) -> Pixels:
    """A picture that goes from the first colour to the second as `share` goes from 0 to 1."""
    ramp = np.linspace(np.asarray(first), np.asarray(second), 256).clip(0, 255).astype(np.uint8)
    return ramp.take((np.clip(share, 0, 1) * 255).astype(np.uint8), axis=0)


def wood(rng: Rng, side: int, *, rgb: ArrayLike | None = None, planks: int = 1) -> Pixels:
    shape = (side, side)
    base = np.asarray(pick(rng, _WOODS) + rng.normal(0, 5, 3) if rgb is None else rgb)
    rows = np.linspace(0, 1, side, endpoint=False, dtype=np.float32)[:, None]
    plank = (rows * planks).astype(int)
    tone = rng.standard_normal(planks, np.float32)[plank]
    rings = np.sin(rows * 260 + 5 * clouds(rng, shape, (12, 4)) + 9 * tone)
    fibres = clouds(rng, shape, (side // 2, 14)) + 0.7 * clouds(rng, shape, (side, side // 6))
    seams = np.diff(plank, axis=0, prepend=0)
    grain = 0.07 * rings + 0.07 * fibres + 0.07 * clouds(rng, shape, (24, 3)) + 0.07 * tone + 0.6 * seams
    return blend(base * 1.15, base * (0.66, 0.58, 0.5), 0.33 + grain * rng.uniform(0.4, 1.2))


def speckled(rng: Rng, side: int, rgb: ArrayLike) -> Pixels:
    """Laminate, stone, foam or carpet."""
    shape, grain = (side, side), max(2, side // pick(rng, (1, 2, 4)))
    noise = rng.uniform(0, 0.2) * clouds(rng, shape, (grain, grain)) + rng.uniform(0, 0.1) * clouds(rng, shape, (7, 7))
    return blend(0.7 * np.asarray(rgb, float), 1.2 * np.asarray(rgb, float), 0.6 + noise)


def patterned(rng: Rng, side: int, ground: ArrayLike, figure: ArrayLike) -> Pixels:
    """Checks, stripes, dots, tiles or blotches, with the ground colour over most of the area."""
    repeats = int(rng.integers(4, max(6, side // 14)))
    across = np.linspace(0, repeats, side, dtype=np.float32) % 1
    down = across[:, None]
    figures = (
        lambda: 0.5 * (across < 0.4) + 0.5 * (down < 0.4),
        lambda: (down < 0.25) + 0 * across,
        lambda: 1.0 * (np.hypot(across - 0.5, down - 0.5) < 0.22),
        lambda: 1.0 * ((across < 0.08) | (down < 0.08)),
        lambda: 4 * (clouds(rng, (side, side), (2 * repeats, 2 * repeats)) - 0.6),
    )
    return blend(ground, figure, pick(rng, figures)())


def any_surface(rng: Rng, side: int) -> Pixels:
    """For a table, floor, wall or piece of furniture."""
    draw = rng.random()
    if draw < 0.45:
        return wood(rng, side, planks=pick(rng, (1, 1, 1, 5, 9, 16)))
    if draw < 0.78:
        return speckled(rng, side, muted(rng))
    return patterned(rng, side, muted(rng), shade(rng) if rng.random() < 0.5 else muted(rng))
