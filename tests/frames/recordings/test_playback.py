"""A recording in place of a camera, by our reader and by the RealSense SDK."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers import realsense_recorder
from helpers.camera_files import small_frame
from helpers.ros_messages import record

from whichone import InputError
from whichone.frames.recordings import Recording
from whichone.frames.recordings.playback import Playback
from whichone.frames.recordings.realsense_camera import RealSense


def test_a_recording_keeps_its_pace_waits_for_its_reader_and_begins_again(tmp_path):
    frames = [replace(small_frame(), rgb=np.full((48, 64, 3), 10 + number, np.uint8)) for number in range(30)]
    clock = iter((50, 50.09, 50.09, 50.29, 900, 900.4)).__next__
    playback = Playback(Recording(record(tmp_path, "ros1", frames)), clock)
    assert [playback.newest().rgb.max() - 10 for _ in range(6)] == [0, 3, 3, 9, 24, 0]


@pytest.mark.slow
def test_a_realsense_gives_aligned_depth_in_metres_and_its_colour_cameras_intrinsics(tmp_path):
    pytest.importorskip("pyrealsense2")
    path = tmp_path / "device.db3"
    subprocess.run([sys.executable, realsense_recorder.__file__, path], check=True, timeout=120)
    camera = RealSense(str(path), camera_to_base="0,0,1,0,0,0,1")
    frames = camera.newest(), next(iter(Recording(path))).frame
    camera.close()
    assert frames[0].camera_to_base[2, 3] == 1
    for frame in frames:
        assert (frame.camera.fx, frame.rgb[240, 320].argmax()) == (600, 0)
        # The step lies straight ahead of the depth camera, so 15 mm to the right of the colour camera.
        assert frame.depth_m[240, [333, 343]] == pytest.approx((0.5, 0.6), abs=0.002)
    with pytest.raises(InputError, match="found no RealSense 000"):
        RealSense("000")
