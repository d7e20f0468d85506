"""A RealSense camera, read through its maker's SDK."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from whichone.base.errors import InputError, SetupError, naming_missing_extras
from whichone.frames import Frame
from whichone.frames.calibration import Numbers, read_extrinsics
from whichone.frames.calibration.plain import camera_from_fields
from whichone.frames.reading import to_metres
from whichone.frames.sources import Source

_WIDTH, _HEIGHT, _FPS = 640, 480, 30
_PATIENCE_MS = 3000
_INTRINSICS = ("width", "height", "fx", "fy", "ppx", "ppy", "model", "coeffs")


class RealSense:
    """Streams 640x480 colour, with depth aligned to it. Not thread-safe.

    Args:
        device: a serial number, or a file for the SDK to play. By default any camera will do.
        camera_to_base: the colour camera's pose on the robot, as numbers or a file.

    Raises:
        InputError: there is no such camera, or it cannot be started.
        SetupError: the extra `realsense` is missing.
    """

    def __init__(self, device: str = "", *, camera_to_base: Source | Numbers | None = None) -> None:
        self._name = f"RealSense {Path(device).name}".strip()
        self._camera_to_base = None if camera_to_base is None else read_extrinsics(camera_to_base)
        self._sdk = sdk = _sdk()
        self._config, self._align = sdk.config(), sdk.align(sdk.stream.color)
        if device:
            (self._config.enable_device_from_file if Path(device).is_file() else self._config.enable_device)(device)
        for stream, encoding in ((sdk.stream.depth, sdk.format.z16), (sdk.stream.color, sdk.format.rgb8)):
            self._config.enable_stream(stream, _WIDTH, _HEIGHT, encoding, _FPS)
        self._pipeline = self._started()

    def newest(self) -> Frame:
        """Raises InputError if no frame comes. The next call then starts the camera again."""
        self._pipeline = self._pipeline or self._started()
        try:
            images = self._align.process(self._pipeline.wait_for_frames(_PATIENCE_MS))
        except RuntimeError as error:
            self.close()
            raise InputError(f"{self._name} sends no frames ({error}); check its cable") from None
        colour, depth = images.get_color_frame(), images.get_depth_frame()
        intrinsics = colour.profile.as_video_stream_profile().get_intrinsics()
        camera = camera_from_fields({name: getattr(intrinsics, name) for name in _INTRINSICS})
        depth_m = to_metres(np.asarray(depth.get_data()), 1 / depth.get_units(), None)
        return Frame(np.asarray(colour.get_data()), depth_m, camera, self._camera_to_base)

    def close(self) -> None:
        pipeline, self._pipeline = self._pipeline, None
        if pipeline:
            with suppress(RuntimeError):  # as it does once the camera is unplugged
                pipeline.stop()

    def _started(self) -> Any:
        try:
            pipeline = self._sdk.pipeline()
            if self._config.can_resolve(pipeline):  # else `start` would wait 15 s for a camera
                pipeline.start(self._config)
                return pipeline
        except RuntimeError as error:
            raise InputError(
                f"{self._name} cannot be started ({error}); close any other program that uses it"
            ) from None
        raise InputError(
            f"found no {self._name} with colour and depth of {_WIDTH}x{_HEIGHT} at {_FPS} Hz; plug it into a USB 3 port"
        )


def _sdk() -> Any:
    try:
        with naming_missing_extras():
            import pyrealsense2
    except ImportError as error:
        raise SetupError(f"pyrealsense2 cannot be loaded ({error}); on Debian, install libusb-1.0-0") from error
    return pyrealsense2
