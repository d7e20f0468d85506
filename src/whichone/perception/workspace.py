"""The part of space in which the user wants objects found."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError, NeedsDepthError
from whichone.frames import Frame
from whichone.frames.checks import as_array

_FORM = "give its corners in metres as ((x_min, y_min, z_min), (x_max, y_max, z_max))"


@dataclass(frozen=True, eq=False)
class Workspace:
    """An axis-aligned box: in the robot's base frame if the frame has `camera_to_base`, else in the optical frame."""

    low_m: Floats
    high_m: Floats
    camera_to_workspace: Floats

    @classmethod
    def from_corners(cls, corners_m: ArrayLike, frame: Frame) -> Self:
        try:
            corners = as_array(corners_m).astype(float)
        except (TypeError, ValueError) as error:
            raise InputError(f"workspace is not a list of numbers; {_FORM}") from error
        if corners.shape not in ((2, 3), (6,)):
            raise InputError(f"workspace has shape {corners.shape}; {_FORM}")
        low, high = corners.reshape(2, 3)
        if not (low < high).all():
            raise InputError(f"workspace from {low.tolist()} to {high.tolist()} holds nothing; {_FORM}")
        if frame.depth_m is None:
            raise NeedsDepthError("a workspace needs depth, and this frame has none; crop the image instead")
        return cls(low, high, np.eye(4) if frame.camera_to_base is None else frame.camera_to_base)

    def contains(self, points_m: Floats, *, margin_m: float = 0.0) -> Bools:
        """Which of the points (..., 3), given in the optical frame, lie inside."""
        points = points_m @ self.camera_to_workspace[:3, :3].T + self.camera_to_workspace[:3, 3]
        return np.maximum(self.low_m - points, points - self.high_m).max(axis=-1) <= margin_m
