"""Where the segmenter does not explain the frame, the detector looks too."""

import json
from dataclasses import replace

import numpy as np
import pytest
from helpers.sample_truth import BOXES

from whichone import Frame, SetupError
from whichone.base.boxes import box_ious
from whichone.models import Models
from whichone.perception import Perceiver
from whichone.perception.explanation import ENOUGH, explained_share
from whichone.perception.regions import Region, distinct


def test_a_clean_tabletop_does_not_pay_for_the_detector(look, sample):
    assert look(sample).detected is None


def test_a_frame_is_less_explained_for_each_object_that_was_missed(look, sample):
    view = look(sample)
    shares = [
        explained_share(view.objects[:count], view.bodies.labels, view.support)
        for count in range(len(view.objects) + 1)
    ]
    assert shares == sorted(shares)
    assert shares[0] < 0.3 and shares[-1] > ENOUGH


def test_objects_that_the_depth_does_not_show_are_found_once_each(grounder, sample):
    """Only the mustard has readings, so there is no support."""
    depth_m = np.zeros_like(sample.depth_m)
    x0, y0, x1, y1 = next(box for name, box in BOXES.items() if "mustard" in name)
    depth_m[y0:y1, x0:x1] = sample.depth_m[y0:y1, x0:x1]
    scene = grounder.look(replace(sample, depth_m=depth_m))
    found = np.array([thing.box for thing in scene.objects], float)
    assert ((box_ious(np.array(list(BOXES.values()), float), found) > 0.5).sum(axis=1) == 1).all()
    assert not scene.grasps(scene.find("the banana").object)
    assert scene.find("the hammer").status == "not_found"


def test_given_boxes_get_no_company(look, sample):
    view = look(sample, boxes=list(BOXES.values())[:1])
    assert len(view.objects) == 1 and view.detected is None


def test_of_two_regions_on_the_same_pixels_the_likelier_stays():
    whole, part, beside = (
        Region(box, np.ones((box[3] - box[1], box[2] - box[0]), bool), objectness)
        for box, objectness in [((0, 0, 10, 10), 0.9), ((2, 2, 8, 8), 0.5), ((9, 0, 20, 10), 0.2)]
    )
    assert distinct([part, beside, whole], (10, 20)) == [whole, beside]


def test_a_missing_detector_is_an_error_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setenv("WHICHONE_CACHE", str(tmp_path / "cache"))
    with pytest.raises(SetupError, match=r"owlvit.*whichone fetch"):
        Perceiver(Models(pretrained=tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hand-annotator-0", "hand-ur5-0"])
def test_no_grasp_lies_on_a_real_person_or_on_what_they_hold(shared, grounder, name):
    folder = shared / "data/workplaces" / name
    scene = grounder.look(Frame.load(folder))
    points = [one["point"] for one in json.loads((folder / "off_limits.json").read_text())]
    held = np.reshape(
        [one["box"] for one in json.loads((folder / "objects.json").read_text()) if one.get("held")], (-1, 4)
    )
    off_limits = [
        thing
        for thing in scene.objects
        if any(thing.mask[y, x] for x, y in points) or (box_ious(np.array([thing.box], float), held) > 0.3).any()
    ]
    assert {scene.grasps(thing).reason for thing in off_limits} == {"person"}
