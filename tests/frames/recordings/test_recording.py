import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from helpers.camera_files import small_frame, units_of
from helpers.ros_messages import COLOR, DEPTH, INFO, PERIOD_NS, START_NS, Messages, bag_writer, record

from whichone import InputError
from whichone.frames.recordings import Recording, is_recording

FRAME, MAKE = small_frame(), Messages()
NOISY = [
    replace(FRAME, rgb=np.random.default_rng(seed).integers(0, 256, FRAME.rgb.shape, np.uint8)) for seed in range(100)
]
KINDS = [
    ("ros1", None),
    ("ros1", "LZ4"),
    ("ros1", "BZ2"),
    ("sqlite3", None),
    ("sqlite3", "MESSAGE"),
    ("mcap", None),
    ("mcap", "STORAGE"),
]


def storage_file(path):
    return path if path.is_file() else next(file for file in path.iterdir() if file.suffix != ".yaml")


def assert_first_frames(captures, count):
    assert [capture.stamp_ns for capture in captures] == [START_NS + index * PERIOD_NS for index in range(count)]
    for capture, frame in zip(captures, NOISY, strict=False):
        assert np.array_equal(capture.frame.rgb, frame.rgb)
        assert np.allclose(capture.frame.depth_m, frame.depth_m)
        assert (capture.frame.camera, capture.frame_id) == (frame.camera, "optical")


@pytest.mark.parametrize(("kind", "compress"), KINDS)
def test_each_container_gives_back_its_frames(tmp_path, caplog, kind, compress):
    path = record(tmp_path, kind, NOISY[:5], compress=compress)
    for source in (path, storage_file(path)):
        assert is_recording(source)
        assert_first_frames(list(Recording(source)), 5)
    assert not caplog.text


