"""One frame from a file, a scene folder or a recording. Every path is admitted by `Folders` before it is read."""

from pathlib import Path
from typing import Any

from whichone.apps.mcp.folders import Folders
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.frames.recordings import Recording
from whichone.frames.recordings.opening import open_path

FileOrNumbers = str | list[float]


def open_frame(
    folders: Folders,
    name: str,
    *,
    index: int,
    depth: str | None,
    camera: FileOrNumbers | None,
    camera_to_base: FileOrNumbers | None,
    **options: Any,
) -> tuple[Frame, int | None]:
    """The frame, and its stamp in nanoseconds if it is from a recording. `options` are those of `open_path`."""

    def admitted(given: FileOrNumbers | None) -> Path | list[float] | None:
        return folders.admit(given) if isinstance(given, str) else given

    opened = open_path(
        folders.admit(name),
        depth=None if depth is None else folders.admit(depth),
        camera=admitted(camera),
        camera_to_base=admitted(camera_to_base),
        **options,
    )
    if isinstance(opened, Recording):
        return _frame_at(opened, index)
    if index:
        raise InputError(f"{name} is not a recording; leave out frame_index")
    return opened, None


def _frame_at(recording: Recording, index: int) -> tuple[Frame, int]:
    last = 0
    for last, capture in enumerate(recording):
        if last == index:
            return capture.frame, capture.stamp_ns
    raise InputError(f"{recording.path} ends before frame {index}; give a frame_index from 0 to {last}")
