import numpy as np
import pytest
from helpers.solid_scenes import Block, look, render, tray, view_of

from whichone import InputError, Refusal, SuctionCup
from whichone.manipulation import plan_grasps, plan_placement

CUP = SuctionCup()
BOOK = Block((0.2, 0.14, 0.03), yaw_deg=20)


def tool_points(grasp):
    """That fill the tube and the wrist along the approach, built as docs/robots.md says."""
    back, turn = np.meshgrid(np.linspace(0.004, 0.3, 60), np.linspace(0, 2 * np.pi, 16))
    radius = np.where(back < CUP.tube_length_m, CUP.tube_width_m, CUP.wrist_width_m) / 2
    points = np.stack([radius * np.cos(turn), radius * np.sin(turn), -back, np.ones_like(back)], -1).reshape(-1, 4)
    return (points @ grasp.pose.matrix.T)[:, :3]


@pytest.mark.parametrize("camera", [{"pitch_deg": 40}, {"pitch_deg": 60, "roll_deg": 30}, {"pitch_deg": 90}])
def test_what_is_too_wide_for_fingers_is_taken_in_the_middle_of_its_top(camera):
    view = look(*render([BOOK], noise_m=0.001, **camera))
    assert plan_grasps(view, 0).reason is Refusal.TOO_WIDE
    grasps = plan_grasps(view, 0, gripper=CUP)
    assert grasps[0].pose.position_m == pytest.approx((0, 0, 0.03), abs=0.02)
    assert grasps[0].pose.position_m[2] == pytest.approx(0.03, abs=0.002)
    assert grasps[0].approach == pytest.approx((0, 0, -1), abs=0.05)
    room = np.divide(BOOK.size, 2) - np.abs(BOOK.local(np.array([one.pose.position_m for one in grasps])))
    assert room[:, :2].min() > CUP.radius_m - 0.002


def test_a_cup_needs_a_face_as_wide_as_itself():
    view = view_of(Block((0.15, 0.022, 0.015)))
    refused = plan_grasps(view, 0, gripper=CUP)
    assert (refused.reason, "30 mm" in refused.explanation) == (Refusal.NO_SEAL, True)
    assert plan_grasps(view, 0, gripper=SuctionCup(radius_m=0.005))


def test_ribs_give_no_seal():
    ribs = [Block((0.008, 0.1, 0.008), (x, 0, 0.03)) for x in np.arange(-0.045, 0.05, 0.018)]
    view = view_of([Block((0.1, 0.1, 0.03)), *ribs], pitch_deg=90)
    assert plan_grasps(view, 0, gripper=CUP).reason is Refusal.NO_SEAL


def test_the_tool_keeps_clear_of_a_totes_walls():
    box, walls = Block((0.12, 0.1, 0.03), (0.05, 0, 0.004)), tray(side=0.24, height=0.2)
    depth, masks, to_base = render([box, walls], pitch_deg=85)
    grasps = plan_grasps(look(depth, masks[:1], to_base), 0, gripper=CUP)
    assert grasps
    assert not any(wall.holds(tool_points(grasp), slack=0.001).any() for grasp in grasps for wall in walls)


def test_under_a_board_it_comes_from_the_front():
    box, board = Block((0.1, 0.08, 0.14)), Block((0.4, 0.2, 0.02), (0, 0.04, 0.24))
    grasps = plan_grasps(view_of(box, board, pitch_deg=25, distance=0.9), 0, gripper=CUP)
    assert grasps[0].approach == pytest.approx((0, 1, 0), abs=0.1)
    for points in map(tool_points, grasps):
        assert points[:, 2].min() > 0
        assert not board.holds(points).any()


def test_a_placement_releases_from_the_same_height():
    view = view_of(BOOK)
    grasp = plan_grasps(view, 0, gripper=CUP)[0]
    placement = plan_placement(view, 0, lambda places: np.ones(len(places)), grasp=grasp)[0]
    assert placement.release_pose(grasp).position_m[2] == pytest.approx(0.033, abs=0.003)


def test_millimetres_are_refused():
    with pytest.raises(InputError, match="radius_m is 15; give metres"):
        SuctionCup(radius_m=15)