@pytest.mark.parametrize(("kind", "compress"), KINDS)
def test_a_bag_that_breaks_off_gives_the_frames_before_and_says_so(tmp_path, caplog, kind, compress):
    path = record(tmp_path, kind, NOISY, compress=compress)
    data = storage_file(path).read_bytes()
    storage_file(path).write_bytes(data[: len(data) // 2])
    recording = Recording(path)
    captures = list(recording)
    assert 40 <= len(captures) <= 50
    assert_first_frames(captures, len(captures))
    assert recording.broke_off
    assert f"breaks off (truncated or damaged) after {len(captures)} frames" in caplog.text


@pytest.mark.parametrize("kind", ["ros1", "sqlite3", "mcap"])
def test_any_cut_or_damage_gives_frames_or_one_clear_line(tmp_path, kind):
    file = storage_file(record(tmp_path, kind, NOISY[:3]))
    data = file.read_bytes()
    for position in [0, 5, 14, 40, *range(100, len(data), len(data) // 12)]:
        for damaged in (data[:position], data[:position] + b"\xff" * 64 + data[position + 64 :]):
            file.write_bytes(damaged)
            try:
                assert 1 <= len(list(Recording(file))) <= 3
            except InputError as error:
                assert str(error).startswith(str(file))
                assert "\n" not in str(error)


@pytest.mark.parametrize("kind", ["sqlite3", "mcap"])
def test_a_folder_whose_metadata_was_never_written(tmp_path, kind):
    path = record(tmp_path, kind, NOISY[:4])
    (path / "metadata.yaml").unlink()
    assert_first_frames(list(Recording(path)), 4)


def test_a_bag_compressed_as_a_whole_file(tmp_path):
    assert_first_frames(list(Recording(record(tmp_path, "sqlite3", NOISY[:3], compress="FILE"))), 3)


def test_a_bag_under_another_formats_name(tmp_path):
    recording = Recording(record(tmp_path, "ros1", NOISY[:4]).rename(tmp_path / "drive.mcap"))
    assert_first_frames(list(recording), 4)
    assert not recording.broke_off


def bag_of(tmp_path, messages):
    with bag_writer(tmp_path / "bag", "mcap") as write:
        for topic, message in messages.items():
            write(topic, START_NS, message)
    return tmp_path / "bag"


def camera_topics(prefix=""):
    return {
        prefix + COLOR: MAKE.image(FRAME.rgb, "rgb8"),
        prefix + DEPTH: MAKE.image(units_of(FRAME), "16UC1"),
        prefix + INFO: MAKE.info(FRAME.camera),
    }


UNALIGNED = {
    "/camera/depth/image_rect_raw": MAKE.image(units_of(FRAME), "16UC1", frame_id="depth_optical"),
    "/camera/depth/camera_info": MAKE.info(replace(FRAME.camera, fx=40)),
    "/camera/infra1/image_rect_raw": MAKE.image(FRAME.rgb[..., 0], "mono8", frame_id="depth_optical"),
}


def test_the_aligned_topics_are_found_among_all_of_a_realsense(tmp_path):
    recording = Recording(bag_of(tmp_path, UNALIGNED | camera_topics()))
    assert (recording.topics.color, recording.topics.depth, recording.topics.info) == (COLOR, DEPTH, INFO)
    assert [capture.stamp_ns for capture in recording] == [START_NS]


def test_unaligned_depth_is_used_only_when_named(tmp_path):
    path = bag_of(
        tmp_path, {topic: message for topic, message in (UNALIGNED | camera_topics()).items() if topic != DEPTH}
    )
    with pytest.raises(InputError, match="not aligned"):
        Recording(path)
    assert len(list(Recording(path, depth_topic="/camera/depth/image_rect_raw"))) == 1


def test_two_cameras_are_listed_and_naming_the_colour_topic_settles_the_rest(tmp_path):
    path = bag_of(tmp_path, camera_topics("/head") | camera_topics("/wrist"))
    with pytest.raises(InputError, match=f"--color-topic: /head{COLOR}, /wrist{COLOR}"):
        Recording(path)
    with pytest.raises(InputError, match="the choices are"):
        Recording(path, color_topic="/typo")
    topics = Recording(path, color_topic="wrist" + COLOR).topics
    assert (topics.depth, topics.info) == ("/wrist" + DEPTH, "/wrist" + INFO)


def test_a_bag_without_camera_info_takes_a_calibration(tmp_path):
    path = bag_of(tmp_path, {topic: camera_topics()[topic] for topic in (COLOR, DEPTH)})
    with pytest.raises(InputError, match="--camera"):
        Recording(path)
    assert next(iter(Recording(path, camera="60,61,32,24"))).frame.camera.fy == 61


def test_a_bag_of_colour_alone(tmp_path):
    (capture,) = Recording(bag_of(tmp_path, {COLOR: camera_topics()[COLOR]}))
    assert capture.frame.depth_m is None


def test_a_wrong_unit_is_one_error_and_not_one_for_each_frame(tmp_path, caplog):
    with pytest.raises(InputError, match="--depth-units-per-metre"):
        list(Recording(record(tmp_path, "mcap", NOISY[:20]), depth_units_per_metre=1))
    assert not caplog.text


@pytest.mark.parametrize("kind", ["ros1", "sqlite3", "mcap"])
def test_a_long_recording_streams_in_flat_memory(tmp_path, kind):
    recording = Recording(record(tmp_path, kind, [small_frame(160, 120)] * 160))
    tracemalloc.start()
    try:
        count = sum(1 for _ in recording)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == 160
    assert peak_bytes < storage_file(recording.path).stat().st_size / 3


def test_a_folder_without_a_bag_is_not_called_a_broken_one(tmp_path):
    with pytest.raises(InputError, match="holds no"):
        Recording(tmp_path)


def realsense_viewer_bag(tmp_path, depth_camera):
    """Its streams share a frame id, aligned or not."""
    colour, depth = "/device_0/sensor_1/Color_0", "/device_0/sensor_0/Depth_0"
    messages = {
        f"{colour}/image/data": MAKE.image(FRAME.rgb, "rgb8"),
        f"{colour}/info/camera_info": MAKE.info(FRAME.camera),
        f"{depth}/image/data": MAKE.image(units_of(FRAME), "16UC1"),
        f"{depth}/info/camera_info": MAKE.info(depth_camera),
    }
    return bag_of(tmp_path, messages)


def test_depth_of_the_same_size_from_another_camera_is_refused_unless_named(tmp_path, caplog):
    path = realsense_viewer_bag(tmp_path, replace(FRAME.camera, fx=38, fy=38))
    for options in ({}, {"camera": FRAME.camera}):
        with pytest.raises(InputError, match=r"two cameras.*align_depth"):
            Recording(path, **options)
    assert len(list(Recording(path, depth_topic="/device_0/sensor_0/Depth_0/image/data"))) == 1
    assert "two cameras" in caplog.text


def test_depth_whose_camera_info_is_the_colours_is_aligned(tmp_path, caplog):
    assert len(list(Recording(realsense_viewer_bag(tmp_path, FRAME.camera)))) == 1
    assert not caplog.text
