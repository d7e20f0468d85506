from dataclasses import replace

import cv2
import numpy as np
import pytest
from helpers.sample_truth import BOXES, POSITIONS_M

from whichone.base.boxes import box_ious
from whichone.frames import Frame
from whichone.models.owlvit import CHECKPOINT, OwlViT
from whichone.perception.proposals import whole_objects


def overlaps(view, scale=1.0):
    return box_ious(scale * np.array(list(BOXES.values())), np.array([thing.box for thing in view.objects], float))


@pytest.mark.parametrize("scale", [1, 6.25], ids=["640x480", "12 megapixels"])
def test_photo_gives_every_object_a_mask_and_no_3d_fields(look, sample, scale):
    view = look(Frame(rgb=cv2.resize(sample.rgb, None, fx=scale, fy=scale)))

    assert view.support is None
    assert overlaps(view, scale).max(axis=1).min() > 0.7
    assert sum(thing.objectness > 0.5 for thing in view.objects) <= len(BOXES) + 1
    ball = view.objects[overlaps(view, scale)[list(BOXES).index("tennis_ball")].argmax()]
    x0, y0, x1, y1 = scale * np.array(BOXES["tennis_ball"])
    assert ball.mask_in_box.sum() == pytest.approx(np.pi / 4 * (x1 - x0) * (y1 - y0), rel=0.15)
    assert max(thing.mask_in_box.size for thing in view.objects) < 0.2 * view.frame.rgb[..., 0].size
    assert (ball.position_m, ball.size_m, ball.orientation_xyzw, ball.points_m) == (None, None, None, None)


@pytest.mark.parametrize("grey", [255, 0])
def test_blank_frame_has_no_objects(look, grey):
    assert look(Frame(rgb=np.full((480, 640, 3), grey, np.uint8))).objects == ()


def test_depth_that_shows_no_surface_still_places_the_objects(look, sample):
    depth_m, (x0, y0, x1, y1) = np.zeros_like(sample.depth_m), BOXES["tennis_ball"]
    window = np.s_[y0 + 9 : y1 - 9, x0 + 9 : x1 - 9]
    depth_m[window] = sample.depth_m[window]

    view = look(replace(sample, depth_m=depth_m))

    assert not view.support.seen
    ball = view.objects[overlaps(view)[list(BOXES).index("tennis_ball")].argmax()]
    np.testing.assert_allclose(ball.position_m, POSITIONS_M["tennis_ball"], atol=0.04)
    assert [thing for thing in view.objects if thing.position_reliable] == [ball]


def test_repeats_parts_and_groups_are_dropped_and_a_thing_in_a_bowl_is_not():
    boxes = {
        "bowl": ((0, 0, 100, 80), 0.4),
        "bowl again": ((2, 3, 100, 84), 0.3),
        "apple in it": ((30, 10, 70, 50), 0.35),
        "box": ((110, 0, 200, 100), 0.3),
        "its label": ((120, 20, 190, 50), 0.06),
        "all of them": ((0, 0, 200, 100), 0.1),
    }
    corners, scores = (np.array(column, float) for column in zip(*boxes.values(), strict=True))
    assert [list(boxes)[index] for index in whole_objects(corners, scores)] == ["bowl", "apple in it", "box"]


@pytest.mark.slow
def test_int8_detector_agrees_with_the_publishers_model(models, sample):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from PIL import Image

    from whichone.models.owlvit import MEAN, SPREAD

    names = {"pretrained_model_name_or_path": CHECKPOINT.repository, "revision": CHECKPOINT.revision}
    phrases = ["a banana", "A tennis ball!", "the green bowl"]
    tokens = transformers.AutoTokenizer.from_pretrained(**names)(phrases, padding=True, return_tensors="pt")
    pixels = (np.asarray(Image.fromarray(sample.rgb).resize((768, 768))) - MEAN) / SPREAD
    with torch.no_grad():
        reference = transformers.OwlViTForObjectDetection.from_pretrained(**names)(
            pixel_values=torch.from_numpy(pixels).permute(2, 0, 1)[None], **tokens
        )

    detector = models.get(OwlViT)
    detections = detector.detect(sample.rgb)
    logits = detections.logits(detector.embed(phrases))

    best = reference.logits[0].argmax(dim=0).numpy()
    np.testing.assert_allclose(logits.max(axis=0), reference.logits[0].amax(dim=0), atol=0.35)
    centres = (detections.boxes[:, :2] + detections.boxes[:, 2:]) / 2 / (640, 480)
    np.testing.assert_allclose(centres[logits.argmax(axis=0)], reference.pred_boxes[0, best, :2], atol=0.005)
