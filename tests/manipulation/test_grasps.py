import numpy as np
import pytest
from helpers.solid_scenes import Block, assert_clear, closes_on, gripper_points, look, render, tray, view_of
from hypothesis import given, settings
from hypothesis import strategies as st

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.manipulation import GraspKind, Gripper, Refusal, plan_grasps
from whichone.models import Models
from whichone.perception import Perceiver

CUBE = Block((0.04, 0.04, 0.04), yaw_deg=20)


@pytest.mark.parametrize("camera", [{"pitch_deg": 45}, {"pitch_deg": 60, "roll_deg": 30}, {"pitch_deg": 90}])
def test_a_pitched_rolled_or_overhead_camera_gives_the_same_grasp_in_named_frames(camera):
    depth, masks, to_base = render([CUBE], **camera)
    best = plan_grasps(look(depth, masks, to_base), 0)[0]
    assert (best.pose.frame, best.pose_in_camera.frame, best.kind) == ("base", "camera", GraspKind.TOP)
    assert best.pose.position_m[:2] == pytest.approx((0, 0), abs=0.008)
    assert best.approach == pytest.approx((0, 0, -1), abs=0.02)
    assert best.width_m == pytest.approx(0.04, abs=0.005)
    assert to_base @ best.pose_in_camera.matrix == pytest.approx(best.pose.matrix, abs=1e-6)

    uncalibrated = plan_grasps(look(depth, masks, None), 0)[0]
    assert uncalibrated.pose.frame == "camera"
    assert uncalibrated.pose.position_m == pytest.approx(best.pose_in_camera.position_m, abs=0.008)


def test_wrist_pregrasp_and_outline_lie_behind_the_fingertips():
    view = view_of(CUBE)
    best = plan_grasps(view, 0, gripper=Gripper(wrist_to_fingertips_m=0.15))[0]
    assert np.subtract(best.wrist_pose.position_m, best.pose.position_m) == pytest.approx((0, 0, 0.15), abs=0.002)
    assert np.subtract(best.pregrasp_pose.position_m, best.pose.position_m) == pytest.approx((0, 0, 0.1), abs=0.002)
    tips = best.outline_m()[:2, 0]
    assert tips.mean(axis=0) == pytest.approx(best.pose_in_camera.position_m)
    assert np.linalg.norm(tips[0] - tips[1]) == pytest.approx(best.opening_m)


@pytest.mark.parametrize("yaw_deg", [0, 50, 90])
def test_a_pen_lying_flat_is_grasped_across_its_middle(yaw_deg):
    pen = Block((0.14, 0.01, 0.01), yaw_deg=yaw_deg)
    grasps = plan_grasps(view_of(pen), 0)
    assert closes_on(grasps[0], pen)
    assert np.linalg.norm(grasps[0].pose.position_m[:2]) < 0.015
    assert_clear(grasps, pen)


@pytest.mark.parametrize("side_m", [0.01, 0.015, 0.02])
def test_a_die_smaller_than_the_pads_is_grasped(side_m):
    die = Block((side_m,) * 3, yaw_deg=30)
    best = plan_grasps(view_of(die), 0)[0]
    assert closes_on(best, die)
    assert best.quality > 0.2


def test_a_sheet_gets_a_reason_and_no_grasp():
    grasps = plan_grasps(view_of(Block((0.05, 0.05, 0.0005))), 0)
    assert not grasps
    assert grasps.reason in (Refusal.TOO_FLAT, Refusal.UNRELIABLE_DEPTH)


@pytest.mark.parametrize("pitch_deg", [30, 50, 90])
@pytest.mark.parametrize("yaw_deg", [0, 25, 45])
def test_a_12_cm_cube_is_too_wide_even_at_its_corners(pitch_deg, yaw_deg):
    grasps = plan_grasps(view_of(Block((0.12, 0.12, 0.12), yaw_deg=yaw_deg), pitch_deg=pitch_deg), 0)
    assert (len(grasps), grasps.reason) == (0, Refusal.TOO_WIDE)
    assert "80 mm" in grasps.explanation


