"""Colour and depth of different scenes are refused, and those of one scene never are."""

from dataclasses import replace

import numpy as np
import pytest

from whichone import Frame, InputError
from whichone.frames.outlines import check_same_scene

SAMPLE = Frame.sample()
NOISE = np.random.default_rng(0).integers(0, 256, SAMPLE.rgb.shape, np.uint8)


def test_the_colour_of_another_scene_is_refused_by_a_look_and_by_a_watch(grounder):
    for looker in (grounder, grounder.watch()):
        with pytest.raises(InputError, match="not show the same scene"):
            looker.look(replace(SAMPLE, rgb=SAMPLE.rgb[::-1]))


@pytest.mark.parametrize(
    "change",
    [
        {"rgb": SAMPLE.rgb // 10},
        {"rgb": np.full_like(SAMPLE.rgb, 255)},
        {"rgb": NOISE},
        {"depth_m": np.roll(SAMPLE.depth_m, (15, 30), axis=(0, 1))},
        {"depth_m": SAMPLE.depth_m * (NOISE[..., 0] < 60)},
        {"depth_m": SAMPLE.depth_m * 0},
    ],
    ids=["dark", "blank", "noise", "shifted", "sparse", "empty"],
)
def test_poor_images_are_not_taken_for_another_scene(change):
    assert check_same_scene(replace(SAMPLE, **change)) is None


@pytest.mark.slow
def test_no_real_frame_of_a_workplace_is_refused(shared):
    folders = [depth.parent for depth in (shared / "data" / "workplaces").glob("*/depth.png")]
    assert {check_same_scene(Frame.load(folder)) for folder in folders} == {None}
