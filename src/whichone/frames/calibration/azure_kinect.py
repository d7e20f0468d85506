"""Azure Kinect's raw calibration, whose intrinsics are shares of the whole sensor, from its corner."""

from dataclasses import replace

import numpy as np

from whichone.base.errors import InputError
from whichone.frames.calibration.choice import Calibration, Images, choose
from whichone.frames.calibration.extrinsics import transform_from_fields
from whichone.frames.camera import Camera
from whichone.frames.documents import Fields, counted, lower_keys, positive, required
from whichone.frames.lens import Distortion
from whichone.frames.registration import DepthCamera

_COLOUR_MODES = {
    "720P": (1280, 720),
    "1080P": (1920, 1080),
    "1440P": (2560, 1440),
    "1536P": (2048, 1536),
    "2160P": (3840, 2160),
    "3072P": (4096, 3072),
}
# For each size of depth image: the side of the binned sensor, and the corner of the crop.
_DEPTH_MODES = {
    (320, 288): (512, (96, 90)),
    (640, 576): (1024, (192, 180)),
    (512, 512): (512, (0, 0)),
    (1024, 1024): (1024, (0, 0)),
}


def read(fields: Fields, images: Images) -> Calibration:
    colour = _sensor(fields, "PV0")
    width, height = size = _COLOUR_MODES[choose(_COLOUR_MODES, images.size)]
    sensor_width, sensor_height = (positive(required(colour, key), key) for key in ("sensorwidth", "sensorheight"))
    uncropped = width * sensor_height / sensor_width
    calibration = Calibration(_camera(colour, (width, uncropped), (0, (uncropped - height) / 2), size), 1000)
    if images.depth_size not in _DEPTH_MODES:
        return calibration
    side, corner = _DEPTH_MODES[images.depth_size]
    to_colour = transform_from_fields(lower_keys(required(colour, "rt")))
    depth = _camera(_sensor(fields, "D0"), (side, side), corner, images.depth_size)
    return replace(calibration, depth_camera=DepthCamera(depth, to_colour))


def _sensor(fields: Fields, location: str) -> Fields:
    sensors = lower_keys(fields["calibrationinformation"]).get("cameras")
    for sensor in map(lower_keys, sensors if isinstance(sensors, list) else []):
        if str(sensor.get("location")).upper().endswith(location):
            return sensor
    raise InputError(f"it has no camera at CALIBRATION_CameraLocation{location}; save the raw calibration again")


def _camera(sensor: Fields, full: tuple[float, float], corner: tuple[float, float], size: tuple[int, int]) -> Camera:
    intrinsics = lower_keys(required(sensor, "intrinsics"))
    cx, cy, fx, fy, k1, k2, k3, k4, k5, k6, *centre, p2, p1 = counted(intrinsics, "modelparameters", 14)
    if any(centre) or not str(intrinsics.get("modeltype")).lower().endswith("brownconrady"):
        raise InputError("its lens model is not a centred Brown-Conrady; give the driver's CameraInfo instead")
    cx, cy = np.multiply((cx, cy), full) - corner - 0.5
    lens = Distortion((k1, k2, p1, p2, k3, k4, k5, k6), "rational_polynomial")
    return Camera(fx * full[0], fy * full[1], cx, cy, *size, lens)
