"""Reading intrinsics and extrinsics as cameras and their tools write them."""

from whichone.frames.calibration.choice import Calibration, Images
from whichone.frames.calibration.extrinsics import HandEye, read_extrinsics, read_pose
from whichone.frames.calibration.formats import CalibrationFile, read_calibration
from whichone.frames.calibration.plain import camera_from_info
from whichone.frames.documents import Numbers, positive

__all__ = [
    "Calibration",
    "CalibrationFile",
    "HandEye",
    "Images",
    "Numbers",
    "camera_from_info",
    "positive",
    "read_calibration",
    "read_extrinsics",
    "read_pose",
]
