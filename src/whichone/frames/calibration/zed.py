"""A ZED's SN*.conf. It describes the raw images, while depth belongs to the rectified left one."""

import configparser
import logging

import numpy as np

from whichone.base.errors import InputError
from whichone.frames.calibration.choice import Calibration, Images, choose
from whichone.frames.camera import Camera
from whichone.frames.documents import MAX_OTHER_BYTES, Fields, lower_keys, number, positive, required

_MODES = {
    "2K": (2208, 1242),
    "FHD1200": (1920, 1200),
    "FHD": (1920, 1080),
    "HD": (1280, 720),
    "SVGA": (960, 600),
    "VGA": (672, 376),
}

_log = logging.getLogger(__name__)


def read(text: str, images: Images) -> Calibration:
    import cv2

    sections = _sections(text)
    mode = choose({mode: size for mode, size in _MODES.items() if f"left_cam_{mode.lower()}" in sections}, images.size)
    size, suffix = _MODES[mode], mode.lower()
    left, right = (_eye(required(sections, f"{side}_cam_{suffix}")) for side in ("left", "right"))
    stereo = required(sections, "stereo")
    ty, tz, *turn = (number(stereo.get(f"{key}_{suffix}", 0), key) for key in ("ty", "tz", "rx", "cv", "rz"))
    shift = np.array([[positive(required(stereo, "baseline"), "baseline")], [ty], [tz]])
    rotation, _ = cv2.Rodrigues(np.array(turn))
    try:
        _, _, rectified, *_ = cv2.stereoRectify(*left, *right, size, rotation, shift, alpha=0)
    except cv2.error:
        raise InputError("its two cameras cannot be rectified; download the calibration again") from None
    _log.warning(
        "a ZED's .conf has no rectified intrinsics, so they are derived from it; "
        "for images from the ZED SDK, the SDK's own fx,fy,cx,cy or CameraInfo are more exact"
    )
    return Calibration(Camera(rectified[0, 0], rectified[1, 1], rectified[0, 2], rectified[1, 2], *size))


def _sections(text: str) -> Fields:
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_file(map(str.strip, text[:MAX_OTHER_BYTES].replace('"', "").splitlines()), "the file")
    except configparser.Error as error:
        raise InputError(f"the sections are malformed ({' '.join(str(error).split()):.160})") from None
    return lower_keys({name: dict(parser[name]) for name in parser.sections()})


def _eye(fields: Fields) -> tuple[np.ndarray, np.ndarray]:
    """The camera matrix and the distortion."""
    fx, fy, cx, cy = (positive(required(fields, key), key) for key in ("fx", "fy", "cx", "cy"))
    lens = [number(fields.get(key, 0), key) for key in ("k1", "k2", "p1", "p2", "k3")]
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), np.array(lens)
