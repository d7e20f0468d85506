from dataclasses import replace

import numpy as np
import pytest
from helpers.solid_scenes import Block, gripper_points, look, render, tray, view_of

from whichone.base.errors import InputError, NeedsDepthError
from whichone.frames import Frame
from whichone.manipulation import Refusal, plan_base_pose, plan_grasps, plan_placement, plan_placement_on
from whichone.models import Models
from whichone.perception import Perceiver

CUBE = Block((0.04, 0.04, 0.04), (0.2, 0, 0))


def near(view, x, y):
    """Scores table positions by their distance from a place in the base frame."""
    goal = view.support.to_table((np.linalg.inv(view.frame.camera_to_base) @ (x, y, 0, 1))[:3])
    return lambda places: np.exp(-np.linalg.norm(places[:, :2] - goal[:2], axis=1) / 0.15)


def test_a_free_place_is_taken_as_asked():
    view = view_of(CUBE)
    best = plan_placement(view, 0, near(view, -0.1, 0.05))[0]
    assert best.pose.frame == "base"
    assert best.pose.position_m == pytest.approx((-0.1, 0.05, 0.023), abs=0.005)
    assert best.shift_m == pytest.approx((-0.3, 0.05, 0.003), abs=0.005)


@pytest.mark.parametrize("segmented", [True, False])
def test_neither_object_nor_gripper_is_set_down_in_an_obstacle(segmented):
    tower = Block((0.08, 0.08, 0.2), (-0.1, 0, 0))
    depth, masks, to_base = render([CUBE, tower], pitch_deg=65)
    view = look(depth, masks[: 1 + segmented], to_base)
    grasp = plan_grasps(view, 0)[0]
    placements = plan_placement(view, 0, near(view, -0.1, 0), grasp=grasp)
    assert len(placements) > 1
    for placement in placements:
        assert not tower.holds(gripper_points(grasp, placement.release_pose(grasp))).any()
        assert np.abs(np.subtract(placement.pose.position_m, tower.at)[:2]).max() > 0.06


def test_a_description_that_fits_nowhere_says_so():
    placements = plan_placement(view_of(CUBE), 0, lambda places: np.zeros(len(places)))
    assert (len(placements), placements.reason) == (0, Refusal.NO_ROOM)


def test_on_a_box_means_its_free_top():
    box = Block((0.2, 0.12, 0.06), (-0.05, 0, 0))
    lodger = Block((0.05, 0.05, 0.04), (-0.05, 0, 0.06))
    x, y, z = plan_placement_on(view_of(CUBE, box, lodger), 0, 1)[0].pose.position_m
    assert z == pytest.approx(0.083, abs=0.006)
    assert 0.04 < abs(x + 0.05) < 0.09 and abs(y) < 0.05


def test_in_a_tray_means_below_its_rim_and_a_large_object_does_not_fit():
    plank = replace(CUBE, size=(0.04, 0.2, 0.04))
    assert plan_placement_on(view_of(CUBE, tray()), 0, 1, inside=True)[0].pose.position_m == pytest.approx(
        (0, 0, 0.027), abs=0.01
    )
    assert plan_placement_on(view_of(plank, tray()), 0, 1, inside=True).reason == Refusal.NO_ROOM


@pytest.mark.parametrize("yaw_deg", [-70, 90])
def test_a_bar_is_turned_to_fit_a_narrow_tray_and_the_fingers_turn_with_it(yaw_deg):
    bar = Block((0.16, 0.03, 0.03), (0.22, 0, 0), yaw_deg)
    walls = [Block((0.22, 0.004, 0.03), (0, y, 0)) for y in (-0.055, 0.055)]
    walls += [Block((0.004, 0.11, 0.03), (x, 0, 0)) for x in (-0.11, 0.11)]
    view = view_of(bar, [*walls, Block((0.22, 0.11, 0.004))], pitch_deg=70)
    grasp = plan_grasps(view, 0)[0]
    best = plan_placement_on(view, 0, 1, inside=True, grasp=grasp)[0]
    motion = best.release_pose(grasp).matrix @ np.linalg.inv(grasp.pose.matrix)
    ends = np.outer([-0.08, 0.08], (np.cos(np.radians(yaw_deg)), np.sin(np.radians(yaw_deg)), 0)) + bar.at
    ends = ends @ motion[:3, :3].T + motion[:3, 3]
    assert (np.abs(np.subtract(ends, (0, 0, best.drop_m))) < (0.108, 0.04, 0.012)).all()
    assert not any(wall.holds(gripper_points(grasp, best.release_pose(grasp))).any() for wall in walls)


