"""Putting a frame together from its files, and settling the unit of its depth."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from whichone.base.arrays import Floats, Pixels
from whichone.base.errors import InputError
from whichone.frames.calibration import Calibration, Images, Numbers, positive, read_calibration, read_extrinsics
from whichone.frames.camera import Camera
from whichone.frames.checks import off_centre, scale_problem
from whichone.frames.images import decode_colour, decode_depth
from whichone.frames.registration import register
from whichone.frames.sources import Source, about, read

Built = TypeVar("Built")

_BOP_SHIFT = 0.15
"""As a share of the image, how far off centre the crops of BOP's data sets put the principal point."""

_log = logging.getLogger(__name__)


def to_metres(depth: NDArray, units_per_metre: float | None, calibration: Calibration | None) -> Floats:
    """With no unit from the user or the calibration, whole numbers are millimetres and floats metres (REP 118)."""
    whole = depth.dtype.kind != "f"
    if units_per_metre is None and calibration and (whole or scale_problem(depth)):
        units_per_metre = calibration.depth_units_per_metre
    if units_per_metre is None:
        units_per_metre = 1000 if whole else 1
    with np.errstate(all="ignore"):
        metres = depth.astype(np.float32) / np.float32(positive(units_per_metre, "depth_units_per_metre"))
    if whole:
        metres[depth == 65535] = 0  # sensors saturate to this
    return metres


def images_of(rgb: Pixels, depth: NDArray | None, name: str = "") -> Images:
    return Images(name, (rgb.shape[1], rgb.shape[0]), None if depth is None else (depth.shape[1], depth.shape[0]))


def aligned(depth_m: Floats, calibration: Calibration, shape: tuple[int, int], register_depth: bool | None) -> Floats:
    """Depth in the colour image's pixels. Unless the user says which, only its size can show that it is not yet."""
    if calibration.depth_camera is None:
        if register_depth:
            raise InputError(
                f"the calibration has no depth camera of {depth_m.shape[1]}x{depth_m.shape[0]} with a transform to "
                "the colour camera, so depth cannot be registered; give one that has, or align depth in the driver"
            )
        return depth_m
    if register_depth or (register_depth is None and depth_m.shape != shape):
        return register(depth_m, calibration.depth_camera, calibration.camera, shape)
    if register_depth is None:
        _warn_once_of_two_cameras(calibration)
    return depth_m


@lru_cache(maxsize=1)
def _warn_once_of_two_cameras(calibration: Calibration) -> None:
    _log.warning(
        "the calibration has a depth camera of the colour's size, and depth is taken to be aligned already; "
        "say --register-depth if it is raw, or --no-register-depth if it is aligned"
    )


def read_frame(
    build: Callable[..., Built],
    color: Source,
    depth: Source | None,
    camera: Camera | Source | Numbers | None,
    units_per_metre: float | None,
    camera_to_base: Source | Numbers | None,
    register_depth: bool | None,
) -> Built:
    colour_file = read(color, "colour")
    calibration = None
    if _is_pcd(colour_file.data):
        from whichone.frames import pcd  # pypcd4 is slow to import

        if depth is not None:
            raise InputError(f"{colour_file.name} is a point cloud, which has its own depth; give no depth file")
        with about(colour_file.name):
            rgb, points = pcd.decode_pcd(colour_file.data)
            calibration = Calibration(pcd.fit_camera(points)) if camera is None else None
        stored: NDArray | None = points[..., 2]
    else:
        stored = None if depth is None else decode_depth(read(depth, "depth"))
        rgb = decode_colour(colour_file)
        if depth is None and "depth" in PurePath(colour_file.name).name.lower() and not np.ptp(rgb, axis=2).any():
            raise InputError(f"{colour_file.name} is depth alone; give its colour image, with --depth and --camera")
    if camera is not None:
        calibration = read_calibration(camera, images_of(rgb, stored, colour_file.name))
        if calibration.per_image:
            calibration = replace(calibration, camera=_trusting_crop(calibration.camera, rgb.shape[:2]))

    extrinsics = calibration.camera_to_base if calibration else None
    if camera_to_base is not None:
        extrinsics = read_extrinsics(camera_to_base)
    if stored is None:
        if calibration:
            _log.warning(
                "%s has a camera file but no depth, so there are no 3D positions or grasps; "
                "give --depth, or put depth.png in the folder",
                colour_file.name,
            )
        return build(rgb, None, calibration and calibration.camera, extrinsics)
    if calibration is None:
        raise InputError("depth needs the colour camera's intrinsics; give --camera, or put camera.json in the folder")
    depth_m = aligned(to_metres(stored, units_per_metre, calibration), calibration, rgb.shape[:2], register_depth)
    frame = build(rgb, depth_m, calibration.camera, extrinsics)
    if stored.dtype.kind != "f" and not (units_per_metre or calibration.depth_units_per_metre):
        _log.warning("no file states the depth unit, so it is read as millimetres; --depth-units-per-metre sets it")
    return frame


def _trusting_crop(camera: Camera, shape: tuple[int, int]) -> Camera:
    """Stating the image's size spares a camera the stricter check of its principal point."""
    is_plausible = np.abs(off_centre(camera, shape)).max() < _BOP_SHIFT
    return replace(camera, width=shape[1], height=shape[0]) if is_plausible else camera


def _is_pcd(data: bytes) -> bool:
    return data.startswith((b"# .PCD", b"VERSION", b"FIELDS")) or (data[:1] == b"#" and b"\nFIELDS " in data[:1000])
