from dataclasses import replace

import numpy as np
import pytest
from helpers.sample_truth import BOXES

from whichone import Frame
from whichone.lab.evaluation.clips import still_frames
from whichone.perception.tracking.change_detection import Thumbnail

FRAME = Frame.sample()


def is_still(frame, earlier=FRAME):
    return not Thumbnail.of(frame).changes_since(Thumbnail.of(earlier)).any()


def test_sensor_noise_is_no_change():
    first, *rest = still_frames(FRAME, 10)
    assert all(is_still(frame, first) for frame in rest)


def test_heavy_white_noise_dropouts_and_flicker_are_no_change():
    rng = np.random.default_rng(0)
    rgb = (FRAME.rgb * 0.93 + rng.normal(0, 8, FRAME.rgb.shape)).clip(0, 255).astype(np.uint8)
    depth_m = (
        (FRAME.depth_m + rng.normal(0, 0.004, FRAME.shape)) * (rng.random(FRAME.shape) > 0.03) * (FRAME.depth_m > 0)
    )
    assert is_still(replace(FRAME, rgb=rgb, depth_m=depth_m))


def test_a_nudge_of_two_pixels_is_a_change():
    x0, y0, x1, y1 = BOXES["mug_red"]
    rgb = FRAME.rgb.copy()
    rgb[y0:y1, x0:x1] = FRAME.rgb[y0:y1, x0 + 2 : x1 + 2]
    assert not is_still(replace(FRAME, rgb=rgb))


def test_a_thin_pen_is_a_change():
    rgb = FRAME.rgb.copy()
    rgb[440:443, 400:470] = (20, 20, 60)
    assert not is_still(replace(FRAME, rgb=rgb))


def test_a_cube_of_the_tables_colour_is_a_change():
    depth_m = FRAME.depth_m.copy()
    depth_m[430:455, 400:425] -= 0.03
    assert not is_still(replace(FRAME, depth_m=depth_m))


@pytest.mark.parametrize(
    "change", [{"depth_m": None}, {"depth_m": FRAME.depth_m * 0}, {"camera": replace(FRAME.camera, fx=600)}]
)
def test_a_change_of_sensor_is_a_change(change):
    assert not is_still(replace(FRAME, **change))
    assert not is_still(FRAME, replace(FRAME, **change))
