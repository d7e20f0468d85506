"""Lens distortion on the plane z = 1, by the models and coefficient orders of ROS and OpenCV."""

from dataclasses import dataclass

import numpy as np

from whichone.arrays import Floats
from whichone.errors import InputError

_COEFFICIENT_COUNTS = {"plumb_bob": (4, 5), "rational_polynomial": (8,), "equidistant": (4,)}
_NEWTON_STEPS = 20
_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Distortion:
    """`plumb_bob`: k1 k2 p1 p2 [k3]. `rational_polynomial`: those, then k4 k5 k6. `equidistant`: k1 k2 k3 k4."""

    coefficients: tuple[float, ...]
    model: str = "plumb_bob"

    def __post_init__(self) -> None:
        if self.model not in _COEFFICIENT_COUNTS:
            raise InputError(
                f"distortion model {self.model!r} is not one of {', '.join(_COEFFICIENT_COUNTS)}; "
                "rectify the images and give the rectified fx, fy, cx, cy"
            )
        try:
            coefficients = tuple(float(value) for value in np.ravel(self.coefficients))
        except (TypeError, ValueError):
            raise InputError("distortion coefficients must be numbers") from None
        counts = _COEFFICIENT_COUNTS[self.model]
        if len(coefficients) not in counts or not np.isfinite(coefficients).all():
            wanted = " or ".join(map(str, counts))
            raise InputError(f"distortion model {self.model} takes {wanted} finite coefficients, not {coefficients}")
        object.__setattr__(self, "coefficients", coefficients)

    def apply(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Where the ray through (x, y, 1) lands."""
        r2 = x * x + y * y
        if self.model == "equidistant":
            k1, k2, k3, k4 = self.coefficients
            radius = np.sqrt(np.maximum(r2, 1e-18))
            angle = np.arctan(radius)
            a2 = angle * angle
            scale = angle * (1 + a2 * (k1 + a2 * (k2 + a2 * (k3 + a2 * k4)))) / radius
            return x * scale, y * scale
        k1, k2, p1, p2, k3, k4, k5, k6 = (*self.coefficients, 0, 0, 0, 0)[:8]
        scale = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        return (
            x * scale + 2 * p1 * x * y + p2 * (r2 + 2 * x * x),
            y * scale + 2 * p2 * x * y + p1 * (r2 + 2 * y * y),
        )

    def undo(self, seen_x: Floats, seen_y: Floats) -> tuple[Floats, Floats]:
        """The rays that land at these places, by Newton's method; NaN where the model has no inverse."""
        x, y = np.array(seen_x, np.float64), np.array(seen_y, np.float64)
        step = 1e-6
        with np.errstate(all="ignore"):
            for _ in range(_NEWTON_STEPS):
                at_x, at_y = self.apply(x, y)
                miss_x, miss_y = at_x - seen_x, at_y - seen_y
                unsettled = ~(np.hypot(miss_x, miss_y) < _TOLERANCE)
                if not unsettled.any():
                    break
                (a, c), (b, d) = self.apply(x + step, y), self.apply(x, y + step)
                a, b, c, d = a - at_x, b - at_x, c - at_y, d - at_y
                scale = step / (a * d - b * c)
                x, y = x - scale * (d * miss_x - b * miss_y), y - scale * (a * miss_y - c * miss_x)
            unsettled |= x * seen_x + y * seen_y < 0  # a root on the far side of the axis, where the polynomial folds
        return np.where(unsettled, np.nan, x), np.where(unsettled, np.nan, y)
