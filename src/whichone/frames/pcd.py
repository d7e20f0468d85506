"""Organised, coloured point clouds in the Point Cloud Library's PCD format."""

import io
import struct

import numpy as np
from numpy.typing import NDArray

from whichone.arrays import Floats, Pixels
from whichone.errors import InputError, TooLargeError
from whichone.frames.camera import Camera
from whichone.frames.checks import MAX_DEPTH_PIXELS, check_size
from whichone.frames.lens import Distortion
from whichone.frames.sources import MAX_FILE_BYTES

_MAX_HEADER_LINES = 100
_MAX_FIT_POINTS = 20_000
_PINHOLE_ERROR_PX = 0.1
_MAX_FIT_ERROR_PX = 1.5
_KINDS = {"F": "f", "U": "u", "I": "i"}
_TRUNCATED = "the points are truncated or damaged; copy or save the cloud again"

Header = dict[str, list[str]]


def is_pcd(data: bytes) -> bool:
    return data.startswith((b"# .PCD", b"VERSION", b"FIELDS")) or (data[:1] == b"#" and b"\nFIELDS " in data[:1000])


def decode_pcd(data: bytes) -> tuple[Pixels, Floats]:
    """Colours and points, each (height, width, 3)."""
    stream = io.BytesIO(data)
    header = _read_header(stream)
    try:
        width, height = int(header["WIDTH"][0]), int(header["HEIGHT"][0])
        record = _record_type(header)
        encoding = header["DATA"][0]
    except (KeyError, IndexError, TypeError, ValueError):
        raise InputError("the PCD header is malformed; save the cloud again") from None
    if height == 1:
        raise InputError("the cloud is unorganised (HEIGHT 1); save it as the camera gave it, before any filter")
    check_size("the cloud", width, height, MAX_DEPTH_PIXELS)
    colour = next((name for name in ("rgb", "rgba") if name in header["FIELDS"]), "")
    types = {name: record[name] for name in record.names or ()}
    if (
        not colour
        or types[colour].itemsize != 4
        or not all(axis in types and types[axis].kind == "f" for axis in "xyz")
    ):
        raise InputError(f"the cloud has the fields {' '.join(header['FIELDS']):.80}; it needs x y z and rgb or rgba")
    if record.itemsize * width * height > MAX_FILE_BYTES:
        raise TooLargeError(
            f"the cloud unpacks to over the limit of {MAX_FILE_BYTES // 2**20} MB; drop its other fields"
        )
    columns = _read_columns(stream.read(), encoding, record, width * height, colour)
    bgra = np.ascontiguousarray(columns[colour]).view(np.uint8).reshape(height, width, 4)
    with np.errstate(all="ignore"):
        points = np.stack([columns[axis] for axis in "xyz"], axis=-1).astype(np.float32)
    return bgra[..., 2::-1], points.reshape(height, width, 3)


def _read_header(stream: io.BytesIO) -> Header:
    header = {}
    for _ in range(_MAX_HEADER_LINES):
        if words := stream.readline(10_000).decode("latin-1").split():
            header[words[0]] = words[1:]
        if "DATA" in header:
            return header
    raise InputError("the PCD header breaks off before its DATA line; copy or save the cloud again")


def _record_type(header: Header) -> np.dtype:
    counts = header.get("COUNT", ["1"] * len(header["FIELDS"]))
    fields = zip(header["FIELDS"], header["TYPE"], header["SIZE"], counts, strict=True)
    return np.dtype(
        [
            (
                f"_{index}" if name == "_" else name,
                f"<{_KINDS[kind]}{int(size)}",
                () if count == "1" else (int(count),),
            )
            for index, (name, kind, size, count) in enumerate(fields)
        ]
    )


def _read_columns(body: bytes, encoding: str, record: np.dtype, count: int, colour: str) -> dict[str, NDArray]:
    wanted = ("x", "y", "z", colour)
    if encoding == "ascii":
        return _read_text(body, record, count, wanted)
    if encoding == "binary":
        if len(body) < count * record.itemsize:
            raise InputError(_TRUNCATED)
        points = np.frombuffer(body, record, count)
        return {name: points[name] for name in wanted}
    if encoding != "binary_compressed":
        raise InputError(f"DATA is {encoding!r:.40}; it must be ascii, binary or binary_compressed")
    packed_size, size = struct.unpack_from("<II", body.ljust(8))
    if size != count * record.itemsize or len(body) < 8 + packed_size:
        raise InputError(_TRUNCATED)
    unpacked = _unpack_lzf(body[8 : 8 + packed_size], size)
    # Compressed clouds are stored field by field, not point by point.
    return {name: np.frombuffer(unpacked, record[name], count, record.fields[name][1] * count) for name in wanted}  # type: ignore[index]


def _read_text(body: bytes, record: np.dtype, count: int, wanted: tuple[str, ...]) -> dict[str, NDArray]:
    names = record.names or ()
    starts = np.cumsum([0, *(record[name].itemsize // record[name].base.itemsize for name in names)])
    try:
        lines = io.BytesIO(body if body.strip() else b"nothing")
        table = np.loadtxt(lines, usecols=[starts[names.index(name)] for name in wanted], ndmin=2)
    except ValueError:
        raise InputError(_TRUNCATED) from None
    if len(table) != count:
        raise InputError(_TRUNCATED)
    colour = table[:, 3]
    # PCL prints the packed colour as a whole number; older writers print the float that has the same bits.
    is_whole = ((colour == np.rint(colour)) & (np.abs(colour) < 2**32)).all()
    with np.errstate(all="ignore"):
        packed = colour.astype(np.int64).astype("<u4") if is_whole else colour.astype("<f4")
    return dict(zip(wanted, (*table.T[:3], packed), strict=True))


def _unpack_lzf(packed: bytes, size: int) -> bytearray:
    """LZF is a series of literal runs and copies of earlier output, each led by a control byte."""
    out = bytearray()
    position = 0
    try:
        while position < len(packed) and len(out) <= size:
            control = packed[position]
            position += 1
            if control < 32:
                out += packed[position : position + control + 1]
                position += control + 1
                continue
            length = (control >> 5) + 2
            if length == 9:
                length += packed[position]
                position += 1
            distance = ((control & 31) << 8) + packed[position] + 1
            position += 1
            if (start := len(out) - distance) < 0:
                raise InputError(_TRUNCATED)
            out += (
                out[start : start + length] if length <= distance else (out[start:] * (length // distance + 1))[:length]
            )
    except IndexError:
        raise InputError(_TRUNCATED) from None
    if len(out) != size:
        raise InputError(_TRUNCATED)
    return out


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
    return np.linalg.lstsq(np.stack(terms, axis=-1), pixel)[0]
