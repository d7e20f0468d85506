"""Bags as the RealSense SDK and `ros2 bag record -a` write them, and depth that has to be registered."""

import gzip
import struct
from dataclasses import replace

import numpy as np
import pytest
from helpers.camera_files import (
    DEPTH_TO_COLOUR,
    assert_same_scene,
    depth_seen_by,
    points_of,
    rigid_of,
    small_frame,
    units_of,
)
from helpers.ros_messages import COLOR, DEPTH, EXTRINSICS, INFO, START_NS, Messages, bag_writer

from whichone import Camera, InputError
from whichone.frames import Distortion
from whichone.frames.recordings import Recording
from whichone.frames.recordings.recovery import zstd

COLOUR, RAW = Camera(300, 301, 161, 118, 320, 240), Camera(200, 200, 158, 121, 320, 240)
RGB, DEPTH_M = np.full((240, 320, 3), 99, np.uint8), depth_seen_by(RAW, DEPTH_TO_COLOUR)
LENS = (-0.055, 0.066, 0.0007, -0.0004, -0.02)
SDK_COLOUR, SDK_DEPTH = "/device_0/sensor_1/Color_0", "/device_0/sensor_0/Depth_0"
RAW_TOPIC, MAKE = "/camera/depth/image_rect_raw", Messages()
# Neither stream is the reference, so that a transform read the wrong way round shows.
TO_DEPTH = rigid_of((0.1, 0, 0.2), (0.05, 0.01, 0))
SDK_STREAMS = (
    (SDK_COLOUR, COLOUR, LENS, DEPTH_TO_COLOUR @ TO_DEPTH, RGB, "rgb8"),
    (SDK_DEPTH, RAW, (0,) * 5, TO_DEPTH, np.rint(DEPTH_M * 10_000).astype(np.uint16), "mono16"),
)


def only_frame(path, **options):
    recording = Recording(path, **options)
    (capture,) = recording
    assert not recording.broke_off
    return capture.frame


@pytest.mark.parametrize("trailer", [b"", struct.pack("<f", 0.0001)], ids=["before 2.49", "from 2.49"])
def test_a_bag_of_the_realsense_sdk(tmp_path, trailer):
    make = Messages(1)
    with bag_writer(tmp_path / "d405.bag", "ros1", compress="LZ4") as write:
        write("/device_0/sensor_0/option/Depth_Units/value", 1, make.types["std_msgs/msg/Float32"](0.0001))
        for stream, camera, lens, pose, pixels, encoding in SDK_STREAMS:
            info = replace(make.info(camera), distortion_model="Inverse Brown Conrady", D=np.array(lens, float))
            write(f"{stream}/info/camera_info", 1, info)
            write(f"{stream}/tf/0", 1, make.transform(pose))
            write(f"{stream}/image/data", 2, make.image(pixels, encoding, START_NS, frame_id="1"), trailer)
    frame = only_frame(tmp_path / "d405.bag")
    assert frame.camera == replace(COLOUR, distortion=Distortion(LENS))
    assert_same_scene(frame)


def test_a_database_of_the_realsense_sdk(tmp_path):
    text = MAKE.types["std_msgs/msg/String"]

    def listed(values):
        return ",".join(f"{value:f}" for value in values)

    with bag_writer(tmp_path / "d405", "sqlite3") as write:
        write("/device_0/sensor_0/option/Depth_Units/value", 0, text("0.000100"))
        for stream, camera, lens, pose, pixels, encoding in SDK_STREAMS:
            intrinsics = f"width=320;height=240;fx={camera.fx};ppx={camera.cx};fy={camera.fy};ppy={camera.cy}"
            write(f"{stream}/camera_info", 0, text(f"{intrinsics};model=Inverse Brown Conrady;coeffs={listed(lens)}"))
            extrinsics = f"rotation={listed(pose[:3, :3].T.ravel())};translation={listed(pose[:3, 3])}"
            write(f"{stream}/tf/ref_0", 0, text(extrinsics))
            write(f"{stream}/image/data", 2, MAKE.image(pixels, encoding, 2, frame_id=stream[-7:-2]))
    frame = only_frame(tmp_path / "d405" / "d405.db3")
    assert frame.camera == replace(COLOUR, distortion=Distortion(LENS))
    assert_same_scene(frame)


