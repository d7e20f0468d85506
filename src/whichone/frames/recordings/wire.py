"""From the bytes in a bag to messages, with the quirks of the tools that record them."""

import re
import struct
import zlib
from functools import cache
from types import SimpleNamespace

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from whichone.frames.recordings import realsense, recovery
from whichone.frames.recordings.messages import Message
from whichone.frames.recordings.recovery import RawMessage

_IMAGE, _COMPRESSED, _TF = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage", "tf2_msgs/msg/TFMessage"
CAMERA_TYPES = (_IMAGE, _COMPRESSED, "sensor_msgs/msg/CameraInfo")
TF_TYPES = (_TF, "tf/msg/tfMessage")
_ZSTD_HEADER = struct.Struct("<IIBII")
_GZIP_MAGIC = b"\x1f\x8b"


def type_name(recorded: str) -> str:
    return re.sub("/(msg/)?", "/msg/", recorded, count=1)


def deserialise(raw: RawMessage) -> Message:
    kind = _TF if type_name(raw.type) in TF_TYPES else type_name(raw.type)
    data = raw.data if raw.is_ros1 else recovery.unzipped(raw.data)
    if kind.endswith("/Extrinsics"):  # RealSense's own type, which ends in twelve numbers in ROS 1 and 2
        return realsense.extrinsics(list(struct.unpack("<12d", data[-96:])))
    if raw.is_ros1:
        return _typestore(True).deserialize_ros1(_without_unit(data) if kind == _IMAGE else data, kind)
    message: Message = _typestore(False).deserialize_cdr(data, kind)
    if kind == "std_msgs/msg/String":
        return realsense.from_text(raw.topic, message.data)
    return _unpacked(message) if kind == _COMPRESSED and message.format == "zstd" else message


@cache
def _typestore(is_ros1: bool) -> Typestore:
    # These message types have not changed within ROS 1, nor within ROS 2.
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", _TF))
    return store


def _without_unit(image: bytes) -> bytes:
    """The RealSense SDK, from 2.49, writes a float32 after each image that the bag's definition of Image lacks."""
    end = 0
    for skipped in (12, 8, 5):  # the fixed fields before frame_id, encoding and data
        end += skipped + 4 + struct.unpack_from("<I", image, end + skipped)[0]
    return image[:end] if len(image) == end + 4 else image


def _unpacked(compressed: Message) -> Message:
    """The Image in a message of zstd_image_transport, which in Jazzy uses gzip in spite of its name."""
    data = bytes(compressed.data)
    height, width, is_bigendian, step, length = _ZSTD_HEADER.unpack_from(data)
    encoding, packed = data[_ZSTD_HEADER.size :][:length].decode(), data[_ZSTD_HEADER.size + length :]
    if packed.startswith(_GZIP_MAGIC):
        pixels = zlib.decompressobj(wbits=31).decompress(packed, recovery.MAX_RECORD_BYTES)
    else:
        pixels = recovery.unzipped(packed)
    layout = {"height": height, "width": width, "is_bigendian": is_bigendian, "step": step}
    return SimpleNamespace(header=compressed.header, encoding=encoding, data=pixels, **layout)
