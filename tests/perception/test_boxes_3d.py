from dataclasses import replace

import cv2
import numpy as np
import pytest
from helpers.solid_scenes import Block, look, render
from hypothesis import given
from hypothesis import strategies as st

from whichone.perception import SceneObject
from whichone.perception.boxes_3d import with_3d_boxes

CRATE, CUBE = Block((0.3, 0.3, 0.1)), Block((0.05, 0.05, 0.05), at=(0, 0, 0.1))


def test_a_mask_that_spills_onto_the_object_beneath_keeps_its_size():
    depth, (crate, cube), to_base = render([CRATE, CUBE], pitch_deg=30)
    spilt = cv2.dilate(cube.view(np.uint8), np.ones((15, 15))) > 0
    _, thing = look(depth, [crate & ~spilt, spilt], to_base).objects
    assert max(thing.size_m) == pytest.approx(0.05, abs=0.005)


def test_an_outline_round_both_does_not_make_the_lower_object_taller():
    depth, (crate, cube), to_base = render([CRATE, CUBE])
    view = look(depth, [crate | cube, cube], to_base)
    things = [replace(view.objects[0], objectness=0.8), view.objects[1]]
    lower, upper = with_3d_boxes(things, view.frame, view.support, view.geometry.factors)
    assert lower.size_m[2] == pytest.approx(0.1, abs=0.005)
    assert upper.rests_on is lower


@given(*[st.integers(0, 19)] * 2, *[st.integers(1, 20)] * 2)
def test_the_mask_over_any_box_is_that_part_of_the_whole_mask(x, y, width, height):
    own = np.random.default_rng(0).random((6, 9)) > 0.5
    whole = np.pad(own, ((12, 22), (8, 23)))
    thing = SceneObject(0, (8, 12, 17, 18), own, whole.shape)
    np.testing.assert_array_equal(thing.mask_over((x, y, x + width, y + height)), whole[y : y + height, x : x + width])
