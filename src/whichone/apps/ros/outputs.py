"""Publishing a result as standard messages."""

import array
from collections.abc import Iterable, Sequence

import numpy as np
from geometry_msgs.msg import Point, Pose, PoseArray, PoseStamped, Quaternion, Vector3
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import Image
from std_msgs.msg import ColorRGBA, Header, String
from visualization_msgs.msg import Marker, MarkerArray

from whichone import manipulation
from whichone.apps.ros.protocol import ErrorJson
from whichone.base import poses
from whichone.base.arrays import Pixels
from whichone.export import ResultJson
from whichone.export.drawing import AMBER, CYAN, GREEN, RGB, draw_result
from whichone.frames.recordings import Capture
from whichone.perception import SceneObject
from whichone.scene.result import Result

_DRAWN_GRASPS = 3
_TOPICS = {
    "result": String,
    "question": String,
    "target": PoseStamped,
    "grasps": PoseArray,
    "wrist_poses": PoseArray,
    "mask": Image,
    "overlay": Image,
    "markers": MarkerArray,
}


class Outputs:
    """Nothing is latched, and each result replaces all of the one before, so no old target outlives a `not_found`."""

    def __init__(self, node: Node) -> None:
        self._to = {name: node.create_publisher(kind, f"~/{name}", 10) for name, kind in _TOPICS.items()}

    def publish(
        self, result: Result, grasps: manipulation.Grasps | None, capture: Capture, request_id: str, *, ask: bool
    ) -> None:
        """The JSON goes last, so that whoever waits for it has been sent the rest."""
        header = Header(stamp=Time(nanoseconds=max(capture.stamp_ns, 0)).to_msg(), frame_id=capture.frame_id)
        report = ResultJson.of(
            result, grasps=grasps, stamp_ns=capture.stamp_ns, frame_id=capture.frame_id, request_id=request_id
        )
        ranked = grasps.ranked if grasps else ()
        # A PoseStamped cannot carry the warning that the JSON gives for glass.
        if result.object and result.object.position_reliable:
            self._to["target"].publish(PoseStamped(header=header, pose=_pose(result.object)))
        self._publish_grasps(header, ranked)
        mask = np.zeros(capture.frame.shape, np.uint8)
        for thing in result.objects:
            mask[thing.mask] = 255
        self._to["mask"].publish(_image(header, mask, "mono8"))
        overlay = draw_result(result, max(capture.frame.shape), grasps=ranked[:1]).image
        self._to["overlay"].publish(_image(header, np.asarray(overlay), "rgb8"))
        self._publish_markers(header, _markers(result, ranked))
        if ask and report.question:
            self._to["question"].publish(String(data=report.question.text))
        self._to["result"].publish(String(data=report.model_dump_json()))

    def refuse(self, reason: str, request_id: str | None) -> None:
        self._publish_grasps(Header(), ())
        self._publish_markers(Header(), [])
        self._to["result"].publish(String(data=ErrorJson(message=reason, request_id=request_id).model_dump_json()))

    def _publish_grasps(self, header: Header, grasps: Sequence[manipulation.Grasp]) -> None:
        fingertips = [_pose(grasp.pose_in_camera) for grasp in grasps]
        wrists = [_pose(grasp.pose_in_camera.backed_off(grasp.gripper.wrist_to_fingertips_m)) for grasp in grasps]
        self._to["grasps"].publish(PoseArray(header=header, poses=fingertips))
        self._to["wrist_poses"].publish(PoseArray(header=header, poses=wrists))

    def _publish_markers(self, header: Header, markers: list[Marker]) -> None:
        markers = [Marker(action=Marker.DELETEALL), *markers]
        for number, marker in enumerate(markers):
            marker.header, marker.id = header, number
        self._to["markers"].publish(MarkerArray(markers=markers))


def _markers(result: Result, grasps: Sequence[manipulation.Grasp]) -> list[Marker]:
    name, colour = ("target", GREEN) if result.objects else ("candidates", AMBER)
    markers = [
        Marker(
            ns=name, type=Marker.CUBE, pose=_pose(thing), scale=_xyz(Vector3, thing.size_m), color=_colour(colour, 0.45)
        )
        for thing in (each.object for each in result.shown)
        if thing.size_m
    ]
    for grasp in grasps[:_DRAWN_GRASPS]:
        points = [_xyz(Point, point) for point in grasp.outline_m().reshape(-1, 3)]
        markers.append(
            Marker(ns="grasps", type=Marker.LINE_LIST, points=points, scale=Vector3(x=0.004), color=_colour(CYAN, 1.0))
        )
    return markers


def _pose(posed: SceneObject | poses.Pose) -> Pose:
    orientation = Quaternion(**dict(zip("xyzw", map(float, posed.orientation_xyzw or ()), strict=True)))
    return Pose(position=_xyz(Point, posed.position_m or ()), orientation=orientation)


def _xyz(kind: type, values: Iterable[float]) -> Point | Vector3:
    return kind(**dict(zip("xyz", map(float, values), strict=True)))


def _colour(rgb: RGB, alpha: float) -> ColorRGBA:
    return ColorRGBA(r=rgb[0] / 255, g=rgb[1] / 255, b=rgb[2] / 255, a=alpha)


def _image(header: Header, pixels: Pixels, encoding: str) -> Image:
    # rclpy checks any other kind of sequence element by element.
    data = array.array("B", pixels.tobytes())
    return Image(
        header=header,
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        step=pixels[0].nbytes,
        data=data,
    )
