"""One camera's fields, as ROS, OpenCV, Open3D, RealSense and BOP name them, or its bare numbers."""

from dataclasses import replace
from typing import Any

import numpy as np

from whichone.base.errors import InputError
from whichone.frames.calibration.choice import Calibration
from whichone.frames.calibration.extrinsics import pose_matrix
from whichone.frames.camera import Camera
from whichone.frames.documents import Document, Fields, counted, lower_keys, number, numbers, positive, required
from whichone.frames.lens_fields import read_lens

_MATRIX_KEYS = ("camera_matrix", "cameramatrix", "intrinsic_matrix", "cam_k")
_DEPTH_SCALE_KEYS = ("depth_scale", "depth_units", "depth_factor", "factor_depth", "png_depth_scale")


def camera_from_info(info: Fields, *, rectified: bool = False) -> Camera:
    """From the fields of a sensor_msgs/CameraInfo, in lower case. K and D describe raw images, P rectified ones."""
    projection = numbers(info.get("p", []), "P") if rectified else []
    if len(projection) == 12 and projection[0]:
        camera = _from_matrix(np.reshape(projection, (3, 4))[:, :3], "P")
    else:
        camera = _from_matrix(required(info, "k"), "K")
        camera = replace(camera, distortion=read_lens(info))
    roi = lower_keys(info.get("roi") or {})
    left, top, width, height = (
        number(roi.get(key, 0), f"roi {key}") for key in ("x_offset", "y_offset", "width", "height")
    )
    bin_x, bin_y = (max(1, number(info.get(key, 0), key)) for key in ("binning_x", "binning_y"))
    return replace(
        camera,
        fx=camera.fx / bin_x,
        fy=camera.fy / bin_y,
        cx=(camera.cx - left) / bin_x,
        cy=(camera.cy - top) / bin_y,
        width=int((width or number(info.get("width", 0), "width")) // bin_x) or None,
        height=int((height or number(info.get("height", 0), "height")) // bin_y) or None,
    )


def read(document: Document) -> Calibration:
    if isinstance(document, list):
        return Calibration(Camera(*document) if len(document) == 4 else _from_matrix(document, "the matrix"))  # type: ignore[arg-type]
    if "intrinsic" in document:  # Open3D's PinholeCameraParameters
        document = lower_keys(document["intrinsic"])
    pose = document.get("camera_to_base")
    return Calibration(camera_from_fields(document), _depth_unit(document), None if pose is None else pose_matrix(pose))


def camera_from_fields(fields: Fields) -> Camera:
    if "k" in fields:
        return camera_from_info(fields)
    if matrix := next((key for key in _MATRIX_KEYS if key in fields), None):
        camera = _from_matrix(fields[matrix], matrix)
    elif "fx" in fields:
        keys = ("fx", "fy", "ppx", "ppy") if "ppx" in fields else ("fx", "fy", "cx", "cy")
        fx, fy, cx, cy = (number(required(fields, key), key) for key in keys)
        camera = Camera(fx, fy, cx, cy)
    else:
        raise InputError(
            f"found no intrinsics among the fields {', '.join(fields):.80}; "
            "give a calibration file that docs/cameras.md lists, a 3x3 matrix, or fx,fy,cx,cy"
        )
    if "cameraresolution" in fields:  # OpenCV's interactive calibration
        fields = fields | dict(zip(("width", "height"), counted(fields, "cameraresolution", 2), strict=True))
    return replace(camera, width=_side(fields, "width"), height=_side(fields, "height"), distortion=read_lens(fields))


def _side(fields: Fields, key: str) -> Any:
    value = fields.get(key, fields.get(f"image_{key}"))
    return None if value is None else number(value, key)


def _depth_unit(fields: Fields) -> float | None:
    """`depth_scale` means another thing to each of its writers; where no key tells the writer, its size does."""
    for key in ("depth_units_per_metre", "depth_units_per_meter"):
        if fields.get(key) is not None:
            return positive(fields[key], key)
    scale = next((positive(fields[key], key) for key in _DEPTH_SCALE_KEYS if fields.get(key) is not None), None)
    if scale is None:
        return None
    if "cam_k" in fields:
        return 1000 / scale
    if "ppx" in fields or scale <= 0.01:  # metres a unit, as in RealSense
        return 1 / scale
    return scale if "intrinsic_matrix" in fields or scale >= 100 else 1000 / scale  # Open3D's, or BOP's camera.json


def _from_matrix(value: Any, name: str) -> Camera:
    entries = numbers(value, name)
    if len(entries) not in (9, 16):
        raise InputError(f"{name} has {len(entries)} numbers; give 3x3 or fx,fy,cx,cy, with points as decimal marks")
    matrix = np.reshape(entries, (3, 3) if len(entries) == 9 else (4, 4))[:3, :3]
    if matrix[0, 0] == 0:
        raise InputError(f"{name} starts with 0, which means that the camera is not calibrated; calibrate it")
    if matrix[2, :2].any():  # column by column, as Open3D and MATLAB store it
        matrix = matrix.T
    if matrix[1, 0] or matrix[2].tolist() != [0, 0, 1] or abs(matrix[0, 1]) > 0.003 * abs(matrix[0, 0]):
        raise InputError(f"{name} is not of the form [fx 0 cx; 0 fy cy; 0 0 1]")
    return Camera(matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2])


def has_intrinsics(fields: Fields) -> bool:
    return not fields.keys().isdisjoint(("k", "fx", "intrinsic", *_MATRIX_KEYS))
