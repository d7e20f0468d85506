"""What RealSense's tools print: the listing of `rs-enumerate-devices -c`, and pyrealsense2's intrinsics."""

import re
from dataclasses import replace

from whichone.base.errors import InputError
from whichone.frames.calibration.choice import Calibration, Images, Size, choose
from whichone.frames.calibration.extrinsics import transform_from_fields
from whichone.frames.calibration.plain import camera_from_fields
from whichone.frames.camera import Camera
from whichone.frames.documents import MAX_OTHER_BYTES, Fields, counted, parse_numbers
from whichone.frames.registration import DepthCamera

_MAX_LISTING_BYTES = 2**20
_HEADING = re.compile(r"(?m)^ *((?:motion )?intrinsic of .*|extrinsic from .*)")
_STREAM = re.compile(r'intrinsic of "(color|depth)" */ *(\d{1,5})x(\d{1,5})')
_DEPTH_TO_COLOUR = re.compile(r'extrinsic from "depth" +to +"color"')
_POSE = re.compile(r"rotation matrix:([^a-df-z]*)translation vector:(.*)")
_PRINTED = re.compile(r"(?m)^ *\[ *(\d+)x(\d+) +p\[([^][]*)\] +f\[([^][]*)\]([^][]*)\[([^][]*)\]")


def read_listing(text: str, images: Images) -> Calibration:
    _, *parts = _HEADING.split(text[:_MAX_LISTING_BYTES].lower())
    blocks = list(zip(parts[::2], parts[1::2], strict=True))
    colours, depths = (_streams(blocks, kind) for kind in ("color", "depth"))
    sizes = {f"Color {index + 1}": size for index, size in enumerate(colours)}
    calibration = Calibration(_camera(colours[sizes[choose(sizes, images.size)]]))
    pose = next((_POSE.search(body[:1000]) for heading, body in blocks if _DEPTH_TO_COLOUR.match(heading)), None)
    if images.depth_size is None or images.depth_size not in depths or pose is None:
        return calibration
    to_colour = transform_from_fields({"rotation": parse_numbers(pose[1]), "translation": parse_numbers(pose[2])})
    return replace(calibration, depth_camera=DepthCamera(_camera(depths[images.depth_size]), to_colour))


def read_printed(text: str, images: Images) -> Calibration:
    """As in `[ 640x480  p[320.1 240.2]  f[615.3 615.4]  Inverse Brown Conrady [0 0 0 0 0] ]`."""
    lines = _PRINTED.findall(text[:MAX_OTHER_BYTES].lower())
    if len(lines) != 1:
        raise InputError(f"it holds {len(lines)} whole lines of intrinsics; keep that of the colour stream alone")
    width, height, centre, focal, model, lens = lines[0]
    pixels = counted({"p and f": parse_numbers(f"{centre} {focal}")}, "p and f", 4)
    fields: Fields = {"width": width, "height": height, "model": model, "coeffs": parse_numbers(lens)}
    return Calibration(camera_from_fields(fields | dict(zip(("ppx", "ppy", "fx", "fy"), pixels, strict=True))))


def _streams(blocks: list[tuple[str, str]], kind: str) -> dict[Size, Fields]:
    """The fields of each resolution."""
    streams: dict[Size, Fields] = {}
    for heading, body in blocks:
        if (stream := _STREAM.match(heading)) and stream[1] == kind:
            lines = dict(re.findall(r"(?m)^ *(width|height|pp[xy]|f[xy]|distortion|coeffs):(.*)", body))
            if streams.setdefault((int(stream[2]), int(stream[3])), lines) != lines:
                raise InputError("it lists several devices; run rs-enumerate-devices -c with only one plugged in")
    return streams


def _camera(fields: Fields) -> Camera:
    lens = counted({"coeffs": parse_numbers(fields.get("coeffs", ""))}, "coeffs", 5)
    return camera_from_fields(fields | {"coeffs": lens})
