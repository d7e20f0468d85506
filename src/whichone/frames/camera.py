"""The pinhole model of a colour camera."""

from dataclasses import dataclass

import numpy as np

from whichone.arrays import Floats


@dataclass(frozen=True)
class Camera:
    """Intrinsics in pixels. `width` and `height`, when given, are checked against the frame."""

    fx: float
    fy: float
    cx: float
    cy: float
    width: int | None = None
    height: int | None = None

    def unproject(self, u: Floats, v: Floats, depth_m: Floats) -> Floats:
        """Pixel columns, rows and depths along z to points (..., 3) in the optical frame."""
        return np.stack([(u - self.cx) / self.fx * depth_m, (v - self.cy) / self.fy * depth_m, depth_m], axis=-1)

    def project(self, points_m: Floats) -> Floats:
        """Points (..., 3) in the optical frame to pixels (..., 2) as (column, row)."""
        return points_m[..., :2] / points_m[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)
