"""Measurements between each object that is being located (rows) and each landmark (columns)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whichone.base.arrays import Floats, to_the_right
from whichone.perception.shapes import COMPASS, Shapes

Features = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Pairs:
    figures: Shapes
    landmarks: Shapes
    unit: float

    @cached_property
    def offset(self) -> Floats:
        return self.figures.centre[:, None] - self.landmarks.centre

    @cached_property
    def distance(self) -> Floats:
        """Between centres, in units."""
        return np.hypot(self.offset[..., 0], self.offset[..., 1]) / self.unit + 1e-6

    @cached_property
    def gap(self) -> Floats:
        """Free space between footprints, in units; negative where they overlap."""
        towards_landmark = np.roll(self.figures.reach, len(COMPASS) // 2, axis=1)
        return (self.offset @ COMPASS.T - towards_landmark[:, None] - self.landmarks.reach).max(axis=2) / self.unit

    @cached_property
    def separation(self) -> Floats:
        """Distance as people judge it, in units: partly between centres, partly between edges."""
        return (self.distance + np.maximum(self.gap, 0)) / 2

    def direction(self, axis: Floats) -> Features:
        """How each figure lies along a unit vector from each landmark."""
        side = to_the_right(axis)
        along, across = self.offset @ axis, np.abs(self.offset @ side)
        depth = self.figures.reach_along(-axis)[:, None] + self.landmarks.reach_along(axis)
        breadth = sum(
            (shapes.reach_along(side) + shapes.reach_along(-side)).reshape(shape) / 2
            for shapes, shape in ((self.figures, (-1, 1)), (self.landmarks, (1, -1)))
        )
        return {
            "cleared": np.clip(along / np.maximum(depth, 1e-6), -1.5, 1.5),
            "angle": np.arctan2(across, along),
            "edge_angle": np.arctan2(np.maximum(across - breadth, 0), np.maximum(along, 1e-6)),
        }

    @cached_property
    def nearness(self) -> Features:
        gap = np.maximum(self.gap, 0)
        figures, landmarks = self.figures, self.landmarks
        apart = np.maximum(figures.bottom[:, None] - landmarks.top, landmarks.bottom - figures.top[:, None])
        return {
            "gap": np.minimum(gap, 4),
            "vertical_gap": np.clip(apart / self.unit, 0, 4),
            "overlap": np.clip(-self.gap, 0, 1),
        }

    def outside(self, points: Floats) -> Floats:
        """Signed distance of each point from each landmark's footprint."""
        return ((points[:, None] - self.landmarks.centre) @ COMPASS.T - self.landmarks.reach).max(axis=2)
