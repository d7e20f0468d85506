import time

import numpy as np
import pytest
from helpers.camera_files import small_frame, units_of
from helpers.ros_messages import START_NS, Messages

from whichone import InputError
from whichone.base.poses import rigid
from whichone.frames.calibration import Calibration
from whichone.frames.recordings import Decoder, LiveCamera

FRAME, MAKE = small_frame(), Messages()


def camera_fed(*stamps_ns, **options):
    camera = LiveCamera(Decoder(calibration=Calibration(FRAME.camera)), lambda: START_NS, max_age_s=30, **options)
    for stamp_ns in stamps_ns:
        camera.add_colour(MAKE.image(FRAME.rgb, "rgb8", stamp_ns))
        camera.add_depth(MAKE.image(units_of(FRAME), "16UC1", stamp_ns))
    return camera


@pytest.mark.parametrize("stamps_ns", [(START_NS - 10**8, START_NS), (0, 0), (10**9, 2 * 10**9), (START_NS, 10**9)])
def test_the_newest_frame_by_our_clock_by_none_by_another_and_after_a_rewind(stamps_ns):
    assert camera_fed(*stamps_ns).newest().stamp_ns == stamps_ns[-1]


def test_a_frame_that_was_long_on_its_way_is_stale():
    with pytest.raises(InputError, match=r"stale: 45\.0 s old"):
        camera_fed(START_NS - 45 * 10**9).newest()


def test_the_last_frame_of_a_camera_that_stopped_goes_stale(monkeypatch):
    camera, later_ns = camera_fed(0), time.monotonic_ns() + 31 * 10**9
    monkeypatch.setattr(time, "monotonic_ns", lambda: later_ns)
    with pytest.raises(InputError, match="stale"):
        camera.newest()


def test_an_old_pair_is_not_used_when_only_depth_has_stopped():
    camera = camera_fed(START_NS - 45 * 10**9)
    camera.add_colour(MAKE.image(FRAME.rgb, "rgb8", START_NS))
    with pytest.raises(InputError, match="do not pair"):
        camera.newest()


def test_a_frame_waits_for_its_transform_and_an_earlier_one_serves_meanwhile():
    known = {START_NS - 10**8: rigid(np.eye(3), (1, 2, 3))}

    def camera_to_base(frame_id, stamp_ns):
        if stamp_ns not in known:
            raise InputError(f"none at {stamp_ns}")
        return known[stamp_ns]

    camera = camera_fed(START_NS - 2 * 10**8, START_NS - 10**8, START_NS, camera_to_base=camera_to_base)
    capture = camera.newest()
    assert np.array_equal(capture.frame.camera_to_base, known.pop(capture.stamp_ns))
    with pytest.raises(InputError, match=f"none at {START_NS}"):
        camera.newest()


def test_a_frame_takes_only_the_robot_mask_of_its_own_time():
    camera, mask = camera_fed(START_NS, use_robot_mask=True), np.eye(*FRAME.shape, dtype=np.uint8)
    with pytest.raises(InputError, match="no robot mask"):
        camera.newest()
    camera.add_robot_mask(MAKE.image(1 - mask, "mono8", START_NS + 2 * 10**8))
    with pytest.raises(InputError, match=r"0\.200 s from the image"):
        camera.newest()
    camera.add_robot_mask(MAKE.image(mask, "mono8", START_NS))
    assert np.array_equal(camera.newest().robot_mask, mask > 0)


def test_of_two_masks_for_one_image_the_newer_counts():
    camera, mask = camera_fed(START_NS, use_robot_mask=True), np.eye(*FRAME.shape, dtype=np.uint8)
    for one in (1 - mask, mask):
        camera.add_robot_mask(MAKE.image(one, "mono8", START_NS))
    assert np.array_equal(camera.newest().robot_mask, mask > 0)


def test_a_mask_without_a_stamp_goes_by_its_arrival():
    camera = camera_fed(START_NS, use_robot_mask=True, max_gap_s=600)
    camera.add_robot_mask(MAKE.image(np.ones(FRAME.shape, np.uint8), "mono8", 0))
    assert camera.newest().robot_mask.all()
