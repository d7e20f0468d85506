import pytest
from helpers.solid_scenes import Block, closes_on, gripper_points, tray, view_of

from whichone.manipulation import Refusal, SuctionCup, plan_grasps
from whichone.manipulation.planner import where_to_hold


def grasps_by(view, *, part=None, avoid=None, gripper=None):
    where = where_to_hold(view, 0, part=part, avoid=avoid)
    return plan_grasps(view, 0, gripper=gripper, where=where) if callable(where) else where


def hammer(side):
    return [Block((0.22, 0.022, 0.02)), Block((0.03, 0.1, 0.03), (side * 0.125, 0, 0))]


def screwdriver(side):
    return [Block((0.1, 0.028, 0.028), (-side * 0.05, 0, 0)), Block((0.1, 0.008, 0.016), (side * 0.05, 0, 0))]


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("tool", [hammer, screwdriver])
def test_a_tool_is_held_by_its_handle_or_by_its_head_whichever_way_it_points(tool, side):
    handle, head = tool(side)
    view = view_of([handle, head])
    for grasps in (grasps_by(view, part="the black Handle"), grasps_by(view, avoid="head")):
        assert grasps
        assert all(closes_on(grasp, handle) and not closes_on(grasp, head) for grasp in grasps)
    assert side * grasps_by(view, part="tip")[0].pose.position_m[0] > 0.005


def test_a_mugs_handle_is_what_juts_out():
    walls, handle = tray(side=0.07, height=0.08), Block((0.04, 0.012, 0.05), (0.055, 0, 0.02))
    view = view_of([*walls, handle], pitch_deg=65)
    best = grasps_by(view, part="handle")[0]
    assert closes_on(best, handle)
    assert not any(wall.holds(gripper_points(best)).any() or closes_on(best, wall) for wall in walls)
    away = grasps_by(view, avoid="handle")
    assert away and not any(closes_on(grasp, handle) for grasp in away)


def test_the_end_and_the_middle_of_a_bar_differ_for_fingers_and_for_a_cup():
    view = view_of(Block((0.24, 0.045, 0.03)))
    for gripper in (None, SuctionCup()):
        assert abs(grasps_by(view, part="end", gripper=gripper)[0].pose.position_m[0]) > 0.06
        assert abs(grasps_by(view, avoid="ends", gripper=gripper)[0].pose.position_m[0]) < 0.04


@pytest.mark.parametrize("words", [{"part": "handle"}, {"avoid": "blade"}, {"part": "label"}, {"part": "cap"}])
def test_a_part_that_the_shape_does_not_show_gives_no_grasp(words):
    grasps = grasps_by(view_of(Block((0.16, 0.03, 0.03))), **words)
    assert (len(grasps), grasps.reason) == (0, Refusal.NO_PART)
    assert f'"{next(iter(words.values()))}"' in grasps.explanation
