"""Turning the caller's arrays into the frame's own, or saying what is wrong with them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from whichone.base.arrays import Floats, Pixels
from whichone.base.errors import InputError, TooLargeError
from whichone.frames.camera import Camera, blind_pixels

MAX_COLOUR_PIXELS = 52_000_000
MAX_DEPTH_PIXELS = 16_000_000
MIN_SIDE_PX = 8
MIN_MEDIAN_DEPTH_M = 0.065
MAX_NEAR_DEPTH_M = 5.0
"""The nearest tenth of the readings must be within this."""
UNIT_OPTION = "--depth-units-per-metre (depth_units_per_metre in Python and camera.json)"

_MAX_OFF_CENTRE = 0.1
"""As a share of the image. A resize or an even crop moves the principal point along both axes, so half counts there."""
_MAX_MOUNT_DISTANCE_M = 20.0


def check_size(name: str, width: int, height: int, max_pixels: int) -> None:
    if width * height > max_pixels:
        raise TooLargeError(
            f"{name} is {width}x{height}, over the limit of {max_pixels // 10**6} megapixels; shrink it"
        )
    if min(width, height) < MIN_SIDE_PX:
        raise InputError(f"{name} is {width}x{height}; an image needs at least {MIN_SIDE_PX} pixels each way")


def own_rgb(image: ArrayLike | Image.Image) -> Pixels:
    """A copy as (height, width, 3) uint8, from grey, RGB or RGBA in 8 to 16 bits or floats from 0 to 1."""
    if isinstance(image, Image.Image) and image.mode not in ("RGB", "F") and not image.mode.startswith("I"):
        image = image.convert("RGBA")
    pixels = _numeric("rgb", image)
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise InputError(f"rgb has shape {pixels.shape}; give (height, width, 3), with the channels last")
    height, width, channels = pixels.shape
    check_size("the colour image", width, height, MAX_COLOUR_PIXELS)
    pixels = _eight_bits(pixels[..., :3])
    return pixels.repeat(3, axis=2) if channels == 1 else np.array(pixels, order="C")


def _eight_bits(pixels: NDArray) -> Pixels:
    low, high = pixels.min(), pixels.max()
    is_float = pixels.dtype.kind == "f"
    if is_float and 0 < high <= 1.5 / 255:
        raise InputError(f"rgb reaches only {high:g}, which is black; was it divided by 255 twice? Give 0 to 1")
    if not is_float and high == 1:
        raise InputError("rgb holds only 0 and 1, which is black; multiply by 255 before rounding to whole numbers")
    if low >= 0 and high <= (1 if is_float else 255):
        return np.rint(pixels * 255).astype(np.uint8) if is_float else pixels.astype(np.uint8, copy=False)
    if pixels.dtype.kind == "u" and pixels.dtype.itemsize == 2:
        bits = (int(high).bit_length() + 1) // 2 * 2  # sensors fill 10, 12, 14 or 16
        return (pixels >> (bits - 8)).astype(np.uint8)
    raise InputError(f"rgb is {pixels.dtype} from {low:g} to {high:g}; give uint8, uint16, or floats from 0 to 1")


def own_depth(depth_m: ArrayLike, camera: Camera, colour_shape: tuple[int, int]) -> Floats:
    """A float32 copy with 0 wherever there is no usable reading."""
    depth = _numeric("depth_m", depth_m.filled(0) if isinstance(depth_m, np.ma.MaskedArray) else depth_m)
    if depth.dtype.kind != "f":
        raise InputError(
            f"depth_m is {depth.dtype}, but must be floats in metres; divide by the sensor's "
            "depth_units_per_metre, as in depth_m=depth / 1000 for millimetres"
        )
    if depth.ndim == 3 and depth.shape[2] == 1:
        depth = depth[..., 0]
    if depth.ndim != 2:
        raise InputError(f"depth_m has shape {depth.shape}; give (height, width), one distance along z for each pixel")
    _check_alignment(depth.shape, colour_shape)
    check_camera(camera, colour_shape)
    check_size("the depth image", depth.shape[1], depth.shape[0], MAX_DEPTH_PIXELS)
    with np.errstate(over="ignore", invalid="ignore"):
        depth = np.array(depth, np.float32, order="C")
        if np.count_nonzero(depth < 0) > np.count_nonzero(depth > 0) and np.unique(depth[depth < 0]).size > 2:
            raise InputError("depth is mostly negative; z must point forward, so negate it")
        depth[~((depth > 0) & (depth < np.inf))] = 0
    check_scale(depth)
    if (blind := blind_pixels(camera, *colour_shape)) is not None:
        if blind.mean() > 0.5:
            raise InputError("the distortion coefficients give no ray for most of the image; calibrate again")
        depth[blind] = 0
    return depth


def check_scale(depth_m: NDArray) -> None:
    if problem := scale_problem(depth_m):
        raise InputError(f"{problem}; set the unit with {UNIT_OPTION}: 1000 for millimetres, 1 for metres")


def scale_problem(depth_m: NDArray) -> str | None:
    """Why these cannot be metres to things within a robot's reach or sight, if they cannot."""
    sample = depth_m[::4, ::4]
    readings = sample[np.isfinite(sample) & (sample > 0)]
    if not readings.size:
        return None
    near, median = np.quantile(readings.astype(np.float64), (0.1, 0.5))
    if median < MIN_MEDIAN_DEPTH_M or near > MAX_NEAR_DEPTH_M:
        return (
            f"the median depth comes to {median:.4g} m, and scenes are "
            f"{MIN_MEDIAN_DEPTH_M:g} to {MAX_NEAR_DEPTH_M:g} m away, so the scale is implausible"
        )
    return None


