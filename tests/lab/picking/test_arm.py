"""The arm and its world. Nothing here needs a pretrained model."""

from dataclasses import replace

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from whichone.base.errors import InputError
from whichone.lab.picking.arm import READY, Kinematics, Servos
from whichone.lab.picking.cell import Cell, Conditions, Setup
from whichone.lab.picking.fine_shapes import with_fine_shape
from whichone.lab.picking.free_sentences import free_sentence
from whichone.lab.picking.furnishing import stocked_shelf
from whichone.lab.picking.panda import CUP, FINGERTIPS, GRIPPER, PREFIX, panda_spec
from whichone.lab.picking.robot import Robot
from whichone.lab.picking.targets import has_narrow_part, may_be_asked_for
from whichone.lab.picking.tasks import OBJECT_COUNTS, Difficulty, Wording, draw_task
from whichone.lab.sim import Catalogue, Item, Placement, Viewpoint, meshes, paints
from whichone.lab.sim.items import Body
from whichone.manipulation import plan_base_pose, plan_grasps, plan_placement_on
from whichone.manipulation.clearing import plan_clearing
from whichone.perception import Perceiver


def block(*size_m):
    body = Body(meshes.joined(meshes.cuboid(size_m, paints.plain((200, 30, 30)))))
    return Item(name="block", category="block", mesh_id="block", source=body)


def first(category):
    return Catalogue.procedural().by_category()[category][0]


def cell_and_view(models, *placements, robot=None, gripper=GRIPPER):
    cell = Cell(
        Setup(placements, Viewpoint.looking_at(distance_m=0.75, pitch_deg=50, yaw_deg=15)), robot=robot, gripper=gripper
    )
    frame, shot = cell.photograph()
    return cell, Perceiver(models).look(frame, masks=shot.masks)


def fingertips(spec, angles):
    model = spec.compile()
    data = mujoco.MjData(model)
    data.qpos[:7] = angles
    mujoco.mj_kinematics(model, data)
    return np.c_[data.site(FINGERTIPS).xmat.reshape(3, 3), data.site(FINGERTIPS).xpos]


def test_at_zero_the_arm_has_frankas_published_flange_position():
    assert fingertips(panda_spec(), 0)[:, 3] == pytest.approx((0.088, 0, 0.926 - 0.112))


def test_our_arm_moves_as_menageries_does(shared):
    angles = np.random.default_rng(0).uniform(-1.5, 1.5, 7)
    theirs = panda_spec(shared / "assets/robots/franka_emika_panda")
    assert fingertips(panda_spec(), angles) == pytest.approx(fingertips(theirs, angles), abs=1e-6)


@pytest.mark.parametrize(("content", "cause"), [("<mujoco/>", "has no joint1"), ("<robot", "cannot load")])
def test_another_robot_file_is_refused(tmp_path, content, cause):
    (tmp_path / "panda.xml").write_text(content)
    with pytest.raises(InputError, match=cause):
        panda_spec(tmp_path)


def test_a_grasp_of_a_4_cm_cube_carried_out_from_the_docs_alone_lifts_it(models):
    """Uses only plain numbers from the grasp, as a robot's own program would."""
    cell, view = cell_and_view(models, Placement.upright(block(0.04, 0.04, 0.04), 0.05, 0, yaw_deg=25))
    grasp, undersides_m = plan_grasps(view, 0)[0], cell.undersides_m()
    kinematics, servos = Kinematics(), Servos(cell.world.model, cell.world.data)
    axes = Rotation.from_quat(grasp.wrist_pose.orientation_xyzw).as_matrix()
    tips_m = np.add(grasp.wrist_pose.position_m, 0.112 * axes[:, 2]) - cell.foot_to_base[:3, 3]

    def move_to(position_m):
        pose = np.r_[np.c_[axes, position_m], [[0, 0, 0, 1]]]
        servos.follow([servos.angles, kinematics.solve(pose, servos.angles)], 1.0)

    servos.start_at(READY)
    servos.open(grasp.opening_m)
    move_to(tips_m - 0.1 * axes[:, 2])
    move_to(tips_m)
    servos.squeeze()
    move_to(np.add(tips_m, (0, 0, 0.1)))
    assert cell.lifted(undersides_m) == [0]

    servos.open(0.08)
    servos.wait(0.5)
    assert cell.lifted(undersides_m) == [], "only the fingers held it"


