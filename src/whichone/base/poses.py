"""A position and an orientation that say which frame they are in."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from typing_extensions import Self

from whichone.base.arrays import Floats
from whichone.base.errors import InputError

FrameName = Literal["camera", "base"]


@dataclass(frozen=True)
class Pose:
    """A position in metres and an orientation, in the frame that it names."""

    frame: FrameName
    """`camera` is the optical frame; `base` is the robot's, as `Frame.camera_to_base` defines it."""
    position_m: tuple[float, float, float]
    orientation_xyzw: tuple[float, float, float, float]

    @classmethod
    def from_matrix(cls, matrix: Floats, *, frame: FrameName) -> Self:
        """From a rigid 4x4 transform, in metres, into `frame`."""
        orientation = Rotation.from_matrix(matrix[:3, :3]).as_quat(canonical=True)
        return cls(frame, tuple(matrix[:3, 3].tolist()), tuple(orientation.tolist()))

    @property
    def matrix(self) -> Floats:
        """The 4x4 transform that takes points in the posed thing's own axes to `frame`."""
        return rigid(Rotation.from_quat(self.orientation_xyzw).as_matrix(), self.position_m)

    def backed_off(self, distance_m: float) -> Self:
        """The pose moved against its own z axis."""
        return self.from_matrix(self.matrix @ rigid(np.eye(3), (0, 0, -distance_m)), frame=self.frame)


def rigid(rotation: ArrayLike, translation_m: ArrayLike) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation, translation_m
    return matrix


def checked_rigid(translation_m: ArrayLike, quaternion_xyzw: ArrayLike, *, problem: str) -> Floats:
    """As `rigid`. Raises InputError with `problem` unless all is finite and the quaternion is of length one."""
    if not (np.isfinite(translation_m).all() and abs(math.hypot(*np.ravel(quaternion_xyzw)) - 1) <= 0.01):
        raise InputError(problem)
    return rigid(Rotation.from_quat(quaternion_xyzw).as_matrix(), translation_m)
