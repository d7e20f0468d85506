"""Placing by words, and judging a step from a later frame, on painted exact solids."""

from dataclasses import replace

import numpy as np
import pytest
from helpers.solid_scenes import CAMERA, Block, render, tray

from whichone import Frame, InputError

RED, BLUE = Block((0.04, 0.04, 0.05), (0.15, 0, 0)), Block((0.06, 0.06, 0.06), (-0.05, 0, 0))
GREEN = tray(side=0.12, height=0.05, at=(0.02, 0.17))
PAINTS = [(200, 30, 30), (30, 60, 200), (30, 160, 50)]


def scene_of(grounder, red=RED, blue=BLUE, **camera):
    things = [red or [], blue, GREEN]
    depth, masks, to_base = render(things, **camera)
    rgb = np.select([mask[..., None] for mask in masks], np.array(PAINTS), 150).astype(np.uint8)
    frame = Frame(rgb=rgb, depth_m=depth, camera=CAMERA, camera_to_base=to_base)
    masks = masks[::-1] if camera else masks  # so that the ids differ too
    return grounder.look(frame, masks=[mask for mask in masks if mask.any()])


@pytest.fixture(scope="module")
def scene(grounder):
    return scene_of(grounder)


@pytest.mark.parametrize(
    ("words", "x"),
    [("5 cm left of the blue thing", -0.15), ("12 cm left of the blue thing", -0.22), ("8 cm to the left", 0.07)],
)
def test_a_measured_offset_is_kept(scene, words, x):
    assert scene.placements(scene.objects[0], words)[0].pose.position_m[:2] == pytest.approx((x, 0), abs=0.011)


def test_a_destination_without_room_is_said_in_the_message(grounder, scene):
    order = "put the red thing in the green thing"
    assert "no room" not in scene.find(order).message
    assert "no room for it in" in scene_of(grounder, replace(RED, size=(0.13, 0.13, 0.03))).find(order).message


@pytest.mark.parametrize(
    ("order", "at", "done"),
    [
        ("put the red thing left of the blue thing", (-0.14, 0, 0), True),
        ("put the red thing left of the blue thing", (0.05, -0.1, 0), False),
        ("put the red thing left of the blue thing", RED.at, False),
        ("put the red thing left of the blue thing", None, None),
        ("put the red thing on the blue thing", (-0.05, 0, 0.06), True),
        ("put the red thing in the green thing", (0.02, 0.18, 0.004), True),
        ("put the red thing in the green thing", (0.13, 0.17, 0), False),
        ("pick up the red thing", None, True),
        ("pick up the red thing", RED.at, False),
        ("pick up the red thing", (0.2, -0.05, 0), False),
    ],
)
def test_a_later_frame_tells_whether_a_step_worked(grounder, scene, order, at, done):
    later = scene_of(grounder, at and replace(RED, at=at, yaw_deg=0 if at == RED.at else 30))
    verdict = scene.verify(scene.find(order).action, later)
    assert (verdict.done, bool(verdict)) == (done, done is True)
    assert verdict.object is (later.objects[0] if at else None)


def test_a_step_goes_on_with_the_same_things_after_they_and_the_camera_have_moved(grounder, scene):
    action = scene.find("put the red thing 5 cm left of the blue thing").action
    later = scene_of(grounder, blue=replace(BLUE, at=(-0.02, -0.08, 0)), pitch_deg=62)
    again = scene.resume(action, later)
    assert (again.object, again.destination.objects) == (later.objects[2], (later.objects[1],))
    place = later.placements(again.object, again.destination)[0].pose.position_m
    assert place[:2] == pytest.approx((-0.12, -0.08), abs=0.011)
    assert scene.resume(action, scene_of(grounder, None)) is None


def test_wrong_arguments_name_the_remedy(scene):
    pick, go = (scene.find(f"{verb} the red thing").action for verb in ("pick up", "go to"))
    for arguments, remedy in (((None, scene), "result.action"), ((pick, scene.frame), "look"), ((go, scene), "picks")):
        with pytest.raises(InputError, match=remedy):
            scene.verify(*arguments)
    with pytest.raises(InputError, match="handle"):
        scene.grasps(pick.object, part=" ")