def test_a_hand_that_is_wider_than_a_basket_lets_go_below_the_rim():
    walls = tray(side=0.15, height=0.13)
    view = view_of(CUBE, walls, pitch_deg=70)
    grasp = plan_grasps(view, 0)[0]
    best = plan_placement_on(view, 0, 1, inside=True, grasp=grasp)[0]
    assert best.drop_m == pytest.approx(best.pose.position_m[2] - 0.027, abs=0.006)
    assert best.pose.position_m[2] + 0.02 < 0.135
    assert not any(wall.holds(gripper_points(grasp, best.release_pose(grasp))).any() for wall in walls)


def test_nothing_goes_into_a_closed_box_or_onto_itself():
    view = view_of(CUBE, Block((0.15, 0.15, 0.06)))
    assert plan_placement_on(view, 0, 1, inside=True).reason == Refusal.NO_ROOM
    with pytest.raises(InputError, match="itself"):
        plan_placement_on(view, 0, 0)


def moved(to_base, shift):
    to_base = to_base.copy()
    to_base[:3, 3] += shift
    return to_base


def test_the_base_stops_at_the_stand_off_and_faces_the_object():
    depth, masks, to_base = render([CUBE])
    goal = plan_base_pose(look(depth, masks, moved(to_base, (0, 2, 0))), 0, stand_off_m=0.5)
    heading = np.array([0.2, 2, 0]) / np.hypot(0.2, 2)
    assert (goal.pose.frame, goal.distance_m) == ("base", 0.5)
    assert goal.pose.position_m == pytest.approx((0.2, 2, 0) - 0.5 * heading, abs=0.01)
    assert goal.pose.matrix[:3, 0] == pytest.approx(heading, abs=0.01)
    assert goal.pose.matrix[:3, 2] == pytest.approx((0, 0, 1), abs=0.01)


def test_the_base_goes_round_an_obstacle():
    crate = Block((0.06, 0.06, 0.1), (0, -0.15, 0))
    depth, masks, to_base = render([replace(CUBE, at=(0, 0.2, 0)), crate])
    view = look(depth, masks[:1], moved(to_base, (0, 2, 0)))
    goal = plan_base_pose(view, 0, stand_off_m=0.4, robot_radius_m=0.15)
    assert np.linalg.norm(np.subtract(goal.pose.position_m, (0, 1.85, 0))) > 0.17
    assert goal.distance_m == 0.4


def test_the_base_does_not_drive_into_a_table():
    depth, masks, to_base = render([CUBE])
    view = look(depth, masks, moved(to_base, (0, 2, 0.75)))
    goal = plan_base_pose(view, 0, stand_off_m=0.2)
    assert goal.distance_m > 0.4
    assert goal.pose.position_m[2] == pytest.approx(0, abs=0.01)


def test_a_photo_gives_neither_a_place_nor_a_base_pose():
    view = Perceiver(Models()).look(Frame(rgb=np.zeros((48, 64, 3), np.uint8)), masks=[np.eye(48, 64, dtype=bool)])
    assert plan_placement(view, 0, lambda places: places[:, 0]).reason == Refusal.NO_DEPTH
    with pytest.raises(NeedsDepthError):
        plan_base_pose(view, 0)


def test_a_number_for_a_gripper_and_all_grasps_for_one_are_refused():
    view = view_of(Block((0.04, 0.04, 0.04)))
    with pytest.raises(InputError, match="Gripper"):
        plan_grasps(view, 0, gripper=0.08)
    with pytest.raises(InputError, match=r"\[0\]"):
        plan_placement(view, 0, np.ones_like, grasp=plan_grasps(view, 0))