def drivers_bag(path, *more, depth_camera=RAW):
    depth_mm = np.rint(depth_seen_by(depth_camera, DEPTH_TO_COLOUR) * 1000).astype(np.uint16)
    with bag_writer(path / "bag", "mcap") as write:
        write(COLOR, START_NS, MAKE.image(RGB, "rgb8", START_NS))
        write(RAW_TOPIC, START_NS, MAKE.image(depth_mm, "16UC1", START_NS, frame_id="depth_optical"))
        for topic, message in (
            (INFO, MAKE.info(COLOUR)),
            ("/camera/depth/camera_info", MAKE.info(depth_camera)),
            *more,
        ):
            write(topic, START_NS + 1, message)
    return path / "bag"


LINK = MAKE.tf("optical", "depth_optical", DEPTH_TO_COLOUR, START_NS)
COLUMNS = MAKE.types[EXTRINSICS](DEPTH_TO_COLOUR[:3, :3].T.ravel(), DEPTH_TO_COLOUR[:3, 3].copy())


@pytest.mark.parametrize(
    "link",
    [("/tf_static", LINK), ("/tf", LINK), ("/camera/extrinsics/depth_to_color", COLUMNS)],
    ids=lambda link: link[0],
)
def test_raw_depth_is_registered(tmp_path, link):
    path = drivers_bag(tmp_path, link)
    assert_same_scene(only_frame(path))
    assert np.allclose(only_frame(path, register_depth=False).depth_m, DEPTH_M, atol=0.001)


def test_depth_with_the_colours_intrinsics_is_registered_only_when_asked(tmp_path):
    path = drivers_bag(tmp_path, ("/tf_static", LINK), depth_camera=COLOUR)
    with pytest.raises(InputError, match="--register-depth"):
        Recording(path)
    assert_same_scene(only_frame(path, register_depth=True))


def test_without_a_transform_raw_depth_is_refused(tmp_path):
    path = drivers_bag(tmp_path, ("/tf_static", MAKE.tf("base_link", "optical", np.eye(4))))
    with pytest.raises(InputError, match=r"not aligned.*/tf_static"):
        Recording(path)
    with pytest.raises(InputError, match="cannot be registered"):
        only_frame(path, register_depth=True)


@pytest.mark.parametrize("compress", [gzip.compress, zstd.compress], ids=["Jazzy", "later"])
@pytest.mark.parametrize("with_raw", [True, False])
def test_every_transport_of_each_image(tmp_path, compress, with_raw):
    frame = small_frame()
    with bag_writer(tmp_path / "all", "mcap") as write:
        write(INFO, START_NS, MAKE.info(frame.camera))
        for topic, image in ((COLOR, MAKE.image(frame.rgb, "rgb8")), (DEPTH, MAKE.image(units_of(frame), "16UC1"))):
            head = struct.pack("<IIBII", image.height, image.width, 0, image.step, len(image.encoding))
            data = head + image.encoding.encode() + compress(image.data.tobytes())
            write(f"{topic}/zstd", START_NS, MAKE.compressed(data, "zstd"))
            write(f"{topic}/compressed", START_NS, MAKE.compressed(b"lossy", f"{image.encoding}; jpeg compressed"))
            write(f"{topic}/compressedDepth", START_NS, MAKE.compressed(b"", ""))
            if with_raw:
                write(topic, START_NS, image)
    assert Recording(tmp_path / "all").topics.color == (COLOR if with_raw else f"{COLOR}/zstd")
    read = only_frame(tmp_path / "all")
    assert np.array_equal(read.rgb, frame.rgb)
    assert np.allclose(points_of(read), points_of(frame))
