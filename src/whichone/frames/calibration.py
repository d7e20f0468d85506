"""Reading intrinsics as ROS, OpenCV, Open3D, RealSense and BOP write them, and extrinsics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.frames.camera import Camera
from whichone.frames.checks import own_transform
from whichone.frames.documents import Document, Fields, lower_keys, number, numbers, parse_document, read_document
from whichone.frames.lens_fields import read_lens
from whichone.frames.sources import Source, about

Numbers = Sequence[float] | Sequence[Sequence[float]] | Floats

_FORMS = "ROS calibration or CameraInfo YAML, Open3D, RealSense or BOP JSON, a 3x3 matrix, or fx,fy,cx,cy"
_DEPTH_SCALE_KEYS = ("depth_scale", "depth_units", "depth_factor", "factor_depth", "png_depth_scale")


@dataclass(frozen=True, eq=False)
class Calibration:
    camera: Camera
    depth_units_per_metre: float | None = None
    camera_to_base: Floats | None = None
    per_image: bool = False
    """BOP's entries cannot state a size, and follow each image's own crop."""


def read_calibration(source: Camera | Source | Numbers, *, image_name: str = "") -> Calibration:
    """`image_name` picks the entry of a BOP `scene_camera.json`, whose keys are the images' numbers."""
    if isinstance(source, Camera):
        return Calibration(source)
    if not isinstance(source, Source | PurePath):
        return _from_document(lower_keys(source) if isinstance(source, dict) else numbers(source, "camera"), image_name)
    file = read_document(source, "camera")
    with about(file.name):
        return _from_document(parse_document(file.data), image_name)


def read_extrinsics(source: Source | Numbers) -> Floats:
    """A 4x4 matrix row by row, or x y z qx qy qz qw; bare, or under the key `camera_to_base`."""
    if not isinstance(source, Source | PurePath):
        return _transform(source)
    file = read_document(source, "camera-to-base")
    with about(file.name):
        document = parse_document(file.data)
        return _transform(_required(document, "camera_to_base") if isinstance(document, dict) else document)


def camera_from_info(info: Fields, *, rectified: bool = False) -> Camera:
    """From the fields of a sensor_msgs/CameraInfo, in lower case. K and D describe raw images, P rectified ones."""
    projection = numbers(info.get("p", []), "P") if rectified else []
    if len(projection) == 12 and projection[0]:
        camera = _from_matrix(np.reshape(projection, (3, 4))[:, :3], "P")
    else:
        camera = _from_matrix(_required(info, "k"), "K")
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


def _from_document(document: Document, image_name: str) -> Calibration:
    if isinstance(document, list):
        return Calibration(Camera(*document) if len(document) == 4 else _from_matrix(document, "the matrix"))  # type: ignore[arg-type]
    if document and all(key.isdecimal() for key in document):
        return _from_bop_scene(document, image_name)
    if "intrinsic" in document:  # Open3D's PinholeCameraParameters
        document = lower_keys(document["intrinsic"])
    extrinsics = document.get("camera_to_base")
    return Calibration(_camera(document), _depth_unit(document), None if extrinsics is None else _transform(extrinsics))


def _camera(fields: Fields) -> Camera:
    if "k" in fields:
        return camera_from_info(fields)
    if matrix := next((key for key in ("camera_matrix", "intrinsic_matrix", "cam_k") if key in fields), None):
        camera = _from_matrix(fields[matrix], matrix)
    elif "fx" in fields:
        keys = ("fx", "fy", "ppx", "ppy") if "ppx" in fields else ("fx", "fy", "cx", "cy")
        fx, fy, cx, cy = (number(_required(fields, key), key) for key in keys)
        camera = Camera(fx, fy, cx, cy)
    else:
        raise InputError(f"found no intrinsics among the fields {', '.join(fields):.80}; give {_FORMS}")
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


def positive(value: Any, name: str) -> float:
    if not 1e-9 < (result := number(value, name)) < 1e9:
        raise InputError(f"{name} must be a positive number of ordinary size, not {result:g}")
    return result


def _from_bop_scene(entries: Fields, image_name: str) -> Calibration:
    by_image = {key.lstrip("0"): lower_keys(entry) for key, entry in entries.items()}
    stem = PurePath(image_name).stem
    entry = by_image.get(stem.lstrip("0")) if stem.isdecimal() else None
    if entry is None:
        entry, *others = by_image.values()
        if any(other.get(key) != entry.get(key) for other in others for key in ("cam_k", "depth_scale")):
            raise InputError(
                f"the images' entries differ and none is for {PurePath(image_name).name!r}; "
                "keep BOP's file name for the colour image, such as 000012.png"
            )
    return Calibration(_camera(entry), _depth_unit(entry), per_image=True)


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


def _transform(value: Any) -> Floats:
    entries = numbers(value, "camera_to_base")
    if len(entries) == 16:
        return own_transform(np.reshape(entries, (4, 4)))
    if len(entries) != 7:
        raise InputError(f"camera_to_base has {len(entries)} numbers; give a 4x4 matrix or x,y,z,qx,qy,qz,qw")
    if max(map(abs, entries[3:])) > 1.01 or abs(np.linalg.norm(entries[3:]) - 1) > 0.01:
        raise InputError("the last four numbers of camera_to_base must be a unit quaternion qx,qy,qz,qw")
    from scipy.spatial.transform import Rotation

    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_quat(entries[3:]).as_matrix(), entries[:3]
    return own_transform(matrix)


def _required(fields: Fields, key: str) -> Any:
    if key not in fields:
        raise InputError(f"the field {key} is missing; add it")
    return fields[key]
