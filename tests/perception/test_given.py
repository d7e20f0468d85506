import numpy as np
import pytest
from helpers.perception_scenes import iou
from hypothesis import given, settings
from hypothesis import strategies as st

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.lab.sim import Catalogue, Clutter, random_stage
from whichone.perception.given import MAX_OBJECTS


@pytest.fixture(scope="module")
def heap():
    return random_stage(Catalogue.procedural(), 3, count=(10, 10), clutter=Clutter.STACKED).render()


@pytest.mark.slow
@pytest.mark.parametrize(("depth", "least"), [(True, 0.8), (False, 0.7)])
def test_masks_in_overlapping_boxes_are_the_objects_own(look, heap, depth, least):
    view = look(heap.frame if depth else Frame(rgb=heap.frame.rgb), boxes=heap.boxes)

    assert [thing.box for thing in view.objects] == heap.boxes
    overlaps = [iou(thing.mask, mask) for thing, mask in zip(view.objects, heap.masks, strict=True)]
    # Weighted by area, as overlap F is: the cables of this heap are only a few pixels wide.
    assert np.average(overlaps, weights=[seen.pixels for seen in heap.objects]) > least
    assert all((thing.position_m is not None) == depth for thing in view.objects)


@pytest.mark.slow
def test_loose_box_gives_the_object_and_not_the_table(look, heap):
    seen = max(heap.objects, key=lambda thing: thing.pixels)
    (thing,) = look(heap.frame, boxes=[np.add(seen.box, (-12, -12, 12, 12))]).objects
    assert iou(thing.mask, heap.instances == seen.id) > 0.8


@pytest.mark.slow
def test_two_boxes_round_one_object_both_keep_it(look, heap):
    box = max(heap.objects, key=lambda thing: thing.pixels).box
    first, second = look(heap.frame, boxes=[box, np.add(box, (1, 1, 2, 2))]).objects
    assert iou(first.mask, second.mask) > 0.85


@pytest.mark.slow
@pytest.mark.parametrize("convert", [list, np.array, lambda masks: np.uint8(masks) * 255, np.float32, iter])
def test_given_masks_are_kept_in_their_order_whatever_their_type(look, heap, convert):
    objects = look(heap.frame, masks=convert(heap.masks)).objects
    assert [thing.box for thing in objects] == heap.boxes
    np.testing.assert_array_equal([thing.mask for thing in objects], heap.masks)


@pytest.mark.parametrize("option", ["boxes", "masks"])
@pytest.mark.parametrize("nothing", [[], np.empty((0, 4))])
def test_empty_list_means_no_objects(look, sample, option, nothing):
    assert look(sample, **{option: nothing}).objects == ()


def test_boxes_are_rounded_outward_and_cut_to_the_frame(look, sample):
    objects = look(sample, boxes=np.array([[10.6, 20.2, 50.1, 60.9], [-30, 400, 100, 900]], np.float32)).objects
    assert [thing.box for thing in objects] == [(10, 20, 51, 61), (0, 400, 100, 480)]


@settings(max_examples=25)
@given(x=st.integers(-5, 639), y=st.integers(-5, 479), width=st.integers(6, 700), height=st.integers(6, 700))
def test_any_box_gets_a_mask_and_a_finite_pose(look, sample, x, y, width, height):
    (thing,) = look(sample, boxes=[(x, y, x + width, y + height)]).objects
    assert thing.mask_in_box.any()
    assert np.isfinite([*thing.position_m, *thing.orientation_xyzw]).all()
    assert min(thing.size_m) > 0


@pytest.mark.parametrize(
    ("boxes", "message"),
    [
        ((10, 10, 50, 50), "list of boxes"),
        ([(10, 10, 50, 50, 0.9)], "without score"),
        ([(100, 100, 40, 30)], "width, height"),
        ([(0.1, 0.2, 0.5, 0.6)], "fractions"),
        ([(700, 10, 800, 50)], "outside the 640x480 frame"),
        ([(0, 0, 9, 9), (0, 0, float("nan"), 9)], r"boxes\[1\].*finite"),
        ([{"x": 1}], "not a list of numbers"),
        (5, "not a list"),
        ([(0, 0, 9, 9)] * (MAX_OBJECTS + 1), f"more than {MAX_OBJECTS}"),
    ],
)
def test_bad_boxes_are_refused_with_the_cause(look, sample, boxes, message):
    with pytest.raises(InputError, match=message):
        look(sample, boxes=boxes)


@pytest.mark.parametrize(
    ("masks", "message"),
    [
        ([np.ones((240, 320), bool)], r"\(240, 320\) and the frame \(480, 640\)"),
        ([np.zeros((480, 640), bool)], "no pixel"),
        (np.ones((480, 640), int), "one image"),
        ([{"counts": "abc"}], "not an array of numbers"),
    ],
)
def test_bad_masks_are_refused_with_the_cause(look, sample, masks, message):
    with pytest.raises(InputError, match=message):
        look(sample, masks=masks)


@pytest.mark.slow
def test_boxes_and_masks_together_are_refused(look, heap):
    with pytest.raises(InputError, match="only the masks"):
        look(heap.frame, boxes=heap.boxes, masks=heap.masks)
