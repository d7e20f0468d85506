"""Opening whatever a path names: one frame's files, or a recording."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.frames.calibration import Numbers
from whichone.frames.folders import scene_files
from whichone.frames.recordings.recording import Recording, is_recording
from whichone.frames.sources import Source


def open_path(
    path: Path, *, depth: Path | None, camera: Source | Numbers | None, of_bags: Mapping[str, Any], **shared: Any
) -> Frame | Recording:
    """`of_bags` are arguments of `Recording` alone, or None; `shared` are those of `Frame.from_files` too."""
    of_bags = {name: value for name, value in of_bags.items() if value is not None}
    if is_recording(path):
        if depth:
            raise InputError(f"{path} is a recording, so its depth is named with --depth-topic, not --depth")
        return Recording(path, camera=camera, **shared, **of_bags)
    if of_bags:
        raise InputError(f"--{next(iter(of_bags)).replace('_', '-')} is for recordings, and {path} is not one")
    color, own_depth, own_camera = scene_files(path)
    return Frame.from_files(color, depth or own_depth, own_camera if camera is None else camera, **shared)
