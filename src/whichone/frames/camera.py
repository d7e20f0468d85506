"""The model of a colour camera: a pinhole, with or without lens distortion."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError
from whichone.frames.lens import Distortion

_GRID_STEP_PX = 4


@dataclass(frozen=True)
class Camera:
    """Intrinsics in pixels. `width` and `height`, when given, are checked against the frame.

    Images are never resampled: with `distortion`, pixels stay those of the raw image, and the two methods below
    account for the lens.
    """

    fx: float
    fy: float
    cx: float
    cy: float
    width: int | None = None
    height: int | None = None
    distortion: Distortion | None = None

    def __post_init__(self) -> None:
        for name in ("fx", "fy", "cx", "cy"):
            object.__setattr__(self, name, _finite(name, getattr(self, name)))
        if self.fx <= 0 or self.fy <= 0:
            raise InputError(f"fx and fy are {self.fx:g} and {self.fy:g}, but must be positive; calibrate the camera")
        if (self.width is None) != (self.height is None):
            raise InputError("the camera has only one of width and height; give both or neither")
        if self.width is not None:
            for name in ("width", "height"):
                object.__setattr__(self, name, _whole(name, getattr(self, name)))
        if not isinstance(self.distortion, Distortion | None):
            raise InputError("distortion must be a whichone.Distortion(coefficients, model)")

    def unproject(self, u: Floats, v: Floats, depth_m: Floats) -> Floats:
        """Pixel columns, rows and depths along z to points (..., 3) in the optical frame.

        `u`, `v` and `depth_m` have one shape, and the points are in metres.
        """
        x, y = self._rays(u, v)
        return np.stack([x * depth_m, y * depth_m, depth_m], axis=-1)

    def project(self, points_m: Floats) -> Floats:
        """Points (..., 3) in the optical frame to pixels (..., 2) as (column, row)."""
        rays: Floats = points_m[..., :2] / points_m[..., 2:]
        if self.distortion is not None:
            rays = self.distortion.apply(rays)
        return rays * (self.fx, self.fy) + (self.cx, self.cy)

    def _rays(self, u: Floats, v: Floats) -> tuple[Floats, Floats]:
        x, y = (u - self.cx) / self.fx, (v - self.cy) / self.fy
        if self.distortion is None:
            return x, y
        seen = np.stack(np.broadcast_arrays(x, y), axis=-1)
        undone = self.distortion.undo(seen)
        # Pixels with no ray have no depth either (see `blind_pixels`), so any finite ray will do for them.
        rays = np.where(np.isnan(undone), seen, undone)
        return rays[..., 0], rays[..., 1]


@lru_cache(maxsize=4)
def blind_pixels(camera: Camera, height: int, width: int) -> Bools | None:
    """Pixels for which the distortion model has no ray, as in the corners of many calibrations; None if all have."""
    if camera.distortion is None:
        return None
    v, u = np.mgrid[0 : height + _GRID_STEP_PX : _GRID_STEP_PX, 0 : width + _GRID_STEP_PX : _GRID_STEP_PX]
    seen = np.dstack([(u - camera.cx) / camera.fx, (v - camera.cy) / camera.fy])
    nodes = np.isnan(camera.distortion.undo(seen)[..., 0])
    cells = nodes[:-1, :-1] | nodes[1:, :-1] | nodes[:-1, 1:] | nodes[1:, 1:]
    return cells.repeat(_GRID_STEP_PX, 0).repeat(_GRID_STEP_PX, 1)[:height, :width] if cells.any() else None


def _finite(name: str, value: float) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"the camera's {name} must be a finite number of pixels, not {value!r:.40}")
    return number


def _whole(name: str, value: float) -> int:
    number = _finite(name, value)
    if number < 1 or not number.is_integer():
        raise InputError(f"the camera's {name} must be a positive whole number of pixels, not {number:g}")
    return int(number)
