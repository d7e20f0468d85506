"""The rectangle that an object covers on its support, from the side of it that the camera sees."""

from dataclasses import dataclass

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats

MIN_SIDE_M = 0.003
_YAWS = np.radians(np.arange(0, 90, 1.5))
_TURNED_AXES = np.array([np.c_[np.cos(one), np.sin(one)] for one in (_YAWS, _YAWS + np.pi / 2)], np.float32)
_TURN = np.radians(np.arange(0, 360, 15))


@dataclass(frozen=True, eq=False)
class Footprint:
    """In table coordinates, where the camera is over the origin."""

    centre_m: Floats
    sides_m: Floats
    """The long side first."""
    yaw: float
    """Of the long side, from the table's x axis."""

    @classmethod
    def enclosing(cls, points_m: Floats) -> Self:
        seen = points_m[:, :2]
        yaw = _best_yaw(seen[:: max(1, len(seen) // 400)])
        low, high = np.quantile(seen @ _axes(yaw), [0.003, 0.997], axis=0)
        if (circle := _circle_behind(seen)) is not None:
            low, high = np.minimum(low, (circle @ _axes(yaw)).min(0)), np.maximum(high, (circle @ _axes(yaw)).max(0))
        centre, sides = _axes(yaw) @ (low + high) / 2, np.maximum(high - low, MIN_SIDE_M)
        return cls(centre, sides, yaw) if sides[0] >= sides[1] else cls(centre, sides[::-1], yaw - np.pi / 2)

    def local(self, points_m: Floats) -> Floats:
        """(n, 2): from the centre, along the long side and the short."""
        return (points_m[:, :2] - self.centre_m) @ _axes(self.yaw)


def _best_yaw(points_m: Floats) -> float:
    """The smallest rectangle round the two faces that a box shows may lie diagonally; they hug only the true one."""
    turned = _TURNED_AXES @ (points_m - points_m[0]).T.astype(np.float32)
    low, high = turned.min(axis=2, keepdims=True), turned.max(axis=2, keepdims=True)
    gaps, area = np.minimum(turned - low, high - turned).min(axis=0), (high - low).prod(axis=0)[:, 0]
    return float(_YAWS[np.argmin((area + 1e-6) * (gaps.mean(axis=1) + 0.002))])


def _circle_behind(points_m: Floats) -> Floats | None:
    """Points on the whole circle, if the near side of the footprint is half of one: a ball or bottle hides the rest."""
    middle = points_m.mean(axis=0)
    axes = _axes(np.arctan2(middle[1], middle[0]))
    hull = cv2.convexHull((points_m @ axes).astype(np.float32))[:, 0]
    radius, across = np.ptp(hull[:, 1]) / 2, (hull[:, 1].min() + hull[:, 1].max()) / 2
    directions = np.c_[np.cos(_TURN), np.sin(_TURN)]
    centre = np.array([hull[:, 0].min() + radius, across])
    misses = ((hull - centre) @ directions.T).max(axis=0) - radius
    is_round = np.abs(misses[directions[:, 0] < -0.1]).max() < 0.11 * radius and misses.max() < 0.2 * radius
    return (centre + radius * directions) @ axes.T if is_round else None


def _axes(yaw: float) -> Floats:
    """As columns."""
    return np.array([[np.cos(yaw), -np.sin(yaw)], [np.sin(yaw), np.cos(yaw)]])
