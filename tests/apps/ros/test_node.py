"""The node with its default parameters. Run these with .ci/ros.sh."""

import json
import os
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from apps.ros.harness import (
    COLOR,
    COMMAND,
    DEPTH,
    INFO,
    LATCHED,
    OPTICAL,
    OUTPUTS,
    PARAMETER_FILE,
    PATIENCE_S,
    RAW_TOPICS,
    SAMPLE,
    compressed,
    header,
    info_of,
    is_fresh,
    raw,
    robot_with_node,
    xyz,
)
from helpers.camera_files import units_of
from helpers.sample_truth import BOXES, POSITIONS_M
from rclpy.qos import DurabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage
from std_msgs.msg import String
from visualization_msgs.msg import Marker

from whichone.apps.ros.reports import Report
from whichone.base.poses import Pose, rigid
from whichone.frames.recordings import Capture


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    with robot_with_node(tmp_path_factory.mktemp("ros"), RAW_TOPICS, "--params-file", str(PARAMETER_FILE)) as robot:
        yield robot


def is_judged(result):
    return result["status"] != "error"


def is_near(result, name):
    return np.allclose(result["object"]["position_m"], POSITIONS_M[name], atol=0.03)


def test_without_a_camera_the_log_and_the_result_say_why(robot):
    robot.film(None, None)
    result = robot.say_until("the banana", lambda result: result["status"] == "error")
    assert "no usable frame" in result["message"]
    assert "no colour image has come" in robot.log.read_text()


def test_a_found_object_goes_out_on_every_topic_stamped_as_its_frame(robot):
    robot.film_frame(SAMPLE)
    result = robot.say_until("the banana", is_fresh(robot))
    assert is_near(result, "banana")
    for name in ("target", "grasps", "wrist_poses", "mask", "overlay"):
        assert robot.last(name).header == header(result["stamp_ns"])
    assert np.allclose(xyz(robot.last("target").pose), result["object"]["position_m"], atol=1e-4)
    grasp = result["grasps"]["ranked"][0]
    fingertips, wrist = xyz(robot.last("grasps").poses[0]), xyz(robot.last("wrist_poses").poses[0])
    assert np.linalg.norm(fingertips - POSITIONS_M["banana"]) < 0.1
    assert np.linalg.norm(fingertips - wrist) == pytest.approx(0.112, abs=1e-3)
    assert grasp["width_m"] < 0.08
    rows, columns = np.nonzero(np.reshape(robot.last("mask").data, (480, 640)))
    assert np.allclose((columns.min(), rows.min(), columns.max(), rows.max()), BOXES["banana"], atol=10)
    assert {marker.ns for marker in robot.last("markers").markers} == {"", "target", "grasps"}


def test_a_plan_of_several_steps_goes_out_in_order_and_only_on_its_cue(robot):
    robot.film_frame(SAMPLE)
    waiting = robot.say_until("when I say go, put the banana and the ball in the bowl", is_fresh(robot))
    assert (waiting["plan"], waiting["waiting_for"]) == ([], "go")
    result = robot.say("go")
    things = {each["object"]["id"]: each for each in result["candidates"]}
    assert (result["action"], [step["verb"] for step in result["plan"]]) == (None, ["place", "place"])
    for step, name in zip(result["plan"], ("banana", "tennis_ball"), strict=True):
        assert is_near(things[step["object_id"]], name)
        assert is_near(things[step["destination"]["object_ids"][0]], "bowl_green")


def test_no_old_target_outlives_a_not_found(robot):
    robot.film_frame(SAMPLE)
    robot.say_until("the banana", is_fresh(robot))
    robot.last("target"), robot.last("mask")
    assert robot.say_until("the elephant", is_judged)["status"] == "not_found"
    assert [marker.action for marker in robot.last("markers").markers] == [Marker.DELETEALL]
    assert robot.last("grasps").poses == []
    assert not np.any(robot.last("mask").data)
    assert not robot.heard["target"]
    for name in OUTPUTS:
        (publisher,) = robot.node.get_publishers_info_by_topic(f"/whichone/{name}")
        assert publisher.qos_profile.durability == DurabilityPolicy.VOLATILE


def test_a_question_is_answered_on_the_same_topic_and_a_later_frame(robot):
    robot.film_frame(SAMPLE)
    asked = robot.say_until("the mug", is_fresh(robot))
    assert (asked["status"], robot.last("question").data) == ("ambiguous", asked["question"]["text"])
    answered = robot.say_until("the red one", is_judged, new=False)
    assert is_near(answered, "mug_red")
    assert answered["object"]["id"] in [each["object"]["id"] for each in asked["candidates"][:3]]
    assert answered["text"] == "the mug"


def test_red_stays_red_as_bgr8_with_padded_rows_and_float_depth_40_ms_late(robot):
    depth = raw(np.where(SAMPLE.depth_m > 0, SAMPLE.depth_m, np.nan), "32FC1", padding=12)
    robot.film(raw(SAMPLE.rgb[..., ::-1], "bgr8", padding=5), depth, depth_late_s=0.04, depth_offset_s=0.04)
    assert is_near(robot.say_until("the red mug", is_fresh(robot)), "mug_red")


