"""The found objects as vision_msgs, a package that not every robot has."""

from geometry_msgs.msg import Vector3
from rclpy.node import Node
from std_msgs.msg import Header
from vision_msgs.msg import BoundingBox3D, Detection3D, Detection3DArray, ObjectHypothesis, ObjectHypothesisWithPose

from whichone.apps.ros.reports import Report, xyz


class Detections:
    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(Detection3DArray, "~/detections", 10)

    def publish(self, header: Header, report: Report | None) -> None:
        self._publisher.publish(Detection3DArray(header=header, detections=_detections(report) if report else []))


def _detections(report: Report) -> list[Detection3D]:
    detections = []
    for candidate in report.result.candidates:
        thing = candidate.object
        if thing in report.result.objects and thing.position_reliable and thing.size_m:
            box = BoundingBox3D(center=report.pose_of(thing), size=xyz(Vector3, thing.size_m))
            hypothesis = ObjectHypothesis(class_id=report.result.text, score=candidate.probability)
            posed = ObjectHypothesisWithPose(hypothesis=hypothesis)
            posed.pose.pose = box.center
            detections.append(Detection3D(header=report.header, id=str(thing.id), bbox=box, results=[posed]))
    return detections
