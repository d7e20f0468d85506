"""The camera's pose on the robot: plain numbers, or a hand-eye calibration with the frames that it names."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.frames.checks import own_transform
from whichone.frames.documents import (
    MAX_OTHER_BYTES,
    Fields,
    Numbers,
    counted,
    decode_text,
    lower_keys,
    number,
    numbers,
    parse_document,
    read_document,
    required,
)
from whichone.frames.sources import Source, about

_POSE_KEYS = ("x", "y", "z", "qx", "qy", "qz", "qw")
_LAUNCH_KEYS = (*_POSE_KEYS, "frame-id", "child-frame-id")
_PUBLISHER = "static_transform_publisher"
_NUMBER = re.compile(r"[-+]?\.?\d[-+.\deE]*")
_BASE = re.compile(r"base|world|link_?0$|(^|/)(map|odom)$")
_HAND = re.compile(r"hand|tool|grip|robotiq|flange|wrist|tcp|effector|cam|(^|[/_])(ee|eef|rg\d)(_|$)")
_OPTICAL = re.compile(r"optical|rgb_camera_link$")  # the second is Azure Kinect's name for it
_OTHER_SENSOR = re.compile(r"(depth|infra\d?|(?<![a-z])ir|right(_camera)?(_frame)?|imu|accel|gyro|fisheye\d?)_optical")


@dataclass(frozen=True, eq=False)
class HandEye:
    """`matrix` takes points in the camera's frame `child` to the robot's frame `parent`."""

    matrix: Floats
    parent: str
    child: str
    is_on_base: bool

    @property
    def is_of_colour_camera(self) -> bool:
        """Whether the child's name says that it is the colour camera's optical frame."""
        return bool(_OPTICAL.search(self.child.lower()) and not _OTHER_SENSOR.search(self.child.lower()))

    def check_on_base(self) -> None:
        if not self.is_on_base:
            raise InputError(
                f"it gives the camera's pose on {self.parent}, which seems to move with the arm (eye-in-hand); use a "
                "recording with /tf and --target-frame, or multiply it by that frame's pose when the image was taken. "
                f"If {self.parent} is the robot's base, give the pose as seven numbers"
            )

    def camera_to_base(self) -> Floats:
        """Raises InputError unless the frames' names say that it is just that."""
        self.check_on_base()
        if not self.is_of_colour_camera:
            raise InputError(
                f"it gives the pose of {self.child}, which by its name is not the colour camera's optical frame; use "
                f"a recording with /tf_static, or give the seven numbers from `tf2_echo {self.parent} OPTICAL_FRAME`"
            )
        return self.matrix


def read_extrinsics(source: Source | Numbers) -> Floats:
    """`camera_to_base`, where there is no tf to complete a hand-eye calibration with."""
    pose = read_pose(source)
    with about("the hand-eye calibration"):
        return pose.camera_to_base() if isinstance(pose, HandEye) else pose


def read_pose(source: Source | Numbers) -> Floats | HandEye:
    """A hand-eye calibration, or a `pose_matrix` that is bare or under the key `camera_to_base`."""
    if not isinstance(source, Source):
        return pose_matrix(source)
    file = read_document(source, "camera-to-base")
    with about(file.name):
        text = decode_text(file.data)
        if _PUBLISHER in text[:MAX_OTHER_BYTES].lower():
            return _from_launch_file(text[:MAX_OTHER_BYTES])
        document = parse_document(text)
        if isinstance(document, list):
            return pose_matrix(document)
        if "camera_to_base" not in document and ("transformation" in document or "transform" in document):
            return _from_easy_handeye(document)
        return pose_matrix(required(document, "camera_to_base"))


def pose_matrix(value: Any) -> Floats:
    """From a 4x4 matrix row by row, or x y z qx qy qz qw."""
    entries = numbers(value, "camera_to_base")
    if len(entries) == 16:
        return own_transform(np.reshape(entries, (4, 4)))
    if len(entries) != 7:
        raise InputError(f"camera_to_base has {len(entries)} numbers; give a 4x4 matrix or x,y,z,qx,qy,qz,qw")
    from whichone.base.poses import checked_rigid  # It loads SciPy.

    problem = "the last four numbers of camera_to_base must be a unit quaternion qx,qy,qz,qw"
    return own_transform(checked_rigid(entries[:3], entries[3:], problem=problem))


def transform_from_fields(fields: Fields) -> Floats:
    """From a `rotation` row by row, and a `translation`."""
    matrix = np.eye(4)
    matrix[:3, :3] = np.reshape(counted(fields, "rotation", 9), (3, 3))
    matrix[:3, 3] = counted(fields, "translation", 3)
    return matrix


def _from_easy_handeye(document: Fields) -> HandEye:
    parameters = lower_keys(document.get("parameters", document))  # its first releases did not nest them
    if "transformation" in document:
        pose = lower_keys(document["transformation"])
        is_on_base = str(required(parameters, "eye_on_hand")).lower() == "false"
    else:  # easy_handeye2
        parts = lower_keys(document["transform"])
        turn = {f"q{axis}": value for axis, value in lower_keys(required(parts, "rotation")).items()}
        pose = lower_keys(required(parts, "translation")) | turn
        is_on_base = str(required(parameters, "calibration_type")).lower() == "eye_on_base"
    parent = required(parameters, "robot_base_frame" if is_on_base else "robot_effector_frame")
    return HandEye(_matrix(pose), _frame(parent), _frame(required(parameters, "tracking_base_frame")), is_on_base)


def _from_launch_file(text: str) -> HandEye:
    """MoveIt saves a launch file in XML, YAML or Python. The publisher's arguments are the same words in each."""
    code = re.sub(r"(?s)<!--.*?(-->|\Z)|#[^\n]*", "", text)
    if (count := code.lower().count(_PUBLISHER)) != 1:
        raise InputError(f"it starts {count} of {_PUBLISHER}; keep only the camera's")
    words = re.findall(r"""[^\s"',=\[\]<>]+""", code)
    arguments = {flag[2:].lower(): value for flag, value in pairwise(words) if flag[:2] == "--"}
    if not arguments:  # ROS 1 takes them by position
        start = next((at for at in range(len(words) - 8) if all(map(_NUMBER.fullmatch, words[at : at + 7]))), None)
        if start is None:
            raise InputError(f"the arguments of {_PUBLISHER} must be x y z qx qy qz qw and two frames")
        arguments = dict(zip(_LAUNCH_KEYS, words[start:], strict=False))
    parent, child = (_frame(required(arguments, key)) for key in _LAUNCH_KEYS[-2:])
    # MoveIt 2 states the mount in a comment. MoveIt 1 does not, which leaves the parent's name.
    mount = re.search(r"eye-(in|to)-hand:", text.lower())
    is_on_base = mount[1] == "to" if mount else bool(_BASE.search(parent.lower()) and not _HAND.search(parent.lower()))
    return HandEye(_matrix(arguments), parent, child, is_on_base)


def _matrix(pose: Fields) -> Floats:
    return pose_matrix([number(required(pose, key), key) for key in _POSE_KEYS])


def _frame(name: Any) -> str:
    if not isinstance(name, str) or not 0 < len(name) < 200:
        raise InputError("a frame has no name; calibrate again with the frames set")
    return name.strip().removeprefix("/")