def test_zero_stamps_pair_by_arrival(robot):
    robot.film_frame(SAMPLE, stamped=False)
    assert is_near(robot.say_until("the red mug", is_fresh(robot)), "mug_red")


def test_stamps_far_apart_are_refused_with_the_gap(robot):
    robot.film_frame(SAMPLE, depth_offset_s=30)
    robot.say_until("the banana", lambda result: "s apart" in result["message"])
    assert "do not pair" in robot.log.read_text()


def test_a_stale_frame_is_refused(robot):
    robot.film_frame(SAMPLE)
    robot.say_until("the banana", is_fresh(robot))
    robot.film(None, None)
    result = robot.say_until("the banana", lambda result: result["status"] == "error")
    assert "stale" in result["message"]
    assert robot.last("grasps").poses == []
    assert result["frame_id"] == robot.last("grasps").header.frame_id == OPTICAL


def test_depth_from_another_camera_is_refused(robot):
    robot.film_frame(SAMPLE)
    publisher = robot.node.create_publisher(CameraInfo, DEPTH.replace("image_raw", "camera_info"), LATCHED)
    publisher.publish(info_of(replace(SAMPLE.camera, fx=390, fy=390)))
    result = robot.say_until("the banana", lambda result: "two cameras" in result["message"])
    assert (result["status"], robot.last("grasps").poses) == ("error", [])
    publisher.publish(robot.info)
    assert is_near(robot.say_until("the banana", is_judged), "banana")


def test_a_name_is_taught_found_listed_and_forgotten(robot):
    robot.film_frame(SAMPLE)
    ball = robot.say_until("the ball", is_fresh(robot))["object"]["id"]
    assert robot.call("teach", text="rex").word.views == 1
    assert robot.call("teach", text="fetchy", means="rex").word.kind == "synonym"
    assert is_near(robot.say_until("fetchy", is_judged), "tennis_ball")
    assert robot.say_until("the elephant", is_judged)["status"] == "not_found"
    for fields, cause in (({}, "found no object"), ({"object_ids": [999]}, "no object 999")):
        refused = robot.call("teach", text="rex", **fields)
        assert (refused.success, cause in refused.message) == (False, True)
    assert robot.call("teach", text="rex", object_ids=[ball]).success
    assert [word.text for word in robot.call("list_words").words] == ["fetchy", "rex"]
    assert [robot.call("forget", text=text).success for text in ("fetchy", "rex", "rex")] == [True, True, False]
    assert robot.call("list_words").words == []


def test_plain_text_and_malformed_json(robot):
    robot.film_frame(SAMPLE)
    robot.say_until("the banana", is_fresh(robot))
    for data in ('{"text": ', "the banana"):
        robot.heard.clear()
        robot.text.publish(String(data=data))
        result = json.loads(robot.last("result").data)
        assert (result["request_id"] is None) == (data != "the banana")


def test_standard_messages_alone_and_following_with_a_best_effort_camera_on_remapped_compressed_topics(tmp_path):
    kinds = {"/c/compressed": CompressedImage, "/d/compressedDepth": CompressedImage, "/i": CameraInfo}
    topics = [(name, kind, qos_profile_sensor_data) for name, kind in kinds.items()]
    arguments = ["-r", f"{COLOR}:=/c/compressed", "-r", f"{INFO}:=/i", "-r", "__node:=second"]
    arguments += ["-p", "depth_topic:=/d/compressedDepth", "-p", "follow:=true", "-p", "max_age_s:=2"]

    def film(shift_px):
        bgr, depth = np.roll(SAMPLE.rgb[..., ::-1], shift_px, 1), np.roll(units_of(SAMPLE), shift_px, 1)
        robot.film(
            compressed(bgr, ".jpg", "rgb8; jpeg compressed bgr8"),
            compressed(depth, ".png", "16UC1; compressedDepth png", bytes(12)),
        )

    without_workspace = os.environ | {"PYTHONPATH": ""}
    with robot_with_node(tmp_path, topics, *arguments, namespace="/second", env=without_workspace) as robot:
        assert "until whichone_msgs is built" in robot.log.read_text()
        film(0)
        first = robot.say_until("the red mug", is_fresh(robot))
        assert is_near(first, "mug_red")
        film(20)

        def has_moved():
            latest = robot.results(first["request_id"])[-1]["object"]
            return (
                latest and latest["id"] == first["object"]["id"] and latest["box"][0] > first["object"]["box"][0] + 15
            )

        robot.run_until(has_moved)


def test_poses_in_a_base_that_tf_has_no_name_for_go_out_in_the_optical_frame():
    report = Report(None, None, None, Capture(SAMPLE, 0, OPTICAL), target_frame="")
    in_base = Pose.from_matrix(SAMPLE.camera_to_base @ rigid(np.eye(3), (0.1, 0.2, 0.8)), frame="base")
    assert report.header.frame_id == OPTICAL
    assert np.allclose(xyz(report.pose(in_base)), (0.1, 0.2, 0.8))


def test_a_bad_parameter_is_one_line():
    command = [*COMMAND, "--ros-args", "--disable-external-lib-logs", "-p", "speaker:=up"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert "speaker" in run.stderr
