"""`whichone ros` in a process of its own, driven through real rclpy. Run these with .ci/ros.sh."""

import array
import itertools
import json
import signal
import socket
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pytest
from helpers.camera_files import matrix_of, units_of
from helpers.sample_truth import BOXES, POSITIONS_M

from whichone import Frame

rclpy = pytest.importorskip("rclpy", reason="needs rclpy; .ci/ros.sh installs it and runs these tests")
if [name for _, name in socket.if_nameindex()] != ["lo"]:
    pytest.skip("runs only where loopback is the sole network, as under .ci/ros.sh", allow_module_level=True)

from geometry_msgs.msg import PoseArray, PoseStamped  # noqa: E402
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data  # noqa: E402
from rclpy.time import Time  # noqa: E402
from sensor_msgs.msg import CameraInfo, CompressedImage, Image  # noqa: E402
from std_msgs.msg import Header, String  # noqa: E402
from visualization_msgs.msg import Marker, MarkerArray  # noqa: E402

SAMPLE = Frame.sample()
PARAMETER_FILE = Path(__file__).parents[3] / "docs" / "whichone.yaml"
COLOR, DEPTH, INFO = (
    f"/camera/camera/{name}" for name in ("color/image_raw", "aligned_depth_to_color/image_raw", "color/camera_info")
)
OUTPUTS = {
    "result": String,
    "question": String,
    "target": PoseStamped,
    "grasps": PoseArray,
    "wrist_poses": PoseArray,
    "mask": Image,
    "overlay": Image,
    "markers": MarkerArray,
}
RELIABLE, LATCHED = QoSProfile(depth=2), QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
PATIENCE_S = 120


def header(stamp_ns):
    return Header(stamp=Time(nanoseconds=stamp_ns).to_msg(), frame_id="camera_color_optical_frame")


def raw(pixels, encoding, *, padding=0):
    rows = np.pad(np.ascontiguousarray(pixels).view(np.uint8).reshape(480, -1), ((0, 0), (0, padding)))
    return Image(height=480, width=640, encoding=encoding, step=rows.shape[1], data=array.array("B", rows.tobytes()))


def compressed(pixels, suffix, form, prefix=b""):
    return CompressedImage(format=form, data=array.array("B", prefix + cv2.imencode(suffix, pixels)[1].tobytes()))


class Robot:
    """A camera, and a listener to all that the node says."""

    def __init__(self, log, namespace, topics):
        self.node, self.log, self.heard = rclpy.create_node("robot"), log, defaultdict(list)
        self.numbers, self.stamps_ns, self.namespace = itertools.count(), set(), namespace
        for name, kind in OUTPUTS.items():
            self.node.create_subscription(kind, f"{namespace}/{name}", partial(self._hear, name), 10)
        self.text = self.node.create_publisher(String, f"{namespace}/request", 10)
        self.publishers = [self.node.create_publisher(kind, name, qos) for name, kind, qos in topics]
        self.film(None, None)

    def _hear(self, name, message):
        self.heard[name].append(message)

    def film(self, colour, depth, *, stamped=True, depth_late_s=0.0, depth_offset_s=0.0):
        self.images, self.timing = (colour, depth), (stamped, depth_late_s, depth_offset_s)

    def run_until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, self.log.read_text()
            self._shoot()
            pause_ends = time.monotonic() + 0.1
            while time.monotonic() < pause_ends:
                rclpy.spin_once(self.node, timeout_sec=0.02)

    def _shoot(self):
        (colour, depth), (stamped, late_s, offset_s) = self.images, self.timing
        if colour is None:
            return
        stamp_ns = self.node.get_clock().now().nanoseconds * stamped
        self.stamps_ns.add(stamp_ns)
        colour.header, depth.header = header(stamp_ns), header(stamp_ns + round(offset_s * 1e9))
        self.publishers[2].publish(CameraInfo(header=colour.header, width=640, height=480, k=matrix_of(SAMPLE.camera)))
        self.publishers[0].publish(colour)
        time.sleep(late_s)
        self.publishers[1].publish(depth)

    def say(self, text, **fields):
        """The result that echoes the request's id."""
        self.heard.clear()
        id_ = f"request-{next(self.numbers)}"
        self.text.publish(String(data=json.dumps({"id": id_, "text": text, **fields})))
        self.run_until(
            lambda: self.results(id_) and all(self.heard[name] for name in ("markers", "grasps", "wrist_poses"))
        )
        return self.results(id_)[0]

    def say_until(self, text, wanted, *, new=True):
        """The node may yet hold an earlier frame, and on a busy machine DDS stalls large images for seconds."""
        deadline = time.monotonic() + PATIENCE_S
        while not wanted(result := self.say(text, new=new)):
            assert time.monotonic() < deadline, result["message"]
        return result

    def results(self, id_):
        return [result for each in self.heard["result"] if (result := json.loads(each.data))["request_id"] == id_]

    def last(self, name):
        self.run_until(lambda: self.heard[name])
        return self.heard[name][-1]


