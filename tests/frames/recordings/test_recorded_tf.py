"""`camera_to_base` from a bag's tf, for a camera on a moving wrist."""

import numpy as np
import pytest
from helpers.camera_files import hand_eye_texts, rigid_of, small_frame, units_of
from helpers.ros_messages import COLOR, DEPTH, INFO, START_NS, Messages, bag_writer, record

from whichone import InputError
from whichone.apps.cli.frame_options import FrameOptions
from whichone.frames.recordings import Recording

FRAME = small_frame()
MOUNT, LENS = rigid_of((0, 0.3, 0), (0.05, 0, 0.02)), rigid_of((-1.2, 1.2, -1.2), (0, 0.015, 0))
IMAGES_S = np.arange(0.013, 14, 0.7)  # longer than tf's memory


def wrist(time_s):
    return rigid_of((0, 0, 0.2 * time_s), (0.1 * time_s, 0, 0.5))


def moving_bag(path, kind="mcap", *, tf_s=(0, 14), mounted=True):
    """tf comes at 10 Hz and half a second late, and the static part later than the first images."""
    make, messages = Messages(1 if kind == "ros1" else 2), []
    for time_s in IMAGES_S:
        stamp_ns = START_NS + int(time_s * 1e9)
        messages.append((COLOR, stamp_ns, make.image(FRAME.rgb, "rgb8", stamp_ns)))
        messages.append((DEPTH, stamp_ns, make.image(units_of(FRAME), "16UC1", stamp_ns)))
        messages.append((INFO, stamp_ns, make.info(FRAME.camera)))
    for time_s in np.arange(*tf_s, 0.1):
        stamp_ns = START_NS + int(time_s * 1e9)
        messages.append(("/tf", stamp_ns + 5 * 10**8, make.tf("base_link", "tool0", wrist(time_s), stamp_ns)))
    for link in [("camera_link", "optical", LENS), ("tool0", "camera_link", MOUNT)][: 1 + mounted]:
        messages.append(("/tf_static", START_NS + 3 * 10**9, make.tf(*link)))
    path /= "wrist.bag" if kind == "ros1" else "wrist"
    with bag_writer(path, kind) as write:
        for message in sorted(messages, key=lambda message: message[1]):
            write(*message)
    return path


def assert_follows_the_wrist(recording, times_s=IMAGES_S):
    poses = [capture.frame.camera_to_base for capture in recording]
    assert np.allclose(poses, [wrist(time_s) @ MOUNT @ LENS for time_s in times_s], atol=1e-4)


@pytest.mark.parametrize("kind", ["ros1", "sqlite3", "mcap"])
def test_the_pose_is_that_at_each_images_stamp(tmp_path, kind):
    assert_follows_the_wrist(FrameOptions(target_frame="base_link").open(moving_bag(tmp_path, kind)))


def test_a_bag_without_its_index(tmp_path):
    path = moving_bag(tmp_path, "sqlite3")
    (path / "metadata.yaml").unlink()
    assert_follows_the_wrist(Recording(path, target_frame="base_link"))


def test_images_outside_tfs_time_give_no_frame(tmp_path, caplog):
    recording = Recording(moving_bag(tmp_path, tf_s=(0, 3)), target_frame="base_link")
    assert_follows_the_wrist(recording, IMAGES_S[:5])
    assert "15 frames were skipped" in caplog.text
    assert "stale" in caplog.text


def test_a_missing_transform_is_an_error(tmp_path):
    with pytest.raises(InputError, match="nothing has come on /tf"):
        list(Recording(record(tmp_path, "mcap", [FRAME]), target_frame="base_link"))
    path = moving_bag(tmp_path, mounted=False)
    with pytest.raises(InputError, match="separate trees"):
        list(Recording(path, target_frame="base_link"))
    with pytest.raises(InputError, match="no frame bsae_link"):
        list(Recording(path, target_frame="bsae_link"))
    with pytest.raises(InputError, match="leave one out"):
        Recording(path, target_frame="base_link", camera_to_base=np.eye(4))


def test_tf_completes_an_eye_in_hand_calibration(tmp_path):
    path = moving_bag(tmp_path, mounted=False)
    result = hand_eye_texts(MOUNT, "tool0", "camera_link", on_base=False)["easy_handeye2.calib"].encode()
    assert_follows_the_wrist(Recording(path, target_frame="base_link", camera_to_base=result))
    with pytest.raises(InputError, match="--target-frame"):
        Recording(path, camera_to_base=result)


def test_tf_completes_a_calibration_of_camera_link_and_exposes_one_of_another_camera(tmp_path):
    path = moving_bag(tmp_path, mounted=False)

    def first_pose(child):
        result = hand_eye_texts(MOUNT, "base_link", child)["moveit.launch.py"].encode()
        return next(iter(Recording(path, camera_to_base=result))).frame.camera_to_base

    assert np.allclose(first_pose("camera_link"), MOUNT @ LENS)
    assert np.allclose(first_pose("optical"), MOUNT)
    with pytest.raises(InputError, match="no frame head_color_optical_frame"):
        first_pose("head_color_optical_frame")
