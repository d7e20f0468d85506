"""What a request comes to, with its poses in the frame that the node publishes in."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import nan

import numpy as np
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from rclpy.time import Time
from std_msgs.msg import Header
from typing_extensions import Self

from whichone.base import poses
from whichone.base.arrays import Floats
from whichone.export.parts import pose_in_camera
from whichone.frames.recordings import Capture
from whichone.manipulation import Grasps, Gripper, Placements, SuctionCup
from whichone.perception import SceneObject
from whichone.scene.result import Result


@dataclass(frozen=True, eq=False)
class Failure:
    """Of a request that could not be judged, or was ended."""

    message: str
    header: Header
    camera_frame: str


@dataclass(frozen=True, eq=False)
class Report:
    """A result with the grasps and placements of its object."""

    result: Result
    grasps: Grasps | None
    placements: Placements | None
    capture: Capture
    target_frame: str
    """Empty for the camera's."""

    @classmethod
    def of(cls, result: Result, capture: Capture, gripper: Gripper | SuctionCup, target_frame: str) -> Self:
        grasps = placements = None
        if thing := result.object:
            grasps = result.grasps(gripper)
            if place := next((step.destination for step in result.plan if step.object.id == thing.id), None):
                placements = result.scene.placements(thing, place, grasp=next(iter(grasps or ()), None))
        return cls(result, grasps, placements, capture, target_frame)

    @property
    def awaits_answer(self) -> bool:
        return bool(self.result.conversation.question or self.result.waiting_for)

    @property
    def camera_header(self) -> Header:
        return header_at(self.capture.stamp_ns, self.capture.frame_id)

    @property
    def header(self) -> Header:
        return header_at(self.capture.stamp_ns, self.target_frame or self.capture.frame_id)

    def pose(self, pose: poses.Pose) -> Pose:
        moved = poses.Pose.from_matrix(self.transform_from(pose.frame) @ pose.matrix, frame=self._frame)
        return _pose(moved.position_m, moved.orientation_xyzw)

    def pose_of(self, thing: SceneObject) -> Pose:
        """NaN without depth, since zeros would be a place."""
        pose = pose_in_camera(thing)
        return self.pose(pose) if pose else _pose([nan] * 3, [nan] * 4)

    def points(self, in_camera_m: Floats) -> Floats:
        matrix = self.transform_from("camera")
        return in_camera_m @ matrix[:3, :3].T + matrix[:3, 3]

    @property
    def _frame(self) -> poses.FrameName:
        return "base" if self.target_frame else "camera"

    def transform_from(self, frame: poses.FrameName) -> Floats:
        """A calibration file can give a base that has no name in tf, and poses then go back to the camera's frame."""
        to_base = self.capture.frame.camera_to_base
        if frame == self._frame or to_base is None:
            return np.eye(4)
        return to_base if frame == "camera" else np.linalg.inv(to_base)


def header_at(stamp_ns: int, frame_id: str) -> Header:
    return Header(stamp=Time(nanoseconds=max(stamp_ns, 0)).to_msg(), frame_id=frame_id)


def xyz(kind: type, values: Iterable[float]) -> Point | Vector3:
    return kind(**dict(zip("xyz", map(float, values), strict=True)))


def _pose(position_m: Iterable[float], orientation_xyzw: Iterable[float]) -> Pose:
    orientation = Quaternion(**dict(zip("xyzw", map(float, orientation_xyzw), strict=True)))
    return Pose(position=xyz(Point, position_m), orientation=orientation)
