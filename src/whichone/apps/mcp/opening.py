"""One frame from a file, a scene folder or a recording. Every path is admitted by `Folders` before it is read."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from whichone.apps.mcp.folders import Folders
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.frames.folders import scene_files
from whichone.frames.recordings import Recording, is_recording

FileOrNumbers = str | list[float]

_OPTION = re.compile(r"(?<= )--((?:color|depth|camera|info|target|register)(?:-[a-z]+)*)")


def open_frame(
    folders: Folders,
    name: str,
    *,
    index: int,
    depth: str | None,
    camera: FileOrNumbers | None,
    camera_to_base: FileOrNumbers | None,
    depth_units_per_metre: float | None,
    register_depth: bool | None,
    of_bags: Mapping[str, Any],
) -> tuple[Frame, int | None]:
    """The frame, and its stamp in nanoseconds if it is from a recording."""

    def admitted(given: FileOrNumbers | None) -> Path | list[float] | None:
        return folders.admit(given) if isinstance(given, str) else given

    path, intrinsics = folders.admit(name), admitted(camera)
    shared: dict[str, Any] = {
        "camera_to_base": admitted(camera_to_base),
        "depth_units_per_metre": depth_units_per_metre,
        "register_depth": register_depth,
    }
    if is_recording(path):
        if depth is not None:
            raise InputError(f"{name} is a recording, so its depth is named with depth_topic, not depth")
        return _frame_at(Recording(path, camera=intrinsics, **shared, **of_bags), index)
    if index or any(of_bags.values()):
        raise InputError(f"{name} is not a recording; leave out frame_index, target_frame and the topics")
    color, own_depth, own_camera = scene_files(path)
    depth_file = own_depth if depth is None else folders.admit(depth)
    return Frame.from_files(color, depth_file, own_camera if camera is None else intrinsics, **shared), None


def naming_arguments(message: str) -> str:
    """The readers' remedies name options of the command line, which to a planner are arguments of `look`."""
    message = message.replace("--no-register-depth", "`register_depth` false")
    return _OPTION.sub(lambda option: f"`{option[1].replace('-', '_')}`", message).replace("`color`", "`path`")


def _frame_at(recording: Recording, index: int) -> tuple[Frame, int]:
    last = 0
    for last, capture in enumerate(recording):
        if last == index:
            return capture.frame, capture.stamp_ns
    raise InputError(f"{recording.path} ends before frame {index}; give a frame_index from 0 to {last}")
