"""Between the axes of the table and the poses that a robot takes."""

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import NeedsDepthError
from whichone.base.poses import Pose
from whichone.frames import Frame
from whichone.perception.support import Support
from whichone.perception.view import View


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
