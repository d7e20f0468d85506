"""`whichone ros` in a process of its own, and a robot that drives it through real rclpy, as under .ci/ros.sh."""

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
import rclpy
from geometry_msgs.msg import PoseArray, PoseStamped
from helpers.camera_files import matrix_of, units_of
from rclpy.action import ActionClient
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header, String
from visualization_msgs.msg import MarkerArray
from whichone_msgs.action import Find
from whichone_msgs.srv import Answer, Forget, ListWords, Teach

from whichone import Frame

SAMPLE = Frame.sample()
OPTICAL = "camera_color_optical_frame"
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
    "placements": PoseArray,
    "mask": Image,
    "overlay": Image,
    "markers": MarkerArray,
}
SERVICES = {"answer": Answer, "teach": Teach, "forget": Forget, "list_words": ListWords}
RELIABLE, LATCHED = QoSProfile(depth=2), QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
RAW_TOPICS = [(COLOR, Image, RELIABLE), (DEPTH, Image, RELIABLE), (INFO, CameraInfo, LATCHED)]
COMMAND = [sys.executable, "-m", "whichone", "ros"]
PATIENCE_S = 120


def header(stamp_ns, frame_id=OPTICAL):
    return Header(stamp=Time(nanoseconds=stamp_ns).to_msg(), frame_id=frame_id)


def raw(pixels, encoding, *, padding=0):
    height, width = pixels.shape[:2]
    rows = np.pad(np.ascontiguousarray(pixels).view(np.uint8).reshape(height, -1), ((0, 0), (0, padding)))
    data = array.array("B", rows.tobytes())
    return Image(height=height, width=width, encoding=encoding, step=rows.shape[1], data=data)


def info_of(camera, shape=(480, 640)):
    return CameraInfo(height=shape[0], width=shape[1], k=matrix_of(camera))


def xyz(pose):
    return np.array([pose.position.x, pose.position.y, pose.position.z])


def compressed(pixels, suffix, form, prefix=b""):
    return CompressedImage(format=form, data=array.array("B", prefix + cv2.imencode(suffix, pixels)[1].tobytes()))


class Robot:
    """A camera, and a listener to all that the node says."""

    def __init__(self, log, namespace, topics):
        self.node, self.log, self.heard = rclpy.create_node("robot"), log, defaultdict(list)
        self.numbers, self.stamps_ns, self.namespace = itertools.count(), set(), namespace
        for name, kind in OUTPUTS.items():
            self.listen(name, kind)
        self.text = self.node.create_publisher(String, f"{namespace}/request", 10)
        self.publishers = [self.node.create_publisher(kind, name, qos) for name, kind, qos in topics]
        self.finder = ActionClient(self.node, Find, f"{namespace}/find")
        self.clients = {name: self.node.create_client(kind, f"{namespace}/{name}") for name, kind in SERVICES.items()}
        self.info, self.period_s, self.next_shot = info_of(SAMPLE.camera), 0.1, 0
        self.before_shot = lambda stamp_ns: None
        self.film(None, None)

    def listen(self, name, kind):
        topic = name if name.startswith("/") else f"{self.namespace}/{name}"
        self.node.create_subscription(kind, topic, partial(self._hear, name), 10)

    def _hear(self, name, message):
        self.heard[name].append(message)

    def film(self, colour, depth, *, stamped=True, depth_late_s=0.0, depth_offset_s=0.0):
        self.images, self.timing = (colour, depth), (stamped, depth_late_s, depth_offset_s)

    def film_frame(self, frame, **timing):
        self.info = info_of(frame.camera, frame.shape)
        self.film(raw(frame.rgb, "rgb8"), raw(units_of(frame), "16UC1"), **timing)

    def run_until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, self.log.read_text()
            if time.monotonic() >= self.next_shot:
                self._shoot()
                self.next_shot = time.monotonic() + self.period_s
            rclpy.spin_once(self.node, timeout_sec=0.02)

    def _shoot(self):
        stamped, late_s, offset_s = self.timing
        stamp_ns = self.node.get_clock().now().nanoseconds * stamped
        self.before_shot(stamp_ns)
        colour, depth = self.images
        if colour is None:
            return
        self.stamps_ns.add(stamp_ns)
        colour.header, depth.header = header(stamp_ns), header(stamp_ns + round(offset_s * 1e9))
        self.publishers[2].publish(self.info)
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

    def wait_for(self, future):
        self.run_until(future.done)
        return future.result()

    def call(self, service, **fields):
        client = self.clients[service]
        self.run_until(client.service_is_ready)
        return self.wait_for(client.call_async(client.srv_type.Request(**fields)))

    def send_goal(self, text):
        """Its feedback is heard as "feedback"."""
        self.run_until(self.finder.server_is_ready)
        self.heard.clear()
        sent = self.finder.send_goal_async(
            Find.Goal(text=text), lambda got: self._hear("feedback", got.feedback.result)
        )
        return self.wait_for(sent)

    def end_of(self, goal):
        """Its GoalStatus and its result."""
        response = self.wait_for(goal.get_result_async())
        return response.status, response.result.result


def is_fresh(robot):
    robot.stamps_ns.clear()
    return lambda result: result.get("stamp_ns") in robot.stamps_ns


@contextmanager
def robot_with_node(folder, topics, *arguments, namespace="/whichone", command=COMMAND, env=None):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this with .ci/ros.sh, which keeps ROS to itself"
    if not rclpy.ok():
        rclpy.init(args=["test", "--ros-args", "--disable-external-lib-logs"])
    log = folder / "node.log"
    command = [*command, "--ros-args", "--disable-external-lib-logs", *arguments]
    with log.open("w") as stream, subprocess.Popen(command, stdout=stream, stderr=stream, env=env) as process:
        robot = Robot(log, namespace, topics)
        try:
            robot.run_until(lambda: process.poll() is not None or robot.text.get_subscription_count())
            assert process.poll() is None, log.read_text()
            # By its first complaint the node has discovered us too. Until then, a request may be lost.
            robot.run_until(lambda: "no usable frame" in log.read_text())
            yield robot
        finally:
            robot.finder.destroy()
            robot.node.destroy_node()
            process.send_signal(signal.SIGINT)
            try:
                process.wait(PATIENCE_S)
            finally:
                process.kill()
    assert (process.returncode, "Traceback" in log.read_text()) == (0, False), log.read_text()
