"""A position and an orientation that say which frame they are in."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from whichone.arrays import Floats
from whichone.errors import NeedsDepthError
from whichone.frames import Frame
from whichone.perception.support import Support
from whichone.perception.view import View

FrameName = Literal["camera", "base"]


@dataclass(frozen=True)
class Pose:
    frame: FrameName
    """`camera` is the optical frame; `base` is the robot's, as `Frame.camera_to_base` defines it."""
    position_m: tuple[float, float, float]
    orientation_xyzw: tuple[float, float, float, float]

    @classmethod
    def from_matrix(cls, matrix: Floats, *, frame: FrameName) -> Self:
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


def support_of(view: View) -> Support:
    if view.support is None:
        raise NeedsDepthError("a pose for a robot needs depth; give the frame depth_m and camera")
    return view.support


def poses_from_table(thing_to_table: Floats, frame: Frame, support: Support) -> tuple[Pose, Pose]:
    """The pose for the robot (in the base frame where the frame has extrinsics), and the same in the camera's."""
    thing_to_camera = np.linalg.inv(support.camera_to_table) @ thing_to_table
    in_camera = Pose.from_matrix(thing_to_camera, frame="camera")
    if frame.camera_to_base is None:
        return in_camera, in_camera
    return Pose.from_matrix(frame.camera_to_base @ thing_to_camera, frame="base"), in_camera


def robot_on_table(frame: Frame, support: Support) -> Floats:
    """Where the robot is, in table coordinates: its base where that is known, else the camera."""
    in_camera = np.zeros(3) if frame.camera_to_base is None else np.linalg.inv(frame.camera_to_base)[:3, 3]
    return support.to_table(in_camera)