@pytest.mark.parametrize("category", ["bowl", "mug", "pen", "apple", "bottle", "tape"])
def test_everyday_shapes_are_lifted(models, category):
    cell, view = cell_and_view(models, Placement.upright(first(category), 0, 0, yaw_deg=40))
    robot, undersides_m = Robot(cell), cell.undersides_m()
    robot.pick(next(robot.reaches(plan_grasps(view, 0), view, view.objects[0])))
    assert cell.lifted(undersides_m) == [0]


def test_a_large_ball_is_too_wide_though_its_far_side_is_hidden(models):
    ball = first("ball")
    assert ball.body.size_m.min() > 0.095
    assert plan_grasps(cell_and_view(models, Placement.upright(ball, 0, 0))[1], 0).reason == "too_wide"


def test_menageries_arm_lifts_a_mug(models, shared):
    panda = shared / "assets/robots/franka_emika_panda/panda.xml"
    cell, view = cell_and_view(models, Placement.upright(first("mug"), 0, 0), robot=panda)
    robot, undersides_m = Robot(cell), cell.undersides_m()
    robot.pick(next(robot.reaches(plan_grasps(view, 0), view, view.objects[0])))
    assert cell.lifted(undersides_m) == [0]


def test_a_cube_is_put_in_a_bowl(models):
    bowl = Placement.upright(first("bowl"), -0.12, 0)
    cell, view = cell_and_view(models, Placement.upright(block(0.03, 0.03, 0.03), 0.15, 0), bowl)
    robot = Robot(cell)
    reach = next(robot.reaches(plan_grasps(view, 0), view, view.objects[0]))
    way = robot.way_to(reach, plan_placement_on(view, 0, 1, inside=True, grasp=reach.grasp)[0])
    robot.pick(reach)
    robot.place(reach, way)
    cube_m, bowl_m = (placement.centre_m for placement in cell.world.placements)
    assert bowl_m == pytest.approx(bowl.centre_m, abs=0.005)
    assert cube_m[:2] == pytest.approx(bowl_m[:2], abs=0.03)
    assert cube_m[2] < bowl.item.body.size_m[2]


def test_a_bowl_is_put_on_a_plate(models):
    plate = Placement.upright(first("plate"), -0.13, 0)
    cell, view = cell_and_view(models, Placement.upright(first("bowl"), 0.14, 0), plate)
    robot = Robot(cell)
    reach = next(robot.reaches(plan_grasps(view, 0), view, view.objects[0]))
    way = robot.way_to(reach, plan_placement_on(view, 0, 1, grasp=reach.grasp)[0])
    robot.pick(reach)
    robot.place(reach, way)
    bowl = cell.world.placements[0]
    assert bowl.is_upright and 0.002 < bowl.points_m[:, 2].min() < plate.item.body.size_m[2]
    assert bowl.centre_m[:2] == pytest.approx(plate.centre_m[:2], abs=0.03)


def test_a_cup_lifts_a_book_and_does_not_seal_over_its_edge(models):
    cell, view = cell_and_view(models, Placement.upright(first("book"), 0, 0), gripper=CUP)
    robot, undersides_m, grasp = Robot(cell), cell.undersides_m(), plan_grasps(view, 0, gripper=CUP)[0]
    x, y, z = grasp.pose.position_m
    edge_y = cell.world.placements[0].points_m[:, 0].max()  # The base's y is the world's x.
    for position_m, lifted in (((x, edge_y - 0.005, z), []), ((x, y, z), [0])):
        robot.pick(
            next(
                robot.reaches([replace(grasp, pose=replace(grasp.pose, position_m=position_m))], view, view.objects[0])
            )
        )
        assert (cell.lifted(undersides_m), robot.holds) == (lifted, bool(lifted))


