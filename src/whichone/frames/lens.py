"""Lens distortion on the plane z = 1, by the models and coefficient orders of ROS and OpenCV."""

from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError

_COEFFICIENT_COUNTS = {"plumb_bob": (4, 5), "rational_polynomial": (8, 12, 14), "equidistant": (4,)}
_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Distortion:
    """`plumb_bob`: k1 k2 p1 p2 [k3]. `rational_polynomial`: those, then k4 k5 k6. `equidistant`: k1 k2 k3 k4.

    `rational_polynomial` may go on with OpenCV's thin prism and tilt terms: s1 s2 s3 s4 [tx ty].
    """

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

    def apply(self, rays: Floats) -> Floats:
        """Where the rays through (x, y, 1), given as (..., 2), land."""
        import cv2

        if not rays.size:
            return rays
        flat, still = np.reshape(rays, (-1, 1, 2)).astype(float), np.zeros(3)
        if self.model == "equidistant":
            seen = cv2.fisheye.distortPoints(flat, np.eye(3), np.array(self.coefficients))
        else:
            points = np.dstack([flat, np.ones((len(flat), 1))])
            seen, _ = cv2.projectPoints(points, still, still, np.eye(3), np.array(self.coefficients))
        return np.asarray(seen, float).reshape(rays.shape)

    def undo(self, seen: Floats) -> Floats:
        """The rays (..., 2) that land at these places; NaN where the model has no inverse."""
        import cv2

        if not seen.size:
            return seen
        given = np.reshape(seen, (-1, 1, 2)).astype(float), np.eye(3), np.array(self.coefficients)
        undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)  # its names in OpenCV 4 and 5
        undistort = cv2.fisheye.undistortPoints if self.model == "equidistant" else undistort
        until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 200, 1e-8
        rays = np.asarray(undistort(*given, R=None, P=None, criteria=until), float).reshape(seen.shape)
        # OpenCV returns its last guess where there is no ray, and at times a root across the axis.
        is_ray = (np.abs(self.apply(rays) - seen).max(axis=-1) < _TOLERANCE) & ((rays * seen).sum(axis=-1) >= 0)
        return np.where(is_ray[..., None], rays, np.nan)
