"""The action, for a camera on a moving wrist. The node runs in a namespace, started as the launch file starts it."""

import itertools
import os
import shlex
from pathlib import Path

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from apps.ros.harness import (
    COMMAND,
    LATCHED,
    OPTICAL,
    PARAMETER_FILE,
    RAW_TOPICS,
    header,
    is_fresh,
    raw,
    robot_with_node,
    xyz,
)
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from helpers import solid_scenes
from helpers.solid_scenes import Block
from sensor_msgs.msg import Image
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from whichone import Frame
from whichone.base.poses import Pose, rigid

BLOCKS = {
    "left": (Block((0.05, 0.05, 0.05), (-0.15, 0, 0)), (200, 30, 30)),
    "right": (Block((0.05, 0.05, 0.05), (0.15, 0, 0)), (200, 30, 30)),
    "blue": (Block((0.05, 0.05, 0.05), (0, 0.12, 0)), (30, 30, 200)),
}
TABLE = rigid([[0, 1, 0], [-1, 0, 0], [0, 0, 1]], (0.5, 0.1, -0.05))
"""In base_link."""
MOUNT = rigid([[0, -1, 0], [1, 0, 0], [0, 0, 1]], (0.05, 0, 0.03))
VELOCITY_M_S = np.array([0.3, -0.4, 0])


def truth(name):
    block = BLOCKS[name][0]
    return (TABLE @ (*block.at[:2], block.size[2] / 2, 1))[:3]


def view(**camera):
    depth_m, masks, to_table = solid_scenes.render([block for block, _ in BLOCKS.values()], **camera)
    rgb = np.full((*depth_m.shape, 3), 170, np.uint8)
    for mask, (_, colour) in zip(masks, BLOCKS.values(), strict=True):
        rgb[mask] = colour
    return Frame(rgb, depth_m, solid_scenes.CAMERA, TABLE @ to_table), dict(zip(BLOCKS, masks, strict=True))


def link(parent, child, matrix, stamp_ns):
    pose = Pose.from_matrix(matrix, frame="base")
    transform = Transform(
        translation=Vector3(**dict(zip("xyz", pose.position_m, strict=True))),
        rotation=Quaternion(**dict(zip("xyzw", pose.orientation_xyzw, strict=True))),
    )
    return TransformStamped(header=header(stamp_ns, parent), child_frame_id=child, transform=transform)


class Wrist:
    """Sways to and fro. No transform has an image's stamp, and the nearest one is a centimetre off."""

    def __init__(self, robot):
        views = [view(pitch_deg=50 + 1.5 * step, roll_deg=step, distance=0.7 - 0.01 * step) for step in range(5)]
        self.robot, self.views = robot, itertools.cycle(views + views[-2:0:-1])
        self.publishes_tf, self.holds = True, None
        self.tf = robot.node.create_publisher(TFMessage, "/tf", 10)
        self.masks = robot.node.create_publisher(Image, "/left_arm/robot_mask", 2)
        static = robot.node.create_publisher(TFMessage, "/tf_static", LATCHED)
        static.publish(TFMessage(transforms=[link("hand", OPTICAL, MOUNT, 0)]))

    def __call__(self, stamp_ns):
        frame, masks = next(self.views)
        self.robot.film_frame(frame)
        mask = raw(masks.get(self.holds, np.zeros(frame.shape)).astype(np.uint8), "mono8")
        mask.header = header(stamp_ns)
        self.masks.publish(mask)
        for offset_s in (-0.02, 0.03) if self.publishes_tf else ():
            hand = rigid(np.eye(3), offset_s * VELOCITY_M_S) @ frame.camera_to_base @ np.linalg.inv(MOUNT)
            self.tf.publish(TFMessage(transforms=[link("base_link", "hand", hand, stamp_ns + round(offset_s * 1e9))]))


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm")
    (folder / "whichone").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND[:-1])} "$@"\n')
    (folder / "whichone").chmod(0o755)
    (folder / "arm.yaml").write_text(
        PARAMETER_FILE.read_text()
        .replace('target_frame: ""', "target_frame: base_link")
        .replace('robot_mask_topic: ""', "robot_mask_topic: robot_mask")
    )
    with robot_with_node(
        folder,
        RAW_TOPICS,
        *("-r", "__ns:=/left_arm", "--params-file", str(folder / "arm.yaml")),
        namespace="/left_arm/whichone",
        command=[str(Path(os.environ["COLCON_PREFIX_PATH"]) / "lib" / "whichone_ros" / "node")],
        env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"},
    ) as robot:
        robot.listen("detections", Detection3DArray)
        robot.listen("/diagnostics", DiagnosticArray)
        robot.before_shot = Wrist(robot)
        yield robot


@pytest.fixture
def robot(arm):
    arm.before_shot.publishes_tf, arm.before_shot.holds = True, None
    arm.say_until("the blue thing", is_fresh(arm))
    return arm


def asked(robot, text="pick up the red thing"):
    goal = robot.send_goal(text)
    assert robot.last("feedback").question
    return goal