@pytest.mark.parametrize("gripper", [GRIPPER, CUP], ids=["jaws", "suction"])
def test_a_box_comes_out_of_a_shelf_and_the_arm_touches_no_board(models, gripper):
    shelf, (placed,), viewpoint = stocked_shelf([block(0.05, 0.05, 0.12)], np.random.default_rng(1))
    spot = next(
        spot for spot in shelf.spots if (spot.low_m < placed.centre_m).all() and (placed.centre_m < spot.high_m).all()
    )
    box = Placement.upright(placed.item, spot.foot_m[0], spot.low_m[1] + 0.12, z_m=spot.low_m[2])
    cell = Cell(Setup((box,), viewpoint, fixture=shelf), gripper=gripper)
    (frame, shot), model, data, touched = cell.photograph(), cell.world.model, cell.world.data, set()
    view = Perceiver(models).look(frame, masks=shot.masks)
    view = view.for_planning(view.objects[0])

    def watch():
        for pair in model.geom_bodyid[data.contact.geom]:
            names = sorted(model.body(body).name for body in pair)
            touched.update(set(names) if any(name.startswith(PREFIX) for name in names) else ())

    robot, undersides_m = Robot(cell, watch=watch), cell.undersides_m()
    robot.pick(next(robot.reaches(plan_grasps(view, 0, gripper=gripper), view, view.objects[0])))
    assert cell.lifted(undersides_m) == [0]
    assert cell.world.placements[0].points_m[:, 1].max() < spot.low_m[1]
    assert {name for name in touched if not name.startswith(PREFIX)} <= {"object0"}


def test_a_push_slides_a_block_away_from_a_neighbour_that_is_too_wide_to_move(models):
    small = Placement.upright(block(0.05, 0.1, 0.03), 0, 0)
    cell, view = cell_and_view(models, small, Placement.upright(block(0.12, 0.14, 0.1), -0.095, 0))
    clearing = plan_clearing(view, view.objects[0], lambda left, one: plan_grasps(left, left.index_of(one)))
    robot, centres_m, push = Robot(cell), cell.centres_m(), clearing.pushes[0]
    robot.push(next(robot.reaches([push.start], view, push.object, push.shift_m)))
    assert not clearing
    assert np.linalg.norm(np.subtract(*cell.centres_m())) > np.linalg.norm(np.subtract(*centres_m)) + 0.03


def test_the_cart_drives_to_face_an_object(models):
    cell, view = cell_and_view(models, Placement.upright(block(0.05, 0.05, 0.05), 0.2, 0.1))
    goal = plan_base_pose(view, 0)
    Robot(cell).drive(goal.pose)
    ahead_m, left_m, *_ = np.linalg.inv(cell.base_to_world) @ (0.2, 0.1, 0, 1)
    assert (ahead_m, left_m) == pytest.approx((goal.distance_m, 0), abs=0.01)
    assert cell.base_to_world[2, 3] == pytest.approx(-cell.world.room.table_height_m, abs=0.02)


def test_the_list_of_targets_follows_from_the_mesh():
    assert has_narrow_part(Placement.upright(block(0.2, 0.07, 0.03), 0, 0))
    assert has_narrow_part(Placement.upright(first("bowl"), 0, 0))
    assert not has_narrow_part(Placement.upright(block(0.2, 0.09, 0.03), 0, 0))
    assert has_narrow_part(Placement(block(0.2, 0.09, 0.03), np.zeros(3), Rotation.from_euler("x", 90, degrees=True)))
    cell = Cell(Setup((Placement.upright(first("glass"), 0, 0),), Viewpoint.looking_at()))
    assert not may_be_asked_for(cell, 0)


def test_a_ring_keeps_its_hole():
    tape = first("tape")
    for corners_m in with_fine_shape(tape).body.pieces_m:
        assert np.linalg.norm(corners_m[:, :2].mean(axis=0)) > 0.25 * tape.body.size_m[0]


@pytest.mark.parametrize("difficulty", Difficulty)
def test_a_task_names_one_target_that_the_arm_does_not_hide(difficulty):
    task = draw_task(
        Conditions(Catalogue.procedural(), rows_px=480), np.random.default_rng(0), difficulty, Wording.FREE
    )
    assert OBJECT_COUNTS[difficulty][0] <= len(task.cell.world.items) <= OBJECT_COUNTS[difficulty][1]
    (step,) = task.steps
    assert task.graph.ids(task.graph.run(step.phrase)[0].possible) == (step.target.id,)
    sentences = {free_sentence(step.phrase, np.random.default_rng(seed)) for seed in range(10)}
    assert len(sentences) > 5
    assert all(step.target.item.category in sentence and "{" not in sentence for sentence in sentences)

    without_arm = type(task.cell.world)(task.cell.world.placements).render(task.shot.viewpoint, sensor=None)
    assert (without_arm.instances == task.shot.instances).all()