def test_a_larger_gripper_takes_the_12_cm_cube():
    cube = Block((0.12, 0.12, 0.12), yaw_deg=25)
    grasps = plan_grasps(view_of(cube), 0, gripper=Gripper(max_opening_m=0.14))
    assert grasps[0].width_m == pytest.approx(0.12, abs=0.005)
    assert_clear(grasps, cube)


@pytest.mark.parametrize("neighbour_is_segmented", [True, False])
def test_no_finger_goes_into_a_neighbour_5_mm_away(neighbour_is_segmented):
    boxes = [Block((0.03, 0.06, 0.05)), Block((0.03, 0.06, 0.05), (0.035, 0, 0))]
    depth, masks, to_base = render(boxes)
    grasps = plan_grasps(look(depth, masks[: 1 + neighbour_is_segmented], to_base), 0)
    assert closes_on(grasps[0], boxes[0])
    assert not any(closes_on(grasp, boxes[1]) for grasp in grasps)
    assert_clear(grasps, *boxes)


def test_a_neighbour_that_takes_the_only_room_is_named():
    grasps = plan_grasps(view_of(Block((0.05, 0.12, 0.04)), Block((0.06, 0.2, 0.06), (0.06, 0, 0))), 0)
    assert (len(grasps), grasps.reason, grasps.move_first) == (0, Refusal.BLOCKED, 1)


def test_the_top_of_a_stack_is_moved_first():
    stack = [Block((0.12, 0.06, 0.04)), Block((0.05, 0.05, 0.04), (0, 0, 0.04)), Block((0.03,) * 3, (0, 0, 0.08))]
    view = view_of(*stack)
    assert [(grasps.reason, grasps.move_first) for grasps in (plan_grasps(view, 0), plan_grasps(view, 1))] == [
        (Refusal.COVERED, 2)
    ] * 2
    assert closes_on(plan_grasps(view, 2)[0], stack[2])
    assert_clear(plan_grasps(view, 2), *stack)


def test_a_cap_that_was_found_apart_does_not_cover_its_bottle():
    bottle = [Block((0.09, 0.09, 0.12)), Block((0.025, 0.025, 0.03), (0, 0, 0.12))]
    cap = Block((0.03, 0.03, 0.02), (0, 0, 0.15))
    best = plan_grasps(view_of(bottle, cap), 0)[0]
    assert closes_on(best, bottle[1])
    assert_clear([best], *bottle, cap)


def test_a_piece_of_a_top_that_was_found_apart_does_not_cover_it():
    assert plan_grasps(view_of(Block((0.16, 0.06, 0.1)), Block((0.05, 0.03, 0.002), (0, 0, 0.1))), 0)


def test_an_object_half_hidden_behind_another_does_not_cover_it():
    assert plan_grasps(view_of(Block((0.05, 0.05, 0.1)), Block((0.05, 0.05, 0.1), (0, 0.06, 0))), 0)


def test_an_object_in_the_bend_of_another_does_not_cover_it():
    bend = [Block((0.2, 0.015, 0.015), (0, -0.08, 0)), Block((0.015, 0.2, 0.015), (-0.1, 0.01, 0))]
    on_a_hidden_foot = [Block((0.05, 0.05, 0.02), (-0.03, -0.01, 0.015)), Block((0.01, 0.01, 0.015), (-0.03, 0, 0))]
    assert plan_grasps(view_of(bend, on_a_hidden_foot), 0)


def test_a_wide_open_vessel_is_taken_by_the_rim():
    grasps = plan_grasps(view_of(tray()), 0)
    assert grasps[0].kind == GraspKind.RIM
    assert any(closes_on(grasps[0], wall) for wall in tray())
    assert_clear(grasps[:3], *tray())


def test_beside_a_tall_box_the_gripper_leans_to_keep_its_wrist_clear():
    cube, wall = Block((0.03, 0.03, 0.03)), Block((0.3, 0.04, 0.25), (0, 0.062, 0))
    best = plan_grasps(view_of(cube, wall), 0)[0]
    assert best.approach[1] > 0.3
    assert closes_on(best, cube)
    assert_clear([best], cube, wall)


