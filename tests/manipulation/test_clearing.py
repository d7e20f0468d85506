from dataclasses import replace

import numpy as np
from helpers.solid_scenes import Block, assert_clear, closes_on, gripper_points, look, render, tray, view_of

from whichone.manipulation import Grasps, Refusal, SuctionCup, plan_grasps
from whichone.manipulation.clearing import plan_clearing

STACK = [Block((0.12, 0.06, 0.04)), Block((0.05, 0.05, 0.04), (0, 0, 0.04)), Block((0.03,) * 3, (0, 0, 0.08))]


def by_fingers(view, thing):
    return plan_grasps(view, view.index_of(thing))


def clearing_of(*blocks, grasps_of=by_fingers, **camera):
    view = view_of(*blocks, **camera)
    return plan_clearing(view, view.objects[0], grasps_of)


def test_a_stack_is_taken_down_from_the_top_to_places_apart():
    clearing = clearing_of(*STACK)
    assert [removal.object.id for removal in clearing] == [2, 1]
    assert all(closes_on(removal.grasp, STACK[removal.object.id]) for removal in clearing)
    assert_clear([clearing[1].grasp], *STACK[:2])
    first, second = (np.array(removal.placements[0].pose.position_m) for removal in clearing)
    assert min(np.linalg.norm(first[:2]), np.linalg.norm(second[:2])) > 0.06 + 0.08
    assert np.linalg.norm((first - second)[:2]) > 0.04
    assert np.allclose((first[2], second[2]), (0.018, 0.023), atol=0.006)


def test_nothing_is_moved_for_a_free_object_or_for_one_that_is_too_wide():
    free, wide = clearing_of(STACK[0]), clearing_of(Block((0.12, 0.12, 0.05)))
    assert (len(free), free.reason, len(wide), wide.reason) == (0, None, 0, Refusal.TOO_WIDE)


def test_what_cannot_be_moved_is_named():
    clearing = clearing_of(Block((0.2, 0.14, 0.03)), Block((0.1, 0.1, 0.05), (0, 0, 0.03)))
    assert (len(clearing), clearing.reason, clearing.move_first) == (0, Refusal.TOO_WIDE, 1)


def test_what_is_near_a_person_is_not_cleared_away():
    def guarded(view, thing):
        return Grasps(reason=Refusal.PERSON, explanation="a hand") if thing.id == 1 else by_fingers(view, thing)

    clearing = clearing_of(*STACK[:2], grasps_of=guarded)
    assert (len(clearing), clearing.reason, clearing.pushes) == (0, Refusal.PERSON, ())


def test_a_neighbour_that_takes_the_room_is_set_aside():
    bar, neighbour = Block((0.05, 0.12, 0.04)), Block((0.04, 0.14, 0.08), (0.05, 0, 0))
    (removal,) = clearing_of(bar, neighbour, pitch_deg=70)
    assert closes_on(removal.grasp, neighbour)
    assert_clear([removal.grasp], bar, neighbour)


def test_what_lies_along_the_wall_of_a_tote_is_pushed_to_where_it_can_be_taken():
    def in_the_tote(bar):
        depth, masks, to_base = render([bar, walls], pitch_deg=85, distance=1.0)
        return look(depth, masks[:1], to_base)

    bar, walls = Block((0.05, 0.14, 0.03), (0.115, 0, 0.004)), tray(side=0.36, height=0.14)
    view = in_the_tote(bar)
    clearing = plan_clearing(view, view.objects[0], by_fingers)
    assert (len(clearing), clearing.reason) == (0, Refusal.BLOCKED)
    push = clearing.pushes[0]
    assert_clear([push.start], bar, *walls)
    at_the_end = gripper_points(push.start) + push.shift_m
    assert not any(wall.holds(at_the_end, slack=0.001).any() for wall in walls)
    assert bar.holds(gripper_points(push.start, palm=False) + np.multiply(push.shift_m, 0.4)).any()
    assert plan_grasps(in_the_tote(replace(bar, at=np.add(bar.at, np.multiply(push.shift_m, 0.8)))), 0)
    assert not plan_clearing(view, view.objects[0], by_fingers, SuctionCup()).pushes


def test_what_lies_across_a_shelf_is_turned_by_pushing_one_end_in():
    bar, board = Block((0.16, 0.03, 0.03), (0, 0.08, 0), yaw_deg=8), Block((0.8, 0.3, 0.02), (0, 0.05, 0.24))
    depth, masks, to_base = render([bar, board], pitch_deg=14, distance=0.9)
    view = look(depth, masks[:1], to_base)
    push = plan_clearing(view, view.objects[0], by_fingers).pushes[0]
    assert push.shift_m[1] > 0.06
    assert_clear([push.start], bar, board)
    fingers = gripper_points(push.start, palm=False) + np.multiply(push.shift_m, 0.5)
    assert fingers[bar.holds(fingers), 0].mean() > 0.03
