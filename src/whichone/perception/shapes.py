"""Objects reduced to what spatial words depend on: a convex footprint, a bottom and a top."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats, Ints

_ANGLES = np.arange(16) * np.pi / 8
COMPASS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
"""Directions in which footprints are measured; each has its opposite and its mirror image among them."""

_STRAY_SHARE = 0.015
_BASE_SHARE = 0.2
_ROUNDNESS = 0.5


@dataclass(frozen=True, eq=False)
class Shapes:
    """One row an object: metres on the table's axes, or pixels with y pointing up the image."""

    centre: Floats
    """(n, 2) middle of the footprint."""
    reach: Floats
    """(n, 16) how far the footprint extends from its centre along `COMPASS`."""
    base: Floats
    """(n, 2) where the lowest part is, which is not the centre if the object leans."""
    bottom: Floats
    top: Floats

    @classmethod
    def from_points(cls, clouds_m: Sequence[Floats]) -> Self:
        """From points on each object's surface, in table coordinates."""
        rows = [_measure(cloud) for cloud in clouds_m]
        widths = (2, len(COMPASS), 2)
        planar = [np.array([row[k] for row in rows], float).reshape(-1, width) for k, width in enumerate(widths)]
        return cls(*planar, *(np.array([row[k] for row in rows], float) for k in (3, 4)))

    @classmethod
    def from_boxes(cls, boxes_px: Floats) -> Self:
        """From image boxes, taking each object to stand on the lower part of its box."""
        x0, y0, x1, y1 = boxes_px.T
        width, height = np.maximum(x1 - x0, 1), np.maximum(y1 - y0, 1)
        depth = np.minimum(width, height)
        centre = np.stack([(x0 + x1) / 2, depth / 2 - y1], axis=1)
        along_axes = np.stack([width, depth], axis=1)[:, None] / 2 * np.abs(COMPASS)
        reach = _ROUNDNESS * np.linalg.norm(along_axes, axis=2) + (1 - _ROUNDNESS) * along_axes.sum(axis=2)
        return cls(centre, reach, centre, np.zeros(len(centre)), height)

    def __len__(self) -> int:
        return len(self.centre)

    def take(self, indices: Ints) -> Shapes:
        return Shapes(*(getattr(self, field.name)[indices] for field in fields(self)))

    def reach_along(self, direction: Floats) -> Floats:
        return self.reach[:, np.argmax(COMPASS @ direction)]

    @property
    def length(self) -> Floats:
        return self._spans.max(axis=1)

    @property
    def width(self) -> Floats:
        return self._spans.min(axis=1)

    @property
    def radius(self) -> Floats:
        return self._spans.mean(axis=1) / 2

    @property
    def _spans(self) -> Floats:
        return np.maximum(self.reach[:, :8] + self.reach[:, 8:], 1e-3)


def _measure(points_m: Floats) -> tuple[Floats, Floats, Floats, float, float]:
    strays = int(len(points_m) * _STRAY_SHARE)
    extent = np.sort(points_m[:, :2] @ COMPASS.T, axis=0)[-1 - strays]
    centre = extent @ COMPASS / (len(COMPASS) / 2)
    heights = points_m[:, 2]
    bottom, top = np.sort(heights)[[strays, -1 - strays]]
    lowest = points_m[heights <= bottom + _BASE_SHARE * (top - bottom), :2]
    return centre, extent - COMPASS @ centre, lowest.mean(axis=0), bottom, top
