"""Between the axes of the table and the poses that a robot takes."""

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats
from whichone.base.errors import NeedsDepthError
from whichone.base.poses import FrameName, Pose
from whichone.frames import Frame
from whichone.perception.support import Support
from whichone.perception.view import View


def support_of(view: View) -> Support:
    if view.support is None:
        raise NeedsDepthError("a pose for a robot needs depth; give the frame depth_m and camera")
    return view.support


def poses_from_table(thing_to_table: Floats, frame: Frame, support: Support) -> tuple[Pose, Pose]:
    """The pose for the robot (in the base frame where the frame has extrinsics), and the same in the camera's."""
    return all_poses_from_table(thing_to_table[None], frame, support)[0]


def all_poses_from_table(to_table: Floats, frame: Frame, support: Support) -> list[tuple[Pose, Pose]]:
    """For a stack of 4x4 matrices, which SciPy converts in about the time of one."""

    def poses(matrices: Floats, name: FrameName) -> list[Pose]:
        orientations = Rotation.from_matrix(matrices[:, :3, :3]).as_quat(canonical=True).tolist()
        return [
            Pose(name, tuple(at), tuple(turn))
            for at, turn in zip(matrices[:, :3, 3].tolist(), orientations, strict=True)
        ]

    to_camera = np.linalg.inv(support.camera_to_table) @ to_table
    in_camera = poses(to_camera, "camera")
    for_robot = in_camera if frame.camera_to_base is None else poses(frame.camera_to_base @ to_camera, "base")
    return list(zip(for_robot, in_camera, strict=True))


def robot_on_table(frame: Frame, support: Support) -> Floats:
    """Where the robot is, in table coordinates: its base where that is known, else the camera."""
    in_camera = np.zeros(3) if frame.camera_to_base is None else np.linalg.inv(frame.camera_to_base)[:3, 3]
    return support.to_table(in_camera)
