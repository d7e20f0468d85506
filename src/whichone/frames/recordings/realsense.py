"""What RealSense's SDK and ROS driver record beside the images: the depth unit, and the transforms between streams."""

import re
from types import SimpleNamespace

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.poses import checked_rigid, rigid
from whichone.frames.documents import parse_numbers, positive
from whichone.frames.recordings.messages import Message

_SDK_STREAM = re.compile(r"(/device_\d+/sensor_\d+)/\w+")
_METADATA = (
    ("geometry_msgs/msg/Transform", re.compile(rf"{_SDK_STREAM.pattern}/tf/\d+")),
    ("std_msgs/msg/String", re.compile(rf"{_SDK_STREAM.pattern}/(tf/ref_\d+|camera_info)")),
    ("std_msgs/msg/(Float32|String)", re.compile(r"/device_\d+/sensor_\d+/option/Depth[ _]Units/value")),
    ("realsense2_camera(_msgs)?/msg/Extrinsics", re.compile(r".*/extrinsics/depth_to_color")),
)


def is_metadata(topic: str, kind: str) -> bool:
    return any(name.fullmatch(topic) and re.fullmatch(kinds, kind) for kinds, name in _METADATA)


def from_text(topic: str, text: str) -> Message:
    """In a .db3 the SDK writes its metadata as strings, such as `width=640;height=480;fx=615.3`."""
    if "/option/" in topic:
        return SimpleNamespace(data=text)
    fields = dict(pair.split("=", 1) for pair in text.split(";") if pair)
    if "rotation" in fields:
        return extrinsics(parse_numbers(f"{fields['rotation']} {fields['translation']}"))
    fx, fy, cx, cy = (fields[key] for key in ("fx", "fy", "ppx", "ppy"))
    return SimpleNamespace(
        header=SimpleNamespace(frame_id=""),
        **{key: fields[key] for key in ("width", "height")},
        distortion_model=fields["model"],
        d=parse_numbers(fields["coeffs"]),
        k=[fx, 0, cx, 0, fy, cy, 0, 0, 1],
        p=[],
        binning_x=0,
        binning_y=0,
        roi=SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0),
    )


def extrinsics(values: list[float]) -> Message:
    """From the twelve numbers of an rs2_extrinsics, whose rotation goes column by column."""
    return SimpleNamespace(matrix=rigid(np.reshape(values[:9], (3, 3), order="F"), values[9:]))


def units_per_metre(depth_topic: str, metadata: dict[str, Message]) -> float | None:
    """The SDK records depth in the device's own unit, which is 0.1 mm on a D405."""
    stream = _SDK_STREAM.match(depth_topic)
    for topic, message in metadata.items():
        if stream and topic.startswith(f"{stream[1]}/option/"):
            return 1 / positive(message.data, topic)
    return None


def depth_to_colour(depth_topic: str, colour_topic: str, metadata: dict[str, Message]) -> Floats | None:
    for topic, message in metadata.items():
        camera, is_extrinsics, _ = topic.rpartition("extrinsics/")
        if is_extrinsics and depth_topic.startswith(f"{camera}depth/") and colour_topic.startswith(f"{camera}color/"):
            return _matrix(topic, message)
    depths, colours = _from_references(depth_topic, metadata), _from_references(colour_topic, metadata)
    return next((colours[name] @ np.linalg.pinv(depths[name]) for name in depths if name in colours), None)


def _from_references(image_topic: str, metadata: dict[str, Message]) -> dict[str, Floats]:
    """The SDK's `.../tf/N` takes points from reference frame N to the stream, which is the other way than tf's."""
    stream = _SDK_STREAM.match(image_topic)
    prefix = f"{stream[0]}/tf/" if stream else None
    return {
        topic.removeprefix(prefix): _matrix(topic, message)
        for topic, message in metadata.items()
        if prefix and topic.startswith(prefix)
    }


def _matrix(topic: str, transform: Message) -> Floats:
    if hasattr(transform, "matrix"):
        return np.asarray(transform.matrix)
    turn, shift = transform.rotation, transform.translation
    quaternion, translation_m = (turn.x, turn.y, turn.z, turn.w), (shift.x, shift.y, shift.z)
    return checked_rigid(translation_m, quaternion, problem=f"{topic} is no rigid transform; record again")
