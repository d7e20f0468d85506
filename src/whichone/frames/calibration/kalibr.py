"""Kalibr's camchain: cam0, cam1 and so on, each with the transform from the one before it."""

import re
from dataclasses import replace

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.frames.calibration.choice import Calibration, Images, Size, choose, listed
from whichone.frames.calibration.plain import camera_from_fields
from whichone.frames.camera import Camera
from whichone.frames.documents import Fields, counted, lower_keys
from whichone.frames.lens_fields import read_lens
from whichone.frames.registration import DepthCamera

_COLOUR_TOPIC = re.compile(r"colou?r|rgb(?!d)", re.IGNORECASE)
# Depth cameras are calibrated through their infrared image; RealSense's depth is in the frame of infra1.
_DEPTH_TOPIC = re.compile(r"depth|infra1|[/_]ir\b", re.IGNORECASE)


def read(chain: Fields, images: Images) -> Calibration:
    entries = {name: lower_keys(entry) for name, entry in chain.items() if re.fullmatch(r"cam\d{1,2}", name)}
    colour = choose(_fitting(entries, images.size, _COLOUR_TOPIC) or _sizes(entries), images.size)
    calibration = Calibration(_camera(entries[colour]))
    others = {name: entry for name, entry in entries.items() if name != colour}
    depths = _fitting(others, images.depth_size, _DEPTH_TOPIC) if images.depth_size else {}
    if len(depths) > 1 and images.depth_size != images.size:
        raise InputError(f"the depth could be of {listed(depths)}; put 'depth' in the right one's rostopic")
    if len(depths) != 1:
        return calibration
    (depth,) = depths
    return replace(calibration, depth_camera=DepthCamera(_camera(entries[depth]), _transform(entries, depth, colour)))


def _sizes(entries: dict[str, Fields]) -> dict[str, Size]:
    resolutions = {name: counted(entry, "resolution", 2) for name, entry in entries.items()}
    return {name: (int(width), int(height)) for name, (width, height) in resolutions.items()}


def _fitting(entries: dict[str, Fields], size: Size | None, topic: re.Pattern[str]) -> dict[str, Size]:
    """The cameras of this size; of those, only the ones with such a topic, if any has one."""
    sizes = {name: each for name, each in _sizes(entries).items() if size in (each, None)}
    return {name: each for name, each in sizes.items() if topic.search(str(entries[name].get("rostopic")))} or sizes


def _camera(entry: Fields) -> Camera:
    read_lens(entry)  # an omnidirectional camera is refused for its model, and not for its five intrinsics
    values = counted(entry, "intrinsics", 4) + counted(entry, "resolution", 2)
    return camera_from_fields(entry | dict(zip(("fx", "fy", "cx", "cy", "width", "height"), values, strict=True)))


def _transform(entries: dict[str, Fields], source: str, target: str) -> Floats:
    start, end = (int(name.removeprefix("cam")) for name in (source, target))
    forward = np.eye(4)
    for index in range(min(start, end) + 1, max(start, end) + 1):
        forward = np.reshape(counted(entries.get(f"cam{index}", {}), "t_cn_cnm1", 16), (4, 4)) @ forward
    return forward if start < end else np.linalg.pinv(forward)
