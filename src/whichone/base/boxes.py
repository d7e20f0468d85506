"""Arithmetic on arrays of boxes (n, 4), each (x0, y0, x1, y1)."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from whichone.base.arrays import Floats


class Boxed(Protocol):
    @property
    def box(self) -> Sequence[float]: ...


def boxes_of(things: Iterable[Boxed]) -> Floats:
    return np.array([thing.box for thing in things], float).reshape(-1, 4)


def box_areas(boxes: Floats) -> Floats:
    return np.prod(boxes[:, 2:] - boxes[:, :2], axis=1)


def box_intersections(first: Floats, second: Floats) -> Floats:
    """The area that each pair shares: (len(first), len(second))."""
    starts: Floats = np.maximum(first[:, None, :2], second[:, :2])
    ends: Floats = np.minimum(first[:, None, 2:], second[:, 2:])
    return (ends - starts).clip(0).prod(axis=-1)


def box_ious(first: Floats, second: Floats) -> Floats:
    shared = box_intersections(first, second)
    return shared / (box_areas(first)[:, None] + box_areas(second) - shared + 1e-9)