def test_a_post_under_a_shelf_is_taken_from_the_side():
    post, shelf = Block((0.04, 0.04, 0.15)), Block((0.3, 0.12, 0.01), (0, 0.03, 0.24))
    depth, masks, to_base = render([post, shelf], pitch_deg=25)
    grasps = plan_grasps(look(depth, masks[:1], None), 0)
    assert {grasp.kind for grasp in grasps} == {GraspKind.SIDE}
    points = gripper_points(grasps[0]) @ to_base[:3, :3].T + to_base[:3, 3]
    assert points[:, 2].min() > 0
    assert not (post.holds(points) | shelf.holds(points)).any()


def test_a_finger_in_the_objects_shadow_lowers_quality():
    box = Block((0.15, 0.04, 0.1))
    from_above, from_the_front = (plan_grasps(view_of(box, pitch_deg=pitch), 0)[0] for pitch in (90, 30))
    assert from_the_front.quality < 0.8 * from_above.quality


@pytest.mark.parametrize("reading", ["zero", "nan", "table"])
def test_glass_gets_no_grasp_and_no_finger_goes_through_it(reading):
    glass, bar = Block((0.06, 0.06, 0.1), (0.085, 0, 0)), Block((0.03, 0.06, 0.04))
    depth, masks, to_base = render([glass, bar])
    depth[masks[0]] = {"zero": 0, "nan": np.nan, "table": render([])[0][masks[0]]}[reading]
    view = look(depth, masks, to_base)
    assert (len(plan_grasps(view, 0)), plan_grasps(view, 0).reason) == (0, Refusal.UNRELIABLE_DEPTH)
    best = plan_grasps(view, 1)[0]
    assert best.quality < plan_grasps(view_of(bar), 0)[0].quality
    assert not glass.holds(gripper_points(best, palm=reading != "table")).any()  # Its height is then unknown.


def test_a_photo_gets_no_grasp():
    view = Perceiver(Models()).look(Frame(rgb=np.zeros((48, 64, 3), np.uint8)), masks=[np.eye(48, 64, dtype=bool)])
    assert plan_grasps(view, 0).reason == Refusal.NO_DEPTH


@pytest.mark.parametrize("opening", [80, 0, -0.08, float("nan"), "0.08"])
def test_a_gripper_in_other_units_is_refused(opening):
    with pytest.raises(InputError, match=r"max_opening_m.*metres"):
        Gripper(max_opening_m=opening)


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_in_clutter_the_best_grasp_holds_the_target_and_touches_nothing(seed):
    rng = np.random.default_rng(seed)
    blocks = [
        Block(tuple(rng.uniform(0.02, 0.065, 3)), (x, y, 0), rng.uniform(0, 180))
        for x, y in ((0, 0), (0.095, 0), (-0.095, 0), (0, 0.095), (0, -0.095))
    ]
    grasps = plan_grasps(view_of(*blocks, pitch_deg=rng.uniform(45, 80), noise_m=0.001), 0)
    assert closes_on(grasps[0], blocks[0])
    assert_clear(grasps[:1], *blocks)
    assert [grasp.quality for grasp in grasps] == sorted((grasp.quality for grasp in grasps), reverse=True)


def test_a_rod_longer_than_the_planners_maps_is_taken_near_its_middle():
    rod = Block((0.75, 0.02, 0.02))
    best = plan_grasps(view_of(rod, distance=1.0), 0)[0]
    assert closes_on(best, rod)
    assert abs(best.pose.position_m[0]) < 0.03


@pytest.mark.parametrize("pitch_deg", [70, 84, 88])
@pytest.mark.parametrize("length_m", [0.11, 0.13])
def test_no_leaning_finger_passes_under_the_top_of_a_long_neighbour(pitch_deg, length_m):
    size = (0.04, length_m, 0.07)
    neighbour = Block(size, (0.045, 0, 0))
    grasps = plan_grasps(view_of(Block(size), neighbour, pitch_deg=pitch_deg, distance=0.9), 0)
    assert grasps or grasps.reason == Refusal.BLOCKED
    assert not any(neighbour.holds(gripper_points(grasp), slack=0.001).any() for grasp in grasps)
