"""Choosing a recording's colour, depth and CameraInfo topics."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.frames.recordings.messages import DEPTH_TYPES, Message, camera_of, encoding_of

_ALIGNED = re.compile(r"(?<!un)(aligned|registered)|depth_to_", re.IGNORECASE)
_SAME_CAMERA = 0.01
"""Intrinsics that differ by less than this share of the focal length are one camera's."""
_NOT_A_PICTURE = re.compile(r"infra|[/_]ir\b|/ir_|confidence|disparity", re.IGNORECASE)


@dataclass(frozen=True)
class Topic:
    name: str
    frame_id: str
    encoding: str | None
    """None for CameraInfo."""

    @classmethod
    def of(cls, name: str, first: Message) -> Self:
        return cls(name, first.header.frame_id, encoding_of(first) if hasattr(first, "data") else None)

    @property
    def is_depth(self) -> bool:
        return self.encoding in DEPTH_TYPES or (self.encoding == "png" and "depth" in self.name.lower())


@dataclass(frozen=True)
class Topics:
    color: str
    depth: str | None
    info: str | None


def choose_topics(
    topics: list[Topic], *, color: str | None, depth: str | None, info: str | None, has_camera: bool
) -> Topics:
    """Fill in the topics that the user did not name, or list the choices where several remain."""
    images = [topic for topic in topics if topic.encoding is not None]
    if not images:
        raise InputError("it has no sensor_msgs Image or CompressedImage messages; record the camera's topics")
    pictures = [topic for topic in images if not topic.is_depth]
    colour = _pick("color", color, images if color else pictures, _is_picture, _is_coloured, _directness)
    if colour is None:
        raise InputError(f"it has depth but no colour images ({_names(images)}); record the colour topic too")

    def shares_frame(topic: Topic) -> bool:
        return topic.frame_id == colour.frame_id

    def shared_path(topic: Topic) -> int:
        return _shared_path(topic.name, colour.name)

    depths = images if depth else [topic for topic in images if topic.is_depth and _is_picture(topic)]
    depth_image = _pick("depth", depth, depths, shares_frame, _is_named_aligned, shared_path, _directness)
    if depth_image is None:
        return Topics(colour.name, None, None)
    if has_camera and not info:
        return Topics(colour.name, depth_image.name, None)
    calibration = _pick("info", info, [topic for topic in topics if topic.encoding is None], shared_path, shares_frame)
    if calibration is None:
        raise InputError("it has depth but no CameraInfo; give the colour camera's calibration with --camera")
    return Topics(colour.name, depth_image.name, calibration.name)


def depth_info(topics: Topics, infos: dict[str, Message]) -> str | None:
    """The CameraInfo topic that is the depth image's own, and not the colour's."""
    colour, depth = topics.color, topics.depth
    if depth is None or not infos:
        return None
    of_depth = max(infos, key=lambda name: _shared_path(name, depth))
    # Drivers put registered depth beside the raw depth's CameraInfo, which then says nothing about it.
    is_raw_info = _ALIGNED.search(depth) and not _ALIGNED.search(of_depth)
    return None if is_raw_info or _shared_path(of_depth, depth) <= _shared_path(of_depth, colour) else of_depth


def other_frame(colour: Topic, depth: Topic) -> str | None:
    """What is wrong, if depth is in another tf frame than the colour and its name does not say that it is aligned."""
    if colour.frame_id and depth.frame_id not in ("", colour.frame_id) and not _is_named_aligned(depth):
        return f"{depth.name} is in the frame {depth.frame_id} and {colour.name} in {colour.frame_id}"
    return None


def other_camera(topics: Topics, infos: dict[str, Message]) -> str | None:
    """What is wrong, if depth has a CameraInfo of its own that describes another camera than the colour's does."""
    if (of_depth := depth_info(topics, infos)) is None:
        return None
    of_colour = topics.info or max(infos, key=lambda name: _shared_path(name, topics.color))
    colours, depths = _intrinsics(infos[of_colour]), _intrinsics(infos[of_depth])
    if colours and depths and all(np.abs(a - b).max() > _SAME_CAMERA * a[0] for a in colours for b in depths):
        return f"{of_depth} and {of_colour} describe two cameras (fx {depths[0][0]:.0f} and {colours[0][0]:.0f})"
    return None


def _intrinsics(info: Message) -> list[Floats]:
    """fx, fy, cx and cy of the raw and of the rectified image; none if the camera is not calibrated."""
    cameras = []
    for rectified in (False, True):
        with suppress(InputError):
            cameras.append(camera_of(info, rectified=rectified))
    return [np.array([camera.fx, camera.fy, camera.cx, camera.cy]) for camera in cameras]


def _shared_path(first: str, second: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, first.split("/"), second.split("/"))))


def _pick(role: str, named: str | None, choices: list[Topic], *preferences: Callable[[Topic], int]) -> Topic | None:
    if named:
        for topic in choices:
            if topic.name.lstrip("/") == named.lstrip("/"):
                return topic
        raise InputError(f"--{role}-topic {named} has no messages here; the choices are: {_names(choices) or 'none'}")
    for preference in preferences:
        best = max(map(preference, choices), default=0)
        choices = [topic for topic in choices if preference(topic) == best]
    if len(choices) > 1:
        raise InputError(f"several topics fit; choose one with --{role}-topic: {_names(choices)}")
    return choices[0] if choices else None


def _names(topics: list[Topic]) -> str:
    return ", ".join(sorted(topic.name for topic in topics))


def _is_picture(topic: Topic) -> bool:
    return not _NOT_A_PICTURE.search(topic.name)


def _is_coloured(topic: Topic) -> bool:
    return topic.encoding not in ("mono8", "8uc1")


def _directness(topic: Topic) -> int:
    """Of the transports of one image, raw is best, and then zstd, which loses nothing."""
    return {"compressed": 0, "compresseddepth": 0, "zstd": 1}.get(topic.name.lower().rpartition("/")[2], 2)


def _is_named_aligned(topic: Topic) -> bool:
    return bool(_ALIGNED.search(topic.name))
