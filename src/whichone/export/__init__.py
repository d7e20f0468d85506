"""Results in forms that other programs read."""

from whichone.export.detections import from_detections, to_detections
from whichone.export.parts import GraspJson, GraspsJson, MaskJson, ObjectJson, PoseJson
from whichone.export.result_json import ResultJson

__all__ = [
    "GraspJson",
    "GraspsJson",
    "MaskJson",
    "ObjectJson",
    "PoseJson",
    "ResultJson",
    "from_detections",
    "to_detections",
]
