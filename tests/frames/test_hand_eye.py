"""Hand-eye calibrations as `camera_to_base`, where there is no tf."""

from contextlib import suppress

import numpy as np
import pytest
from helpers.camera_files import OTHER_SYSTEMS, hand_eye_texts, rigid_of
from hypothesis import given, settings
from hypothesis import strategies as st

from whichone import InputError
from whichone.frames.calibration import read_extrinsics

POSE, OPTICAL = rigid_of((-2.1, 1.2, 0.4), (0.9, -0.0001, 0.7)), "camera_color_optical_frame"
TEXTS = hand_eye_texts(POSE, "panda_link0", OPTICAL)


@pytest.mark.parametrize("name", TEXTS)
def test_each_tools_result_however_it_was_saved(name):
    for system, save in OTHER_SYSTEMS.items():
        assert np.allclose(read_extrinsics(save(TEXTS[name])), POSE), system


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("parent", ["tool0", "robotiq_85_base_link", "link_6"])
def test_eye_in_hand_is_refused(name, parent):
    with pytest.raises(InputError, match=f"{parent}.*eye-in-hand.*--target-frame"):
        read_extrinsics(hand_eye_texts(POSE, parent, OPTICAL, on_base=False)[name].encode())


@pytest.mark.parametrize(
    "child", ["camera_link", "camera_color_frame", "camera_depth_optical_frame", "tracking_origin"]
)
def test_another_frame_of_the_camera_is_refused(child):
    for text in hand_eye_texts(POSE, "base_link", child).values():
        with pytest.raises(InputError, match=f"{child}.*not the colour camera's optical frame"):
            read_extrinsics(text.encode())


@pytest.mark.parametrize(
    "child", ["zed_left_camera_optical_frame", "rgb_camera_link", "right_camera_color_optical_frame"]
)
def test_other_drivers_names_for_the_optical_frame(child):
    assert np.allclose(read_extrinsics(hand_eye_texts(POSE, "world", child)["moveit.launch"].encode()), POSE)


def test_a_launch_file_with_two_publishers_is_refused():
    with pytest.raises(InputError, match="keep only the camera's"):
        read_extrinsics(TEXTS["moveit.launch"].encode() * 2)


@settings(max_examples=100, deadline=None)
@given(
    st.sampled_from(list(TEXTS.values())), st.integers(0, 500), st.integers(0, 30), st.text(':"-[]#\n 0.', max_size=4)
)
def test_any_edit_is_read_or_refused(text, position, removed, added):
    with suppress(InputError):
        assert read_extrinsics((text[:position] + added + text[position + removed :]).encode()).shape == (4, 4)
