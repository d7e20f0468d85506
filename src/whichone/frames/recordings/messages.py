"""Decoding sensor_msgs images. A message is any object with the right fields, from rclpy or rosbags, ROS 1 or 2."""

import struct
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whichone.base.arrays import Floats, Pixels
from whichone.base.errors import InputError
from whichone.frames import Camera, Frame
from whichone.frames.calibration import Calibration, CalibrationFile, camera_from_info
from whichone.frames.checks import MAX_COLOUR_PIXELS, check_size
from whichone.frames.images import decode_colour, decode_depth
from whichone.frames.reading import aligned, images_of, to_metres
from whichone.frames.registration import DepthCamera
from whichone.frames.sources import File, about

Message = Any

DEPTH_TYPES = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4", "64fc1": "f8"}
_COLOUR_TYPES = {
    **{f"{order}{bits}": (f"u{bits // 8}", len(order)) for order in ("rgb", "bgr", "rgba", "bgra") for bits in (8, 16)},
    "mono8": ("u1", 1),
    "8uc1": ("u1", 1),
    "mono16": ("u2", 1),
}
# OpenCV names a Bayer pattern by its second row and column, ROS by its first.
_CONVERSIONS = {
    "bayer_rggb8": ("COLOR_BayerBG2RGB", 1),
    "bayer_bggr8": ("COLOR_BayerRG2RGB", 1),
    "bayer_gbrg8": ("COLOR_BayerGR2RGB", 1),
    "bayer_grbg8": ("COLOR_BayerGB2RGB", 1),
    "yuv422": ("COLOR_YUV2RGB_UYVY", 2),
    "uyvy": ("COLOR_YUV2RGB_UYVY", 2),
    "yuv422_yuy2": ("COLOR_YUV2RGB_YUY2", 2),
    "yuyv": ("COLOR_YUV2RGB_YUY2", 2),
}
_DEPTH_HEADER = struct.Struct("<iff")
_PNG_MAGIC = b"\x89PNG"


@dataclass(frozen=True, eq=False)
class Capture:
    """A frame of a recording or a live camera, with its time."""

    frame: Frame
    stamp_ns: int
    """From the colour image's header."""
    frame_id: str
    """The tf frame that 3D results are in."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Decoder:
    """Makes frames of messages, with what the user knows that the messages do not say."""

    calibration: Calibration | CalibrationFile | None = None
    """Used in place of CameraInfo."""
    rectified: bool = False
    depth_units_per_metre: float | None = None
    camera_to_base: Floats | None = None
    depth_camera: DepthCamera | None = None
    """Used in place of the calibration's."""
    register_depth: bool | None = None

    def decode(self, colour: Message, depth: Message | None, info: Message | None) -> Capture:
        """The capture of these ROS messages. Raises InputError if they cannot be read, or do not belong together."""
        rgb = colour_of(colour)
        if depth is None:
            frame = Frame(rgb)
        else:
            stored = depth_of(depth)
            calibration = self.calibration or Calibration(camera_of(info, rectified=self.rectified))
            if isinstance(calibration, CalibrationFile):
                calibration = calibration.for_images(images_of(rgb, stored))
            if self.depth_camera:
                calibration = replace(calibration, depth_camera=self.depth_camera)
            depth_m = to_metres(stored, self.depth_units_per_metre, calibration)
            depth_m = aligned(depth_m, calibration, rgb.shape[:2], self.register_depth)
            extrinsics = calibration.camera_to_base if self.camera_to_base is None else self.camera_to_base
            frame = Frame(rgb, depth_m, calibration.camera, extrinsics)
        return Capture(frame, stamp_ns(colour), colour.header.frame_id)


def stamp_ns(message: Message) -> int:
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


def encoding_of(image: Message) -> str:
    """In lower case. A CompressedImage's format reads like "16UC1; compressedDepth png", or just "jpeg"."""
    return (image.encoding if hasattr(image, "encoding") else image.format.partition(";")[0]).strip().lower()


def is_rectified(colour_topic: str) -> bool:
    return "rect" in colour_topic.replace("/", "_").split("_")


def colour_of(image: Message) -> Pixels:
    if hasattr(image, "format"):
        rgb = decode_colour(File("the compressed colour image", bytes(image.data)))
        # image_transport then gave red-first pixels to an encoder that takes blue first.
        return rgb[..., ::-1] if "compressed rgb" in image.format else rgb
    encoding = encoding_of(image)
    if encoding in _CONVERSIONS:
        import cv2

        conversion, channels = _CONVERSIONS[encoding]
        if channels == 2 and image.width % 2:
            raise InputError(f"a {encoding} image must have an even width, not {image.width}")
        return cv2.cvtColor(_pixels(image, "u1", channels), getattr(cv2, conversion))
    if encoding not in _COLOUR_TYPES:
        raise InputError(f"the colour encoding {image.encoding!r} states no known channel order; publish rgb8 or bgr8")
    pixels = _pixels(image, *_COLOUR_TYPES[encoding])
    return pixels[..., 2::-1] if encoding.startswith("bgr") else pixels


def depth_of(image: Message) -> NDArray:
    if hasattr(image, "format"):
        return _decompress_depth(bytes(image.data), image.format.lower())
    if (encoding := encoding_of(image)) not in DEPTH_TYPES:
        raise InputError(f"the depth encoding is {image.encoding!r}, not 16UC1 or 32FC1; were the topics swapped?")
    return _pixels(image, DEPTH_TYPES[encoding], 1)[..., 0]


def camera_of(info: Message | None, *, rectified: bool) -> Camera:
    if info is None:
        raise InputError("there is no CameraInfo for the colour image; name its topic, or give a calibration file")
    fields = {name: getattr(info, name) for name in ("width", "height", "distortion_model", "binning_x", "binning_y")}
    fields |= {name: getattr(info, name if hasattr(info, name) else name.upper()) for name in "dkp"}
    fields["roi"] = {name: getattr(info.roi, name) for name in ("x_offset", "y_offset", "width", "height")}
    with about("CameraInfo"):
        return camera_from_info(fields, rectified=rectified)


def _pixels(image: Message, kind: str, channels: int) -> NDArray:
    """(height, width, channels), without the padding that `step` allows after each row."""
    check_size("the image", image.width, image.height, MAX_COLOUR_PIXELS)
    dtype = np.dtype((">" if image.is_bigendian else "<") + kind)
    row_bytes = image.width * channels * dtype.itemsize
    step = image.step or row_bytes
    data = np.frombuffer(image.data, np.uint8)
    if step < row_bytes or len(data) < step * image.height:
        raise InputError(
            f"a {image.width}x{image.height} {image.encoding} image has step {image.step} and {len(data)} bytes, "
            f"but needs a step of at least {row_bytes} and step x height bytes; fix the publisher"
        )
    rows = np.ascontiguousarray(data[: step * image.height].reshape(image.height, step)[:, :row_bytes])
    return rows.view(dtype).reshape(image.height, image.width, channels)


def _decompress_depth(data: bytes, form: str) -> NDArray:
    """compressedDepth is a short header and a 16-bit PNG, which for float images holds quantised inverse depth."""
    if "rvl" in form:
        raise InputError("depth is compressed as RVL; set the publisher's compressedDepth format to png")
    if "compresseddepth" not in form or data.startswith(_PNG_MAGIC):
        return decode_depth(File("the compressed depth image", data))
    stored = decode_depth(File("the compressed depth image", data[_DEPTH_HEADER.size :]))
    if not form.startswith("32fc1"):
        return stored
    _, scale, offset = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(all="ignore"):
        return np.where(stored > 0, scale / (stored.astype(np.float32) - offset), 0)