def _check_alignment(depth_shape: tuple[int, ...], colour_shape: tuple[int, int]) -> None:
    if depth_shape == colour_shape:
        return
    remedy = (
        "one is turned on its side (EXIF rotation is applied to colour); turn the other to match"
        if depth_shape == colour_shape[::-1]
        else "align depth to colour in the driver (RealSense: align_depth.enable:=true); resizing will not do"
    )
    raise InputError(
        f"depth is {depth_shape[1]}x{depth_shape[0]} but colour is {colour_shape[1]}x{colour_shape[0]}; {remedy}"
    )


def check_camera(camera: Camera, colour_shape: tuple[int, int]) -> None:
    if not isinstance(camera, Camera):
        raise InputError(f"camera is a {type(camera).__name__}; give a whichone.Camera(fx=..., fy=..., cx=..., cy=...)")
    height, width = colour_shape
    remedy = "use the colour camera's intrinsics at the image's resolution"
    if camera.width is not None and (camera.width, camera.height) != (width, height):
        raise InputError(
            f"the intrinsics are for {camera.width}x{camera.height} but the image is {width}x{height}; {remedy}"
        )
    if not width / 20 < camera.fx < width * 1000 or not 0.2 < camera.fx / camera.fy < 5:
        raise InputError(
            f"fx and fy are {camera.fx:g} and {camera.fy:g} for an image of {width}x{height}; give them in pixels"
        )
    right, down = offsets = off_centre(camera, colour_shape)
    is_diagonal = right * down > 0 and np.abs(offsets).min() > _MAX_OFF_CENTRE / 2
    if camera.width is None and (np.abs(offsets).max() > _MAX_OFF_CENTRE or is_diagonal):
        raise InputError(
            f"cx and cy suggest intrinsics for about {2 * camera.cx:.0f}x{2 * camera.cy:.0f} but the image is "
            f"{width}x{height}; {remedy}: scale them with a resize, and subtract a crop's corner from cx and cy. "
            "If they are right for this image, state the camera's width and height"
        )
    if np.abs(offsets).max() > 10:
        raise InputError(f"cx and cy are {camera.cx:g} and {camera.cy:g}, far outside the image; {remedy}")


def off_centre(camera: Camera, colour_shape: tuple[int, int]) -> Floats:
    """How far right and down of the image's middle the principal point lies, as shares of its width and height."""
    return np.divide((camera.cx, camera.cy), colour_shape[::-1]) - 0.5


def own_transform(camera_to_base: ArrayLike) -> Floats:
    matrix = np.array(_numeric("camera_to_base", camera_to_base), np.float64)
    if matrix.shape != (4, 4) or not np.isfinite(matrix).all():
        raise InputError(f"camera_to_base must be a 4x4 matrix of finite numbers; its shape is {matrix.shape}")
    if not np.allclose(matrix[3], (0, 0, 0, 1)):
        raise InputError("the last row of camera_to_base must be 0 0 0 1; if its last column is, transpose it")
    rotation = matrix[:3, :3]
    if (
        np.abs(rotation).max() > 1.01
        or np.abs(rotation @ rotation.T - np.eye(3)).max() > 0.02
        or np.linalg.det(rotation) < 0
    ):
        raise InputError("camera_to_base must be rigid, but its upper left 3x3 scales, shears or mirrors")
    if (distance := np.abs(matrix[:3, 3]).max()) > _MAX_MOUNT_DISTANCE_M:
        raise InputError(f"camera_to_base puts the camera {distance:.4g} m from the base; give it in metres")
    left, _, right = np.linalg.svd(rotation)  # typed matrices are rounded, and users of this one invert by transposing
    matrix[:3, :3] = left @ right
    return matrix


def as_array(value: Any) -> NDArray:
    """From NumPy, lists, or a tensor on any device. Raises TypeError or ValueError for what holds no plain array."""
    try:
        if hasattr(value, "detach"):  # PyTorch, whose bfloat16 NumPy lacks
            value = value.detach().cpu()
            value = value.float() if value.is_floating_point() and value.element_size() < 4 else value
        elif hasattr(value, "__cuda_array_interface__") and hasattr(value, "get"):  # CuPy
            value = value.get()
        return np.asarray(value)
    except RuntimeError as error:
        raise TypeError(error) from error


def _numeric(name: str, value: object) -> NDArray:
    try:
        array = as_array(value)
    except (TypeError, ValueError):
        array = np.empty(0, object)
    if array.dtype.kind not in "uif":
        raise InputError(
            f"{name} must be an array of numbers, not {type(value).__name__}; "
            "convert it to NumPy, or read files with Frame.load"
        )
    return array
