"""Publishing a result as standard messages."""

import array
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from geometry_msgs.msg import Point, PoseArray, PoseStamped, Vector3
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import ColorRGBA, Header, String
from visualization_msgs.msg import Marker, MarkerArray

from whichone.apps.ros.protocol import ErrorJson
from whichone.apps.ros.reports import Failure, Report, xyz
from whichone.base.arrays import Pixels
from whichone.export import ResultJson
from whichone.export.drawing import AMBER, CYAN, GREEN, RGB, draw_result

_DRAWN_GRASPS = 3
_TOPICS = {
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


class Outputs:
    """Nothing is latched, and each result replaces all of the one before, so no old target outlives a `not_found`."""

    def __init__(self, node: Node) -> None:
        self._to = {name: node.create_publisher(kind, f"~/{name}", 10) for name, kind in _TOPICS.items()}
        self._detections = None
        with suppress(ImportError):
            from whichone.apps.ros.detections import Detections

            self._detections = Detections(node)

    def publish(self, report: Report, request_id: str, *, ask: bool) -> None:
        """The JSON goes last, so that whoever waits for it has been sent the rest."""
        result, capture, header = report.result, report.capture, report.header
        json = ResultJson.of(
            result, grasps=report.grasps, stamp_ns=capture.stamp_ns, frame_id=capture.frame_id, request_id=request_id
        )
        grasps = report.grasps or ()
        # A PoseStamped cannot carry the warning that the JSON gives for glass.
        if result.object and result.object.position_reliable:
            self._to["target"].publish(PoseStamped(header=header, pose=report.pose_of(result.object)))
        for name, poses in (
            ("grasps", [grasp.pose for grasp in grasps]),
            ("wrist_poses", [grasp.wrist_pose for grasp in grasps]),
            ("placements", [placement.pose for placement in report.placements or ()]),
        ):
            self._to[name].publish(PoseArray(header=header, poses=list(map(report.pose, poses))))
        if self._detections:
            self._detections.publish(header, report)
        mask = np.zeros(capture.frame.shape, np.uint8)
        for thing in result.objects:
            mask[thing.mask] = 255
        self._to["mask"].publish(_image(report.camera_header, mask, "mono8"))
        overlay = draw_result(result, max(capture.frame.shape), grasps=grasps[:1]).image
        self._to["overlay"].publish(_image(report.camera_header, np.asarray(overlay), "rgb8"))
        self._publish_markers(header, _markers(report))
        if ask and json.question:
            self._to["question"].publish(String(data=json.question.text))
        self._to["result"].publish(String(data=json.model_dump_json()))

    def refuse(self, failure: Failure, request_id: str | None) -> None:
        for name in ("grasps", "wrist_poses", "placements"):
            self._to[name].publish(PoseArray(header=failure.header))
        if self._detections:
            self._detections.publish(failure.header, None)
        self._publish_markers(failure.header, [])
        json = ErrorJson(message=failure.message, frame_id=failure.camera_frame or None, request_id=request_id)
        self._to["result"].publish(String(data=json.model_dump_json()))

    def _publish_markers(self, header: Header, markers: Sequence[Marker]) -> None:
        markers = [Marker(action=Marker.DELETEALL), *markers]
        for number, marker in enumerate(markers):
            marker.header, marker.id = header, number
        self._to["markers"].publish(MarkerArray(markers=markers))


def _markers(report: Report) -> list[Marker]:
    name, rgb = ("target", GREEN) if report.result.objects else ("candidates", AMBER)
    markers = [
        Marker(
            ns=name, type=Marker.CUBE, pose=report.pose_of(thing), scale=xyz(Vector3, size), color=_colour(rgb, 0.45)
        )
        for thing in (each.object for each in report.result.shown)
        if (size := thing.size_m)
    ]
    for grasp in (report.grasps or ())[:_DRAWN_GRASPS]:
        points = [xyz(Point, point) for point in report.points(grasp.outline_m().reshape(-1, 3))]
        markers.append(
            Marker(ns="grasps", type=Marker.LINE_LIST, points=points, scale=Vector3(x=0.004), color=_colour(CYAN, 1.0))
        )
    return markers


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
