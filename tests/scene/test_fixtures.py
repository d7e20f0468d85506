"""Shelves and totes: what rests on what, and sentences that name them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from helpers.workplaces import LEVELS_M, is_at, shelves, totes

from whichone.perception.labels import Label

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shelf(grounder):
    return grounder.look(shelves().frame)


@pytest.fixture(scope="module")
def bins(grounder):
    return grounder.look(totes().frame)


@pytest.mark.parametrize("extrinsics", [True, False])
def test_each_object_rests_on_its_own_level(grounder, extrinsics):
    shot = shelves()
    scene = grounder.look(shot.frame if extrinsics else replace(shot.frame, camera_to_base=None))
    for index, level_m in enumerate(LEVELS_M):
        mug = next(thing for thing in scene.objects if is_at(thing, shot, index))
        assert mug.rests_on in scene.fixtures and mug.rests_on.kind == "surface"
        heights_m = [(shot.frame.camera_to_base @ [*one.position_m, 1])[2] for one in (mug, mug.rests_on)]
        assert heights_m == pytest.approx([level_m + mug.size_m[2] / 2, level_m], abs=0.025)


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("the mug on the top shelf", 2),
        ("pick up the mug on the bottom shelf", 0),
        ("the mug on the second shelf", 1),
        ("the mug above the apple", 2),
        ("the mug below the apple", 0),
        ("the highest mug", 2),
    ],
)
def test_words_hold_across_levels(shelf, text, index):
    assert is_at(shelf.find(text).object, shelves(), index)


@pytest.mark.parametrize(
    ("text", "index"),
    [("the mug in the left tote", 0), ("take the mug from the right bin", 1), ("the mug on the table", 2)],
)
def test_a_container_tells_mugs_apart(bins, text, index):
    assert is_at(bins.find(text).object, totes(), index)


def test_a_tote_is_one_fixture_and_never_an_object(bins):
    containers = [one for one in bins.fixtures if one.kind == "container"]
    assert len(containers) == 2
    assert not any(totes().mask_of(Label.CONTAINER)[thing.mask].mean() > 0.5 for thing in bins.objects)
    assert bins.find("the biggest object").candidates[0].object in bins.objects
    assert {bins.grasps(one).reason for one in bins.fixtures} == {"fixture"}
    assert bins.find("the apple in the left tote").status == "not_found"


def test_a_fixture_can_be_gone_to_but_not_picked(bins):
    going, picking = bins.find("go to the left tote"), bins.find("pick up the left tote")
    assert going.action.object in bins.fixtures and bins.base_pose(going.object).distance_m > 0.5
    assert picking.object is going.object and picking.action is None and "stays" in picking.message


@pytest.mark.parametrize("said", [["put the green mug in the left tote"], ["the green mug", "put it in the left tote"]])
def test_a_container_is_a_destination(bins, said):
    result = bins.find(said[0])
    result = result.answer(said[1]) if said[1:] else result
    x, y, z = bins.placements(result.object, result.action.destination)[0].pose.position_m
    assert abs(x + 0.25) < 0.17 and abs(y) < 0.12 and 0.02 < z < 0.1


def test_a_place_that_is_out_of_view_is_not_called_empty(bins):
    result = bins.find("the mug on the couch")
    assert result.status == "not_found" and "the couch is not in view" in result.message


def test_the_json_says_what_rests_on_what(bins):
    said = json.loads(bins.find("the mug in the left tote").to_json())
    assert {one["id"]: one["kind"] for one in said["fixtures"]}[said["object"]["rests_on"]] == "container"
    assert all(one["object"]["kind"] is None for one in said["candidates"])


def test_a_stream_keeps_the_ids_of_fixtures(grounder):
    watch, frame = grounder.watch(), totes().frame
    watch.look(frame)
    tote = watch.find("go to the right tote").object
    watch.look(replace(frame, rgb=np.roll(frame.rgb, 12, axis=1), depth_m=np.roll(frame.depth_m, 12, axis=1)))
    assert watch.result.object.id == tote.id and watch.result.object in watch.scene.fixtures
    assert all(one.fixture in watch.scene.fixtures for one in watch.scene.objects)
