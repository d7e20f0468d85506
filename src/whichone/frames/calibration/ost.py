"""ost.txt of ROS's camera_calibration: in each section, a line with a name and then lines with its numbers."""

import re

from whichone.base.errors import InputError
from whichone.frames.calibration.choice import Calibration, Images, choose, sizes_of
from whichone.frames.calibration.plain import camera_from_fields
from whichone.frames.documents import MAX_OTHER_BYTES, Fields, counted, numbers, required


def read(text: str, images: Images) -> Calibration:
    cameras, size = {}, {}
    _, *parts = re.split(r"(?m)^ *\[([^\]\n]+)\]", re.sub("#.*", "", text[:MAX_OTHER_BYTES].lower()))
    for section, body in zip(parts[::2], parts[1::2], strict=True):
        fields = _fields(body)
        if section == "image":
            size = {key: counted(fields, key, 1)[0] for key in ("width", "height")}
        elif "camera matrix" in fields:
            lens = numbers(required(fields, "distortion"), "distortion")
            # The file does not name the model, but only the fisheye calibration writes four coefficients.
            model = "equidistant" if len(lens) == 4 else "plumb_bob"
            camera = {"camera_matrix": fields["camera matrix"], "d": lens, "distortion_model": model}
            cameras[section] = camera_from_fields(size | camera)
            required(fields, "rectification")  # a file that was cut short may have lost coefficients
    if not cameras:
        raise InputError("it has no camera matrix; save the calibration again")
    return Calibration(cameras[choose(sizes_of(cameras), images.size)])


def _fields(body: str) -> Fields:
    fields: dict[str, list[str]] = {}
    values: list[str] = []
    for words in filter(None, map(str.split, body.splitlines())):
        if words[0][0].isalpha():
            values = fields[" ".join(words)] = []
        else:
            values += words
    return fields
