"""The table of calibration formats, each told by its content."""

import re
from collections.abc import Callable
from functools import partial

from whichone.frames.calibration import (
    azure_kinect,
    bop,
    depthai,
    kalibr,
    opencv_stereo,
    orb_slam,
    ost,
    plain,
    realsense,
    zed,
)
from whichone.frames.calibration.choice import Calibration, Images
from whichone.frames.camera import Camera
from whichone.frames.documents import (
    MAX_OTHER_BYTES,
    Document,
    Fields,
    Numbers,
    decode_text,
    lower_keys,
    numbers,
    parse_document,
    read_document,
)
from whichone.frames.sources import Source, about

_Reader = Callable[[Images], Calibration]

# Formats with a syntax of their own, by how one of their lines starts.
_BY_LINE: dict[str, Callable[[str, Images], Calibration]] = {
    r"\[image\]": ost.read,
    r"\[left_cam_\w+\]": zed.read,
    r'intrinsic of "': realsense.read_listing,
    r"\[ *\d+x\d+ +p\[": realsense.read_printed,
}
# Formats in JSON, YAML or XML, by one of their keys. Any other file is `plain`.
_BY_KEY: dict[str, Callable[[Fields, Images], Calibration]] = {
    r"calibrationinformation": azure_kinect.read,
    r"cameradata": depthai.read,
    r"cam\d+": kalibr.read,
    r"camera[12]?\.fx": orb_slam.read,
    r"(m|cameramatrix)[12]": opencv_stereo.read,
    r"\d+": bop.read,
}


class CalibrationFile:
    """A calibration that was read before its images are known, as for a stream."""

    def __init__(self, source: Camera | Source | Numbers) -> None:
        self._name = "camera"
        self._last: tuple[Images, Calibration] | None = None
        self._read: _Reader
        if isinstance(source, Camera):
            self._read = lambda _: Calibration(source)
        elif isinstance(source, Source):
            file = read_document(source, "camera")
            self._name = file.name
            with about(file.name):
                self._read = _text_reader(decode_text(file.data))
        else:
            self._read = _document_reader(lower_keys(source) if isinstance(source, dict) else numbers(source, "camera"))

    def for_images(self, images: Images) -> Calibration:
        if self._last is None or self._last[0] != images:
            with about(self._name):
                self._last = images, self._read(images)
        return self._last[1]


def read_calibration(source: Camera | Source | Numbers, images: Images | None = None) -> Calibration:
    return CalibrationFile(source).for_images(images or Images())


def _text_reader(text: str) -> _Reader:
    for start, read in _BY_LINE.items():
        if re.search(f"(?im)^ *{start}", text[:MAX_OTHER_BYTES]):
            return partial(read, text)
    return _document_reader(parse_document(text))


def _document_reader(document: Document) -> _Reader:
    if isinstance(document, dict) and not plain.has_intrinsics(document):
        for key, read in _BY_KEY.items():
            if any(map(re.compile(key).fullmatch, document)):
                return partial(read, document)
    return lambda _: plain.read(document)
