"""Subscribing to all that makes a frame: images, calibration, tf and the robot's mask."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from whichone.apps.ros.protocol import Settings
from whichone.apps.ros.subscriptions import MatchingSubscription
from whichone.base.errors import InputError, SetupError
from whichone.frames.calibration import CalibrationFile
from whichone.frames.recordings.live import LiveCamera, LiveCapture
from whichone.frames.recordings.messages import Decoder, is_rectified
from whichone.frames.recordings.topics import Topics, other_camera
from whichone.frames.recordings.transforms import Transforms

_COMPRESSED = ("/compressed", "/compressedDepth")
_TF_QUEUE = 100


class Inputs:
    def __init__(self, node: Node, settings: Settings) -> None:
        self._node = node
        names = settings.color_topic, settings.depth_topic, settings.info_topic, settings.robot_mask_topic
        colour, depth, info, mask = (name and self._resolved(name) for name in names)
        info = info if depth and not settings.camera else ""
        self._topics = Topics(colour, depth or None, info or None)
        self._needed = [topic for topic in (colour, depth, info, mask) if topic]
        self._infos: dict[str, CameraInfo] = {}
        decoder = Decoder(
            calibration=CalibrationFile(settings.camera) if settings.camera else None,
            rectified=is_rectified(colour),
            depth_units_per_metre=settings.depth_units_per_metre or None,
        )
        self.camera = camera = LiveCamera(
            decoder,
            lambda: node.get_clock().now().nanoseconds,
            max_age_s=settings.max_age_s,
            max_gap_s=settings.max_gap_s,
            use_depth=bool(depth),
            use_robot_mask=bool(mask),
            camera_to_base=partial(_listen_to_tf(node).lookup, base) if (base := settings.target_frame) else None,
        )
        images: list[tuple[str, Callable[[Any], None]]]
        images = [(colour, camera.add_colour), (depth, camera.add_depth), (mask, camera.add_robot_mask)]
        for topic, callback in images:
            if topic:
                kind = CompressedImage if topic.endswith(_COMPRESSED) else Image
                # A latched image would arrive as if new.
                MatchingSubscription(node, kind, topic, callback, latched_too=False)
        for topic in {info, _info_beside(depth)} if info else ():
            MatchingSubscription(node, CameraInfo, topic, partial(self._on_info, topic), latched_too=True)

    def newest(self, *, wait_s: float = 0.0) -> LiveCapture:
        """Raises InputError, saying why, if no usable frame comes in that time."""
        deadline = time.monotonic() + wait_s
        while True:
            try:
                infos = dict(self._infos)
                if self._topics.info in infos and (problem := other_camera(self._topics, infos)):
                    raise InputError(f"{problem}; subscribe to aligned depth (RealSense: align_depth.enable:=true)")
                return self.camera.newest()
            except InputError as error:
                if time.monotonic() >= deadline:
                    silent = ", ".join(topic for topic in self._needed if not self._node.count_publishers(topic))
                    hint = f"; nobody publishes {silent}: start the camera, or set the topics" if silent else ""
                    raise InputError(f"no usable frame: {error}{hint}") from None
            time.sleep(0.03)

    def _resolved(self, topic: str) -> str:
        try:
            return self._node.resolve_topic_name(topic)
        except (InvalidTopicNameException, RuntimeError) as error:
            raise InputError(f"a camera topic's name is not valid: {' '.join(str(error).split())}") from None

    def _on_info(self, topic: str, message: CameraInfo) -> None:
        self._infos[topic] = message
        if topic == self._topics.info:
            self.camera.add_info(message)


def _info_beside(image_topic: str) -> str:
    """Where image_transport puts an image's CameraInfo."""
    return "/".join(image_topic.split("/")[: -2 if image_topic.endswith(_COMPRESSED) else -1]) + "/camera_info"


def _listen_to_tf(node: Node) -> Transforms:
    try:
        from tf2_msgs.msg import TFMessage
    except ImportError:
        raise SetupError("target_frame needs ROS 2's tf2_msgs; install ros-DISTRO-tf2-msgs") from None
    transforms = Transforms()
    # Reliable, as tf2's own listener is: a pose that is interpolated over a lost sample can be centimetres off.
    moving = QoSProfile(depth=_TF_QUEUE, reliability=ReliabilityPolicy.RELIABLE)
    latched = QoSProfile(depth=_TF_QUEUE, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_subscription(TFMessage, "/tf", lambda message: transforms.add(message, static=False), moving)
    node.create_subscription(TFMessage, "/tf_static", lambda message: transforms.add(message, static=True), latched)
    return transforms
