"""Shelves, totes and things that lean, against exact solids."""

from dataclasses import replace

import numpy as np
import pytest
from helpers.solid_scenes import Block, assert_clear, closes_on, gripper_points, look, render, tray, view_of

from whichone.manipulation import GraspKind, Refusal, plan_grasps, plan_placement
from whichone.perception.bodies import Bodies

BOX = Block((0.05, 0.05, 0.09), (0, 0.03, 0), yaw_deg=15)
BOARD = Block((0.6, 0.3, 0.02), (0, 0.05, 0.26))


def view_with_fixtures(things, fixtures, **camera):
    depth, masks, to_base = render([*things, *fixtures], **camera)
    return look(depth, masks[: len(things)], to_base)


@pytest.mark.parametrize("pitch_deg", [12, 16, 28])  # The camera is under the board, level with it, and over it.
def test_under_a_board_the_hand_comes_from_the_front_and_gets_the_object_out(pitch_deg):
    grasps = plan_grasps(view_with_fixtures([BOX], [BOARD], pitch_deg=pitch_deg, distance=0.98), 0)
    best = grasps[0]
    assert closes_on(best, BOX)
    assert best.approach[1] > 0.4
    assert best.pregrasp_pose.position_m[1] < -0.1
    assert_clear(grasps, BOARD)
    way_out = np.add(gripper_points(best, way_m=best.way_out_m), (0, 0, best.lift_m))
    assert not BOARD.holds(way_out).any()


def test_a_board_of_which_only_the_edge_is_seen_still_counts():
    depth, masks, to_base = render([BOX, BOARD], pitch_deg=28, distance=0.98)
    edge = render([BOX, replace(BOARD, size=(0.6, 0.004, 0.02), at=(0, -0.098, 0.26))], pitch_deg=28, distance=0.98)
    depth[masks[1] & ~edge[1][1]] = 0
    grasps = plan_grasps(look(depth, masks[:1], to_base), 0)
    assert grasps
    assert_clear(grasps, BOARD)


def test_the_robots_own_hand_is_no_obstacle():
    hand = Block((0.25, 0.2, 0.06), (0, 0.05, 0.13))
    depth, masks, to_base = render([Block((0.03, 0.03, 0.03), (0, -0.02, 0)), hand], pitch_deg=35)
    view = look(depth, masks[:1], to_base)
    assert not any(grasp.approach[2] < -0.95 for grasp in plan_grasps(view, 0))
    assert plan_grasps(replace(view, bodies=Bodies(None, masks[1])), 0)[0].approach[2] < -0.95


@pytest.mark.parametrize("side", [-1, 1])
def test_by_the_wall_of_a_tote_the_hand_rolls_away_from_it(side):
    bar, walls = Block((0.035, 0.16, 0.05), (side * 0.083, 0, 0.004)), tray(side=0.34, height=0.14)
    grasps = plan_grasps(view_with_fixtures([bar], [walls], pitch_deg=80, distance=1.0), 0)
    assert closes_on(grasps[0], bar)
    assert side * grasps[0].approach[0] > 0.3
    assert_clear(grasps, *walls)
    assert_clear(grasps[:3], bar)


def test_a_pen_too_near_a_wall_for_the_palm_is_pinched_off_centre():
    pen, walls = Block((0.012, 0.14, 0.012), (0.082, 0, 0.004)), tray(side=0.36, height=0.14)
    best = plan_grasps(view_with_fixtures([pen], [walls], pitch_deg=85, distance=0.9), 0)[0]
    assert best.pose.position_m[0] < 0.075
    assert closes_on(best, pen)
    assert_clear([best], pen, *walls)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_leaning_book_is_pinched_across_its_covers(side):
    book = Block((0.025, 0.15, 0.2), (0, 0, -0.012), lean_deg=side * 45)
    best = plan_grasps(view_of(book, pitch_deg=30), 0)[0]
    assert abs(best.pose.matrix[:3, 1] @ (np.sqrt(0.5), 0, -side * np.sqrt(0.5))) > 0.9
    assert closes_on(best, book)
    assert_clear([best], book)


def test_a_book_that_juts_out_is_taken_with_a_finger_under_it_and_one_that_does_not_is_too_wide():
    book, stand = Block((0.18, 0.2, 0.02), (0, 0, 0.13)), Block((0.12, 0.1, 0.13), (0, 0.04, 0))
    depth, masks, to_base = render([book, stand], pitch_deg=22, distance=0.8)
    best = plan_grasps(look(depth, masks, None), 0)[0]
    best = replace(best, pose=best.pose.from_matrix(to_base @ best.pose.matrix, frame="base"))
    assert (best.kind, abs(best.pose.matrix[2, 1]) > 0.95) == (GraspKind.SIDE, True)
    assert closes_on(best, book)
    assert_clear([best], book, stand)
    flush = replace(stand, size=(0.18, 0.2, 0.13), at=(0, 0, 0))
    assert plan_grasps(view_of(book, flush, pitch_deg=60), 0).reason in (Refusal.TOO_WIDE, Refusal.BLOCKED)


def test_a_place_under_a_board_takes_a_grasp_from_the_side_and_keeps_it_clear():
    post, landmark = Block((0.04, 0.04, 0.12), (0.1, -0.24, 0)), Block((0.04,) * 3, (-0.15, 0.03, 0))
    depth, masks, to_base = render([post, landmark, BOARD], pitch_deg=25, distance=1.1)
    view = look(depth, masks[:2], None)
    goal = view.support.to_table((np.linalg.inv(to_base) @ (0, 0.03, 0, 1))[:3])

    def places(grasp):
        def fit(places_m):
            return np.linalg.norm((places_m - goal)[:, :2], axis=1) < 0.04

        return plan_placement(view, 0, fit, grasp=grasp, near=view.objects[1])

    grasps = plan_grasps(view, 0)
    upright = min(grasps, key=lambda grasp: (to_base @ grasp.pose.matrix)[2, 2])
    assert "from the side" in places(upright).explanation
    level = next(grasp for grasp in grasps if grasp.kind is GraspKind.SIDE)
    best = places(level)[0]
    points = gripper_points(level, best.release_pose(level), way_m=best.way_out_m) @ to_base[:3, :3].T + to_base[:3, 3]
    assert best.way_out_m > 0.1
    assert points[:, 2].min() > 0
    assert not (BOARD.holds(points) | landmark.holds(points)).any()