def test_a_goal_asks_is_answered_and_ends_in_base_link_while_the_camera_moves(robot):
    goal = asked(robot)
    question = robot.last("feedback")
    assert (question.status, question.objects, question.plan, question.grasps) == ("ambiguous", [], [], [])
    robot.stamps_ns.clear()
    robot.run_until(lambda: len(robot.stamps_ns) > 2)
    robot.heard.clear()
    answered = robot.call("answer", text="the left one").result
    status, result = robot.end_of(goal)
    assert (status, result) == (GoalStatus.STATUS_SUCCEEDED, answered)
    assert result.header.frame_id == "base_link"
    assert result.header.stamp != question.header.stamp
    (thing,), (step,), grasp = result.objects, result.plan, result.grasps[0]
    assert np.linalg.norm(xyz(thing.pose) - truth("left")) < 0.002
    assert (step.verb, step.object) == ("pick", thing)
    assert np.linalg.norm(xyz(grasp.pose) - truth("left")) < 0.03
    assert xyz(grasp.pregrasp_wrist_pose)[2] > xyz(grasp.wrist_pose)[2] > xyz(grasp.pose)[2]

    assert (robot.last("target").header, robot.last("target").pose) == (result.header, thing.pose)
    assert robot.last("wrist_poses").poses[0] == grasp.wrist_pose
    assert robot.last("detections").detections[0].bbox.center == thing.pose
    assert robot.last("mask").header.frame_id == OPTICAL
    outline = next(marker for marker in robot.last("markers").markers if marker.ns == "grasps").points
    assert np.allclose(np.mean([(tip.x, tip.y, tip.z) for tip in outline[0:4:2]], axis=0), xyz(grasp.pose), atol=1e-3)


def test_a_cancelled_goal_leaves_nothing_to_answer(robot):
    goal = asked(robot)
    robot.wait_for(goal.cancel_goal_async())
    status, result = robot.end_of(goal)
    assert (status, result.status, result.header.frame_id) == (GoalStatus.STATUS_CANCELED, "error", "base_link")
    late = robot.call("answer", text="the left one").result
    assert ("no open request" in late.message, late.grasps) == (True, [])


def test_a_goal_that_is_cancelled_at_once_never_starts_on_its_cue(robot):
    goal = robot.send_goal("when I say go, pick up the blue thing")
    robot.wait_for(goal.cancel_goal_async())
    assert robot.end_of(goal)[0] == GoalStatus.STATUS_CANCELED
    assert robot.say("go")["plan"] == []


def test_a_goal_waits_for_its_cue_which_may_come_on_the_topic(robot):
    goal = robot.send_goal("when I say go, pick up the blue thing")
    assert (robot.last("feedback").waiting_for, robot.last("feedback").plan) == ("go", [])
    robot.say("go")
    assert [step.verb for step in robot.end_of(goal)[1].plan] == ["pick"]


def test_a_newer_goal_replaces_an_open_one_and_a_prohibition_gets_no_grasp(robot):
    first = asked(robot)
    second = robot.send_goal("don't pick up the blue thing")
    (status, replaced), (other_status, forbidden) = robot.end_of(first), robot.end_of(second)
    assert status == other_status == GoalStatus.STATUS_ABORTED
    assert "replaced" in replaced.message
    assert (forbidden.status, forbidden.plan, forbidden.grasps) == ("not_understood", [], [])


def test_placements_are_in_base_link(robot):
    _, result = robot.end_of(robot.send_goal("put the blue thing in front of the leftmost red thing"))
    best = result.placements[0]
    assert xyz(best.pose)[0] < truth("left")[0] - 0.05
    assert xyz(best.pose)[2] == pytest.approx(truth("blue")[2] + 0.003, abs=0.003)
    assert np.allclose(xyz(best.pose) - truth("blue"), (best.shift.x, best.shift.y, best.shift.z), atol=0.003)
    robot.run_until(lambda: any(each.poses[:1] == [best.pose] for each in robot.heard["placements"]))


def test_what_the_robot_mask_covers_gets_no_grasp(robot):
    assert robot.last("grasps").poses
    robot.before_shot.holds = "blue"
    result = robot.say_until("the blue thing", is_fresh(robot))
    assert result["object"] is None or result["grasps"]["reason"] == "robot"


def test_stale_tf_is_an_error_in_the_result_and_in_the_diagnostics(robot):
    def diagnosed(level, words):
        statuses = (each.status[0] for each in robot.heard["/diagnostics"])
        return any((s.name, s.level) == ("left_arm/whichone: camera", level) and words in s.message for s in statuses)

    robot.run_until(lambda: diagnosed(DiagnosticStatus.OK, "ready"))
    robot.before_shot.publishes_tf = False
    robot.run_until(lambda: diagnosed(DiagnosticStatus.ERROR, "base_link to hand is stale"))
    status, result = robot.end_of(robot.send_goal("pick up the blue thing"))
    assert (status, result.status, result.grasps) == (GoalStatus.STATUS_ABORTED, "error", [])
    assert "base_link to hand is stale" in result.message
