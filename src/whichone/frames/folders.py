"""Scene folders: color.png, and optionally depth.png and camera.json."""

import json
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PIL import Image

from whichone.base.arrays import Floats, Pixels
from whichone.base.errors import InputError
from whichone.base.files import replacing
from whichone.frames.calibration import positive
from whichone.frames.camera import Camera

# In order of preference, so that what `write_scene` wrote is what is read.
_COLOUR_STEMS = ("color", "colour", "rgb")
_COLOUR_NAMES = [f"{stem}.{suffix}" for stem in _COLOUR_STEMS for suffix in ("png", "jpg", "jpeg", "webp", "heic")]
_DEPTH_NAMES = [f"depth.{suffix}" for suffix in ("png", "tif", "tiff", "npy", "npz")]
_CAMERA_NAMES = [f"camera.{suffix}" for suffix in ("json", "yaml", "yml", "txt", "xml", "conf")]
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
        raise InputError(_why_no_scene(path, present))
    return colour, depth, camera


def _why_no_scene(folder: Path, present: dict[str, Path]) -> str:
    options = "with --color, --depth and --camera"
    if not present:
        return f"{folder} is empty; put color.png in it, and for 3D also depth.png and camera.json"
    if inner := next((present[stem] for stem in _COLOUR_STEMS if stem in present and present[stem].is_dir()), None):
        return f"{folder} holds a sequence in {inner.name}/, and no color.png; name one frame's files {options}"
    return f"{folder} has no color.png, so it is no scene folder; name its files {options}"


def write_scene(
    folder: Path,
    rgb: Pixels,
    depth_m: Floats | None,
    camera: Camera | None,
    camera_to_base: Floats | None,
    units_per_metre: float,
) -> None:
    """Write the fields of a frame, whole or not at all. Raises InputError for what the files could not hold."""
    units_per_metre = positive(units_per_metre, "depth_units_per_metre")
    if camera is None and camera_to_base is not None:
        raise InputError("camera_to_base is saved with the intrinsics, and this frame has none; give it a camera")
    if depth_m is not None and not _holds(depth_m, units_per_metre):
        raise InputError(f"a 16-bit PNG would lose this depth at {units_per_metre:g} units a metre; save it at 1000")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:  # no file takes its place until all are written
        Image.fromarray(rgb).save(files.enter_context(replacing(folder / "color.png")))
        if depth_m is not None:
            units = np.rint(depth_m * units_per_metre)
            depth = Image.fromarray(np.where(units < _SATURATED, units, 0).astype(np.uint16))
            depth.save(files.enter_context(replacing(folder / "depth.png")))
        if camera is not None:
            fields = {
                "width": rgb.shape[1],
                "height": rgb.shape[0],
                **{name: getattr(camera, name) for name in ("fx", "fy", "cx", "cy")},
                "distortion_model": camera.distortion and camera.distortion.model,
                "distortion_coefficients": camera.distortion and camera.distortion.coefficients,
                "depth_units_per_metre": None if depth_m is None else units_per_metre,
                "camera_to_base": None if camera_to_base is None else camera_to_base.tolist(),
            }
            text = json.dumps({name: value for name, value in fields.items() if value is not None}, indent=1)
            files.enter_context(replacing(folder / "camera.json")).write_text(text + "\n")
    for name, part in (("depth.png", depth_m), ("camera.json", camera)):
        if part is None:  # an earlier frame's file would be read as this one's
            (folder / name).unlink(missing_ok=True)


def _holds(depth_m: Floats, units_per_metre: float) -> bool:
    """Whether a unit is a centimetre or less, and reaches most readings."""
    too_far = np.count_nonzero(depth_m * units_per_metre >= _SATURATED)
    return units_per_metre >= 100 and bool(2 * too_far <= np.count_nonzero(depth_m))
