"""Organised, coloured point clouds in the Point Cloud Library's PCD format."""

import io
import re
import struct

import numpy as np
from numpy.typing import NDArray
from pypcd4 import MetaData, PointCloud

from whichone.base.arrays import Floats, Pixels
from whichone.base.errors import InputError, TooLargeError
from whichone.frames.camera import Camera
from whichone.frames.checks import MAX_DEPTH_PIXELS, check_size
from whichone.frames.lens import Distortion
from whichone.frames.sources import MAX_FILE_BYTES

_MAX_FIT_POINTS = 20_000
_PINHOLE_ERROR_PX = 0.1
_MAX_FIT_ERROR_PX = 1.5
_TRUNCATED = "the points are truncated or damaged; copy or save the cloud again"


def decode_pcd(data: bytes) -> tuple[Pixels, Floats]:
    """Colours and points, each (height, width, 3)."""
    if not (last_line := re.search(rb"^DATA .*\n", data[:100_000], re.MULTILINE)):
        raise InputError("the PCD header breaks off before its DATA line; copy or save the cloud again")
    header, colour = _checked_header(data[: last_line.end()].decode("latin-1"))
    as_text, shape = header.data == "ascii", (header.height, header.width, -1)
    if as_text:  # pypcd4 would round the whole number that PCL prints for a colour to a float, which loses the blue
        header = header.derive(type=("F",) * len(header.type), size=(8,) * len(header.size))
    try:
        tidied = io.BytesIO(header.compose_header().encode() + data[last_line.end() :])
        cloud = PointCloud.from_fileobj(tidied).pc_data  # type: ignore[arg-type]
        with np.errstate(all="ignore"):
            points = np.stack([cloud[axis] for axis in "xyz"], axis=-1).astype(np.float32).reshape(*shape[:2], 3)
            packed = _packed(cloud[colour]) if as_text else np.ascontiguousarray(cloud[colour])
    except (ValueError, TypeError, RuntimeError, struct.error):
        raise InputError(_TRUNCATED) from None
    return packed.view(np.uint8).reshape(shape)[..., 2::-1], points


def _checked_header(text: str) -> tuple[MetaData, str]:
    """The header, and the name of its field of colours."""
    try:
        header = MetaData.parse_header(text.splitlines())
        header = header.derive(points=header.width * header.height)
        sizes = dict(zip(header.fields, zip(header.type, header.size, header.count, strict=True), strict=True))
    except (IndexError, ValueError):
        raise InputError("the PCD header is malformed; save the cloud again") from None
    if header.height == 1:
        raise InputError("the cloud is unorganised (HEIGHT 1); save it as the camera gave it, before any filter")
    check_size("the cloud", header.width, header.height, MAX_DEPTH_PIXELS)
    colour = next((name for name in ("rgb", "rgba") if sizes.get(name, ())[1:] == (4, 1)), "")
    if not colour or not all(sizes.get(axis) in (("F", 4, 1), ("F", 8, 1)) for axis in "xyz"):
        raise InputError(f"the cloud has the fields {' '.join(header.fields):.80}; it needs x y z and rgb or rgba")
    if sum(size * count for _, size, count in sizes.values()) * header.points > MAX_FILE_BYTES:
        raise TooLargeError(f"the cloud unpacks to over {MAX_FILE_BYTES // 2**20} MB; drop its other fields")
    return header, colour


def _packed(printed: Floats) -> NDArray:
    """PCL prints the packed colour as a whole number; older writers print the float that has the same bits."""
    is_whole = ((printed == np.rint(printed)) & (np.abs(printed) < 2**32)).all()
    return printed.astype(np.int64).astype("<u4") if is_whole else printed.astype("<f4")


def fit_camera(points: Floats) -> Camera:
    """The camera under which each point falls on its own pixel. A cloud stores no intrinsics, but implies them."""
    height, width = points.shape[:2]
    v, u = np.nonzero(np.isfinite(points).all(axis=-1) & (points[..., 2] > 0))
    step = len(u) // _MAX_FIT_POINTS + 1
    u, v = u[::step], v[::step]
    seen = points[v, u].astype(np.float64)
    x, y = seen[:, 0] / seen[:, 2], seen[:, 1] / seen[:, 2]
    if len(u) >= 20 and np.abs([x, y]).max() < 100:
        for lens, allowed_px in ((False, _PINHOLE_ERROR_PX), (True, _MAX_FIT_ERROR_PX)):
            (cx, fx, *along_x), (cy, fy, *along_y) = _fit_axis(x, y, u, lens=lens), _fit_axis(y, x, v, lens=lens)
            if min(fx, fy) <= 0:
                continue
            distortion = None
            if lens:
                k1, k2, k3, p1, p2 = np.divide(along_x, fx) / 2 + np.divide(along_y, fy)[[0, 1, 2, 4, 3]] / 2
                distortion = Distortion((k1, k2, p1, p2, k3))
            camera = Camera(fx, fy, cx, cy, width, height, distortion)
            if np.linalg.norm(camera.project(seen) - np.stack([u, v], axis=-1), axis=-1).mean() < allowed_px:
                return camera
    raise InputError(
        "the points do not lie along a camera's rays with x right, y down and z forward; "
        "save the cloud in the camera's optical frame, before any transform"
    )


def _fit_axis(along: Floats, across: Floats, pixel: NDArray, *, lens: bool) -> Floats:
    """The plumb_bob model is linear in the centre, the focal length, and that length times each coefficient."""
    terms = [np.ones_like(along), along]
    if lens:
        r2 = along**2 + across**2
        terms += [along * r2, along * r2**2, along * r2**3, 2 * along * across, r2 + 2 * along**2]
    return np.linalg.lstsq(np.stack(terms, axis=-1), pixel, rcond=None)[0]
