"""Scene folders: color.png, and optionally depth.png and camera.json."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from whichone.arrays import Floats
from whichone.errors import InputError
from whichone.files import replacing
from whichone.frames.calibration import positive

if TYPE_CHECKING:
    from whichone.frames.frame import Frame

# In order of preference, so that what `write_scene` wrote is what is read.
_COLOUR_NAMES = [f"{stem}.{suffix}" for stem in ("color", "colour", "rgb") for suffix in ("png", "jpg", "jpeg", "webp")]
_DEPTH_NAMES = [f"depth.{suffix}" for suffix in ("png", "tif", "tiff", "npy", "npz")]
_CAMERA_NAMES = [f"camera.{suffix}" for suffix in ("json", "yaml", "yml", "txt")]
_SATURATED = 65535


def scene_files(path: Path) -> tuple[Path, Path | None, Path | None]:
    """The colour, depth and camera files of a folder. Anything but a folder is itself the colour file."""
    if not path.is_dir():
        return path, None, None
    present = {entry.name.lower(): entry for entry in sorted(path.iterdir())}
    colour, depth, camera = (
        next((present[name] for name in names if name in present), None)
        for names in (_COLOUR_NAMES, _DEPTH_NAMES, _CAMERA_NAMES)
    )
    if colour is None:
        raise InputError(
            f"{path} has no color.png, so it is no scene folder; name its files with --color, --depth and --camera"
        )
    return colour, depth, camera


def write_scene(folder: Path, frame: "Frame", depth_units_per_metre: float) -> None:
    units_per_metre = positive(depth_units_per_metre, "depth_units_per_metre")
    if frame.camera is None and frame.camera_to_base is not None:
        raise InputError("camera_to_base is saved with the intrinsics, and this frame has none; give it a camera")
    if frame.depth_m is not None and not _holds(frame.depth_m, units_per_metre):
        raise InputError(f"a 16-bit PNG would lose this depth at {units_per_metre:g} units a metre; save it at 1000")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:  # no file takes its place until all are written
        Image.fromarray(frame.rgb).save(files.enter_context(replacing(folder / "color.png")))
        if frame.depth_m is not None:
            units = np.rint(frame.depth_m * units_per_metre)
            depth = Image.fromarray(np.where(units < _SATURATED, units, 0).astype(np.uint16))
            depth.save(files.enter_context(replacing(folder / "depth.png")))
        if fields := _camera_fields(frame, depth_units_per_metre):
            files.enter_context(replacing(folder / "camera.json")).write_text(json.dumps(fields, indent=1) + "\n")
    for name, part in (("depth.png", frame.depth_m), ("camera.json", frame.camera)):
        if part is None:  # an earlier frame's file would be read as this one's
            (folder / name).unlink(missing_ok=True)


def _holds(depth_m: Floats, units_per_metre: float) -> bool:
    """Whether a unit is a centimetre or less, and reaches most readings."""
    too_far = np.count_nonzero(depth_m * units_per_metre >= _SATURATED)
    return units_per_metre >= 100 and bool(2 * too_far <= np.count_nonzero(depth_m))


def _camera_fields(frame: "Frame", depth_units_per_metre: float) -> dict[str, Any]:
    if (camera := frame.camera) is None:
        return {}
    height, width = frame.shape
    fields: dict[str, Any] = {
        "width": width,
        "height": height,
        "fx": camera.fx,
        "fy": camera.fy,
        "cx": camera.cx,
        "cy": camera.cy,
    }
    if camera.distortion is not None:
        fields |= {
            "distortion_model": camera.distortion.model,
            "distortion_coefficients": camera.distortion.coefficients,
        }
    if frame.depth_m is not None:
        fields["depth_units_per_metre"] = depth_units_per_metre
    if frame.camera_to_base is not None:
        fields["camera_to_base"] = frame.camera_to_base.tolist()
    return fields
