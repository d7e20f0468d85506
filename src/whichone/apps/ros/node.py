"""The node: camera messages and text in, results out."""

import itertools
import queue
import threading
import time
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.exceptions import InvalidTopicNameException
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import String

from whichone.apps.ros.outputs import Outputs
from whichone.apps.ros.protocol import Request, Settings
from whichone.apps.ros.subscriptions import MatchingSubscription
from whichone.base.errors import InputError, WhichoneError
from whichone.base.terminal import printable
from whichone.frames import Frame
from whichone.frames.calibration import read_calibration
from whichone.frames.recordings import Capture, Decoder, LiveCamera
from whichone.frames.recordings.messages import is_rectified
from whichone.grounder import Grounder
from whichone.language.follow_ups import is_cue
from whichone.manipulation import Gripper
from whichone.models.idle import idle_work
from whichone.perception.tracking.change_detection import Thumbnail
from whichone.reasoning import WRONG_PICK_COST
from whichone.scene.result import Result

_MAX_WAITING_REQUESTS = 8
_WAIT_FOR_FRAME_S = 1.0
_HEALTH_PERIOD_S = 3.0
_REPEAT_WARNING_S = 15.0


class WhichoneNode(Node):
    """Callbacks only store what arrives; `serve` does the work on its own thread, so the newest frame is truly so."""

    def __init__(self, *, device: str, weights: Path | None) -> None:
        super().__init__("whichone")
        self._settings = settings = self._read_parameters()
        self._gripper = Gripper(**settings.gripper)
        self._topics: list[str] = []
        self._camera = self._subscribe_to_camera()
        self._grounder = Grounder(
            memory=settings.memory or None,
            pointing=settings.pointing,
            wrong_pick_cost=settings.wrong_pick_cost or WRONG_PICK_COST,
            device=device,
            weights=weights,
        )
        self._watch = self._grounder.watch(
            speaker=settings.speaker, robot=settings.robot, work_ahead=settings.work_ahead
        )
        self._outputs = Outputs(self)
        self._requests: queue.Queue[Request] = queue.Queue(_MAX_WAITING_REQUESTS)
        self._numbers = itertools.count(1)
        self._request_id: str | None = None
        """Of the request whose target is being followed."""
        self._answerable_until = 0.0
        self._last_seen: Thumbnail | None = None
        self.create_subscription(String, "~/request", self._on_text, 10)
        self.create_timer(_HEALTH_PERIOD_S, self._check_camera)
        self.get_logger().info(f"ready: send text to {self.resolve_topic_name('~/request')}")

    def _read_parameters(self) -> Settings:
        defaults = Settings().model_dump(exclude={"gripper"})
        defaults |= {f"gripper.{field.name}": field.default for field in fields(Gripper)}
        # Dynamic typing lets a parameter file say 2 for 2.0.
        descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True)
        values = {name: self.declare_parameter(name, value, descriptor).value for name, value in defaults.items()}
        return Settings.from_parameters(values)

    def _subscribe_to_camera(self) -> LiveCamera:
        settings = self._settings
        try:
            colour, depth, info = (
                topic and self.resolve_topic_name(topic)
                for topic in (settings.color_topic or " ", settings.depth_topic, settings.info_topic)
            )
        except (InvalidTopicNameException, RuntimeError) as error:
            raise InputError(f"a camera topic's name is not valid: {' '.join(str(error).split())}") from None
        decoder = Decoder(
            calibration=read_calibration(settings.camera) if settings.camera else None,
            rectified=is_rectified(colour),
            depth_units_per_metre=settings.depth_units_per_metre or None,
        )
        camera = LiveCamera(
            decoder,
            lambda: self.get_clock().now().nanoseconds,
            max_age_s=settings.max_age_s,
            max_gap_s=settings.max_gap_s,
            use_depth=bool(depth),
        )
        wanted = [(colour, _image_type(colour), camera.add_colour), (depth, _image_type(depth), camera.add_depth)]
        if depth and not settings.camera:
            wanted.append((info, CameraInfo, camera.add_info))
        for topic, kind, callback in wanted:
            if topic:
                # A latched image would arrive as if new.
                MatchingSubscription(self, kind, topic, callback, latched_too=kind is CameraInfo)
                self._topics.append(topic)
        return camera

    def _on_text(self, message: String) -> None:
        try:
            request = Request.parse(message.data, default_id=f"auto-{next(self._numbers)}")
        except InputError as error:
            return self._refuse(str(error), None)
        try:
            return self._requests.put_nowait(request)
        except queue.Full:
            return self._refuse(
                f"{_MAX_WAITING_REQUESTS} requests are waiting already; wait for their results", request.id
            )

    def _check_camera(self) -> None:
        try:
            self._newest()
        except InputError as error:
            self.get_logger().warning(str(error), throttle_duration_sec=_REPEAT_WARNING_S)

    def _newest(self, *, wait_s: float = 0.0) -> Capture:
        deadline = time.monotonic() + wait_s
        while True:
            try:
                return self._camera.newest()
            except InputError as error:
                if time.monotonic() >= deadline:
                    silent = [topic for topic in self._topics if not self.count_publishers(topic)]
                    hint = (
                        f"; nobody publishes {', '.join(silent)}: start the camera, or set the topics" if silent else ""
                    )
                    raise InputError(f"no usable frame: {error}{hint}") from None
            time.sleep(0.03)

    def serve(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                request = self._requests.get(timeout=min(1 / self._settings.track_rate_hz, 10))
            except queue.Empty:
                self._keep_track()
                continue
            try:
                self._respond(request)
            except WhichoneError as error:
                self._refuse(str(error), request.id)

    @property
    def _question_is_open(self) -> bool:
        result = self._watch.result if time.monotonic() < self._answerable_until else None
        return result is not None and result.conversation.question is not None

    def _is_answer(self, request: Request) -> bool:
        if request.new or (last := self._watch.result) is None:
            return False
        is_in_time = time.monotonic() < self._answerable_until
        return is_cue(request.text, last.waiting_for) or (is_in_time and last.agenda.is_continued_by(request.text))

    @idle_work.giving_way()
    def _respond(self, request: Request) -> None:
        self._request_id = None
        capture = self._newest(wait_s=_WAIT_FOR_FRAME_S)
        self._watch.look(capture.frame)
        result = self._watch.answer(request.text) if self._is_answer(request) else self._watch.find(request.text)
        self._answerable_until = time.monotonic() + self._settings.answer_within_s
        self._request_id = request.id if self._settings.follow and result.status == "found" else None
        self._publish(result, capture, request.id, ask=True)
        self.get_logger().info(printable(f"{request.id}: {result.status}: {result.message}"))

    def _keep_track(self) -> None:
        """Follows the objects while someone needs their ids to last. Otherwise it only works ahead."""
        is_needed = self._question_is_open or self._request_id is not None
        if not (is_needed or self._settings.work_ahead):
            return
        try:
            capture = self._newest()
            if is_needed or self._is_at_rest(capture.frame):
                self._watch.look(capture.frame)
        except WhichoneError as error:
            if self._request_id is not None:
                self._outputs.refuse(str(error), self._request_id)
            return
        if self._request_id is not None and (result := self._watch.result):
            self._publish(result, capture, self._request_id, ask=False)

    def _is_at_rest(self, frame: Frame) -> bool:
        """Work on a moving scene would be out of date by the next request, and keep that waiting."""
        earlier, self._last_seen = self._last_seen, Thumbnail.of(frame)
        return earlier is not None and not self._last_seen.changes_since(earlier).any()

    def _publish(self, result: Result, capture: Capture, request_id: str, *, ask: bool) -> None:
        grasps = result.scene.grasps(result.object, gripper=self._gripper) if result.object else None
        self._outputs.publish(result, grasps, capture, request_id, ask=ask)

    def _refuse(self, reason: str, request_id: str | None) -> None:
        self.get_logger().warning(printable(f"{request_id}: {reason}" if request_id else reason))
        self._outputs.refuse(reason, request_id)


def _image_type(topic: str) -> type:
    return CompressedImage if topic.endswith(("/compressed", "/compressedDepth")) else Image


def run(ros_arguments: list[str], *, device: str, weights: Path | None) -> None:
    """Until interrupted. The work is on this thread, so that a fault in it ends the process."""
    try:
        rclpy.init(args=["whichone", *ros_arguments])
    except RuntimeError as error:
        raise InputError(f"ROS refused its arguments: {' '.join(str(error).split())}") from None
    stop = threading.Event()
    try:
        node = WhichoneNode(device=device, weights=weights)
        listener = threading.Thread(target=_spin, args=(node, stop), daemon=True)
        listener.start()
        try:
            node.serve(stop)
        except Exception:
            if rclpy.ok():  # else ROS was shut down in the middle of a request
                raise
        finally:
            rclpy.try_shutdown()
            listener.join()
    except KeyboardInterrupt:
        pass
    finally:
        rclpy.try_shutdown()


def _spin(node: Node, stop: threading.Event) -> None:
    try:
        with suppress(ExternalShutdownException):
            rclpy.spin(node)
    except Exception:
        if rclpy.ok():
            raise
    finally:
        stop.set()
