"""Where a named part of an object is, from its shape. Points are in table coordinates."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull, KDTree

from whichone.base.arrays import Bools, Floats
from whichone.language.object_parts import ObjectPart
from whichone.manipulation.completion import is_hollow

Where = Callable[[Floats], Bools]
"""Tells of points (n, 3) in the camera's optical frame whether the gripper may touch the object there."""

_CELL_M, _FINGERS_WIDTH_M = 0.003, 0.02
_LONG = 3.0
"""Times as long as wide."""
_SLICES = 12
_CLEARLY = 1.4
"""The ratio of two sizes that noise does not explain."""


def part_of(points_m: Floats, part: ObjectPart) -> Bools:
    """Which of an object's points belong to the part; none, if its shape does not show one."""
    heights = _shares(points_m[:, 2])
    match part:
        case ObjectPart.HANDLE:
            return _handle(points_m)
        case ObjectPart.HEAD:
            handle = _handle(points_m)
            return ~handle & handle.any()
        case ObjectPart.RIM:
            edges = ConvexHull(points_m[heights > 0.75, :2], qhull_options="QJ").equations
            return (heights > 0.5) & ((points_m[:, :2] @ edges[:, :2].T + edges[:, 2]).max(axis=1) > -_FINGERS_WIDTH_M)
        case ObjectPart.TOP | ObjectPart.CAP:
            lies = np.ptp(_along(points_m[:, :2])[:, 0]) > _LONG / 2 * np.ptp(points_m[:, 2])
            return (heights > 0.75) & (part is ObjectPart.TOP or not (lies or is_hollow(points_m)))
        case ObjectPart.BOTTOM:
            return heights < 0.5
    from_the_middle = np.abs(_shares(_along(points_m)[:, 0]) - 0.5)
    return from_the_middle < 1 / 6 if part is ObjectPart.MIDDLE else from_the_middle > 1 / 4


def clear_of(allowed_m: Floats, forbidden_m: Floats, margin_m: float) -> Where:
    """True of places that are nearer to the allowed points than to the forbidden ones, by the margin."""
    allowed, forbidden = KDTree(allowed_m), KDTree(forbidden_m)
    return lambda places_m: allowed.query(places_m)[0] + margin_m < forbidden.query(places_m)[0]


def _handle(points_m: Floats) -> Bools:
    flat_m = _along(points_m[:, :2])
    cells = tuple(((flat_m - flat_m.min(axis=0)) / _CELL_M).astype(int).T + 2)
    seen = np.zeros(np.max(cells, axis=1) + 3, bool)
    seen[cells] = True
    seen = ndimage.binary_closing(seen, np.ones((3, 3)))
    outline = ndimage.binary_fill_holes(seen)
    if len(outline) > _LONG * np.median(outline.sum(axis=1)) and np.ptp(points_m[:, 2]) < np.ptp(flat_m[:, 0]) / _LONG:
        has_loops = (outline & ~seen).sum() * _CELL_M**2 > _FINGERS_WIDTH_M**2 / 2
        return _handle_of_a_tool(flat_m, points_m[:, 2], has_loops=has_loops)
    # The body is what the largest disc that fits can sweep, and the handle juts out from it.
    inside = ndimage.distance_transform_edt(outline)
    radius = inside.max() / _CLEARLY
    beyond_m = (ndimage.distance_transform_edt(inside < radius) - radius) * _CELL_M
    pieces, _ = ndimage.label(outline & (beyond_m > _CELL_M), np.ones((3, 3)))
    piece = pieces == pieces.flat[(beyond_m * outline).argmax()]
    juts = (beyond_m * outline).max() > max(_FINGERS_WIDTH_M, radius * _CELL_M) / 2
    return piece[cells] & bool(juts and piece.sum() < outline.sum() / _LONG)


def _handle_of_a_tool(flat_m: Floats, heights_m: Floats, *, has_loops: bool) -> Bools:
    """A short, wide end is a head, as of a hammer or a spoon. Without one, the handle is the stouter half."""
    slices = np.minimum(_shares(flat_m[:, 0]) * _SLICES, _SLICES - 1).astype(int)
    sizes_m = np.zeros((_SLICES, 2))
    for number in np.unique(slices):
        own = slices == number
        sizes_m[number] = np.ptp(flat_m[own, 1]), np.median(heights_m[own]) - heights_m.min() + _CELL_M
    widths_m = sizes_m[:, 0]
    wide = np.flatnonzero(widths_m > widths_m.max() / _CLEARLY)
    is_first_half = slices < _SLICES / 2
    is_short = (np.ptp(wide) + 1) / _SLICES * np.ptp(flat_m[:, 0]) < _CLEARLY * widths_m.max()
    if is_short and widths_m.max() > _CLEARLY * np.median(widths_m):
        if has_loops:  # as scissors have
            return is_first_half == (wide.mean() < _SLICES / 2)
        return slices > wide.max() + 1 if wide.mean() < _SLICES / 2 else slices < wide.min() - 1
    first, second = sizes_m.prod(axis=1).reshape(2, -1).sum(axis=1)
    return (is_first_half == (first > second)) & bool(max(first, second) > _CLEARLY * min(first, second))


def _along(points_m: Floats) -> Floats:
    """On their principal axes, the longest first."""
    return points_m @ np.linalg.eigh(np.cov(points_m.T))[1][:, ::-1]


def _shares(values: Floats) -> Floats:
    return (values - values.min()) / (np.ptp(values) + 1e-9)