@contextmanager
def robot_with_node(folder, topics, *arguments, namespace="/whichone"):
    log = folder / "node.log"
    command = [sys.executable, "-m", "whichone", "ros", "--ros-args", "--disable-external-lib-logs", *arguments]
    with log.open("w") as stream, subprocess.Popen(command, stdout=stream, stderr=stream) as process:
        robot = Robot(log, namespace, topics)
        try:
            robot.run_until(lambda: process.poll() is not None or robot.text.get_subscription_count())
            assert process.poll() is None, log.read_text()
            robot.run_until(lambda: "no usable frame" in log.read_text())
            yield robot
        finally:
            robot.node.destroy_node()
            process.send_signal(signal.SIGINT)
            try:
                process.wait(PATIENCE_S)
            finally:
                process.kill()
    assert (process.returncode, "Traceback" in log.read_text()) == (0, False), log.read_text()


@pytest.fixture(scope="module", autouse=True)
def ros():
    rclpy.init(args=["test", "--ros-args", "--disable-external-lib-logs"])
    yield
    rclpy.shutdown()


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    topics = [(COLOR, Image, RELIABLE), (DEPTH, Image, RELIABLE), (INFO, CameraInfo, LATCHED)]
    with robot_with_node(tmp_path_factory.mktemp("ros"), topics, "--params-file", str(PARAMETER_FILE)) as robot:
        yield robot


def film_sample(robot, **timing):
    robot.film(raw(SAMPLE.rgb, "rgb8"), raw(units_of(SAMPLE), "16UC1"), **timing)


def is_fresh(robot):
    robot.stamps_ns.clear()
    return lambda result: result.get("stamp_ns") in robot.stamps_ns


def is_judged(result):
    return result["status"] != "error"


def is_near(result, name):
    return np.allclose(result["object"]["position_m"], POSITIONS_M[name], atol=0.03)


def xyz(pose):
    return np.array([pose.position.x, pose.position.y, pose.position.z])


def test_without_a_camera_the_log_and_the_result_say_why(robot):
    robot.film(None, None)
    result = robot.say_until("the banana", lambda result: result["status"] == "error")
    assert "no usable frame" in result["message"]
    assert "no colour image has come" in robot.log.read_text()


def test_a_found_object_goes_out_on_every_topic_stamped_as_its_frame(robot):
    film_sample(robot)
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
    film_sample(robot)
    waiting = robot.say_until("when I say go, put the banana and the ball in the bowl", is_fresh(robot))
    assert (waiting["plan"], waiting["waiting_for"]) == ([], "go")
    result = robot.say("go")
    things = {each["object"]["id"]: each for each in result["candidates"]}
    assert (result["action"], [step["verb"] for step in result["plan"]]) == (None, ["place", "place"])
    for step, name in zip(result["plan"], ("banana", "tennis_ball"), strict=True):
        assert is_near(things[step["object_id"]], name)
        assert is_near(things[step["destination"]["object_ids"][0]], "bowl_green")


def test_no_old_target_outlives_a_not_found(robot):
    film_sample(robot)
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
    film_sample(robot)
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
    film_sample(robot, stamped=False)
    assert is_near(robot.say_until("the red mug", is_fresh(robot)), "mug_red")


def test_stamps_far_apart_are_refused_with_the_gap(robot):
    film_sample(robot, depth_offset_s=30)
    robot.say_until("the banana", lambda result: "s apart" in result["message"])
    assert "do not pair" in robot.log.read_text()


def test_a_stale_frame_is_refused(robot):
    film_sample(robot)
    robot.say_until("the banana", is_fresh(robot))
    robot.film(None, None)
    result = robot.say_until("the banana", lambda result: result["status"] == "error")
    assert "stale" in result["message"]
    assert robot.last("grasps").poses == []


def test_plain_text_and_malformed_json(robot):
    film_sample(robot)
    robot.say_until("the banana", is_fresh(robot))
    for data in ('{"text": ', "the banana"):
        robot.heard.clear()
        robot.text.publish(String(data=data))
        result = json.loads(robot.last("result").data)
        assert (result["request_id"] is None) == (data != "the banana")


def test_a_best_effort_camera_on_remapped_compressed_topics_and_following(tmp_path):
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

    with robot_with_node(tmp_path, topics, *arguments, namespace="/second") as robot:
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


def test_a_bad_parameter_is_one_line():
    command = [
        sys.executable,
        "-m",
        "whichone",
        "ros",
        "--ros-args",
        "--disable-external-lib-logs",
        "-p",
        "speaker:=up",
    ]
    run = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert "speaker" in run.stderr
