"""Camera messages and bags, made with rosbags."""

from contextlib import contextmanager

import numpy as np
from helpers.camera_files import matrix_of, units_of
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

STORES = {1: get_typestore(Stores.ROS1_NOETIC), 2: get_typestore(Stores.LATEST)}
EXTRINSICS = "realsense2_camera_msgs/msg/Extrinsics"
STORES[1].register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage"))
STORES[2].register(get_types_from_msg("float64[9] rotation\nfloat64[3] translation", EXTRINSICS))
COLOR, DEPTH, INFO = "/camera/color/image_raw", "/camera/aligned_depth_to_color/image_raw", "/camera/color/camera_info"
START_NS, PERIOD_NS = 1_700_000_000 * 10**9, 33_333_333


class Messages:
    def __init__(self, ros=2):
        self.ros, self.types = ros, STORES[ros].types

    def header(self, stamp_ns, frame_id="optical"):
        stamp = self.types["builtin_interfaces/msg/Time"](*divmod(stamp_ns, 10**9))
        return self.types["std_msgs/msg/Header"](*[0] * (self.ros == 1), stamp, frame_id)

    def image(self, pixels, encoding, stamp_ns=0, *, padding=0, frame_id="optical"):
        height, width = pixels.shape[:2]
        rows = np.pad(np.ascontiguousarray(pixels).view(np.uint8).reshape(height, -1), ((0, 0), (0, padding)))
        layout = (height, width, encoding, int(pixels.dtype.byteorder == ">"), rows.shape[1])
        return self.types["sensor_msgs/msg/Image"](self.header(stamp_ns, frame_id), *layout, rows.ravel())

    def compressed(self, data, form, stamp_ns=0):
        return self.types["sensor_msgs/msg/CompressedImage"](self.header(stamp_ns), form, np.frombuffer(data, np.uint8))

    def info(self, camera, stamp_ns=0):
        matrices = np.zeros(5), np.array(matrix_of(camera)), np.eye(3).ravel(), np.zeros(12)
        roi = self.types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
        size = camera.height, camera.width
        return self.types["sensor_msgs/msg/CameraInfo"](self.header(stamp_ns), *size, "plumb_bob", *matrices, 0, 0, roi)

    def transform(self, matrix):
        shift = self.types["geometry_msgs/msg/Vector3"](*matrix[:3, 3])
        turn = self.types["geometry_msgs/msg/Quaternion"](*Rotation.from_matrix(matrix[:3, :3]).as_quat())
        return self.types["geometry_msgs/msg/Transform"](shift, turn)

    def tf(self, parent, child, matrix, stamp_ns=0):
        link = self.types["geometry_msgs/msg/TransformStamped"](
            self.header(stamp_ns, parent), child, self.transform(matrix)
        )
        return self.types["tf2_msgs/msg/TFMessage"]([link])


@contextmanager
def bag_writer(path, kind, *, compress=None):
    """Yields `write(topic, arrival_ns, message)`. `kind` is "ros1", "sqlite3" or "mcap"."""
    store = STORES[1 if kind == "ros1" else 2]
    if kind == "ros1":
        writer = rosbag1.Writer(path)
        writer.chunk_threshold = 50_000
        if compress:
            writer.set_compression(writer.CompressionFormat[compress])
    else:
        writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[kind.upper()])
        if compress:
            writer.set_compression(rosbag2.CompressionMode[compress], rosbag2.CompressionFormat.ZSTD)
    connections = {}

    def write(topic, arrival_ns, message, trailer=b""):
        if topic not in connections:
            connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=store)
        serialise = store.serialize_ros1 if kind == "ros1" else store.serialize_cdr
        writer.write(connections[topic], arrival_ns, bytes(serialise(message, message.__msgtype__)) + trailer)

    with writer:
        yield write


def record(folder, kind, frames, *, compress=None):
    """A RealSense-like recording at 30 Hz; returns its path."""
    path = folder / ("drive.bag" if kind == "ros1" else "drive")
    make = Messages(1 if kind == "ros1" else 2)
    with bag_writer(path, kind, compress=compress) as write:
        for index, frame in enumerate(frames):
            stamp_ns = START_NS + index * PERIOD_NS
            write(COLOR, stamp_ns, make.image(frame.rgb, "rgb8", stamp_ns))
            write(DEPTH, stamp_ns + 1, make.image(units_of(frame), "16UC1", stamp_ns))
            write(INFO, stamp_ns + 2, make.info(frame.camera, stamp_ns))
    return path
