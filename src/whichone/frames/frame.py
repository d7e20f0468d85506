"""One colour image, with or without registered depth."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats, Pixels
from whichone.base.errors import InputError
from whichone.base.files import user_path
from whichone.frames import checks, folders
from whichone.frames.calibration import Numbers
from whichone.frames.camera import Camera
from whichone.frames.reading import read_frame
from whichone.frames.sources import Source

_SAMPLE = Path(__file__).parents[1] / "samples" / "table"


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """One image from a camera, with its depth and calibration if it has them.

    The arrays are checked and copied, so the caller may reuse its buffers at once.
    """

    rgb: Pixels
    """(height, width, 3), red first."""
    depth_m: Floats | None = None
    """(height, width) float32 along the optical axis; 0 where there is no reading."""
    camera: Camera | None = None
    camera_to_base: Floats | None = None
    """4x4 transform that takes points in the optical frame to the robot's base frame, whose z is up."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rgb", checks.own_rgb(self.rgb))
        if self.depth_m is not None:
            if self.camera is None:
                raise InputError("depth needs the colour camera's intrinsics; give camera=Camera(fx, fy, cx, cy)")
            object.__setattr__(self, "depth_m", checks.own_depth(self.depth_m, self.camera, self.shape))
        elif self.camera is not None:
            checks.check_camera(self.camera, self.shape)
        if self.camera_to_base is not None:
            object.__setattr__(self, "camera_to_base", checks.own_transform(self.camera_to_base))

    @property
    def shape(self) -> tuple[int, int]:
        """(height, width)"""
        return self.rgb.shape[0], self.rgb.shape[1]

    def __repr__(self) -> str:
        return f"Frame({self.shape[1]}x{self.shape[0]}, {'no' if self.depth_m is None else 'with'} depth)"

    @classmethod
    def from_bgr(
        cls,
        bgr: Pixels,
        *,
        depth_m: Floats | None = None,
        camera: Camera | None = None,
        camera_to_base: Floats | None = None,
    ) -> Self:
        """From an image with blue first, as OpenCV gives it.

        The other arguments and the errors are those of `Frame`.
        """
        return cls(np.flip(checks.own_rgb(bgr), axis=2), depth_m, camera, camera_to_base)

    @classmethod
    def from_files(
        cls,
        color: Source,
        depth: Source | None = None,
        camera: Camera | Source | Numbers | None = None,
        *,
        depth_units_per_metre: float | None = None,
        camera_to_base: Source | Numbers | None = None,
        register_depth: bool | None = None,
    ) -> Self:
        """From a camera's own files, each given as a path or as bytes; docs/cameras.md lists the formats.

        `color` may be an organised PCD cloud, which needs no other file. The options override the files.
        `register_depth` says whether depth is still in the depth camera's pixels; by default its size tells.
        """
        return read_frame(cls, color, depth, camera, depth_units_per_metre, camera_to_base, register_depth)

    @classmethod
    def load(
        cls,
        path: str | Path,
        *,
        depth_units_per_metre: float | None = None,
        camera_to_base: Source | Numbers | None = None,
    ) -> Self:
        """From a scene folder, one colour image, or an organised PCD cloud.

        Args:
            path: the folder or file.
            depth_units_per_metre: of a depth image whose camera file does not say; 1000 for millimetres.
            camera_to_base: the camera's pose on the robot, as numbers or a file.

        Raises:
            InputError: a file is missing, unreadable or too large, or the files contradict each other.
        """
        files = folders.scene_files(user_path(path))
        return cls.from_files(*files, depth_units_per_metre=depth_units_per_metre, camera_to_base=camera_to_base)

    @classmethod
    def sample(cls) -> Self:
        """A rendered table with a few household objects, which ships in the package."""
        return cls.load(_SAMPLE)

    def save(self, folder: str | Path, *, depth_units_per_metre: float = 1000) -> None:
        """Write a scene folder that `load` reads. Depth is rounded to the unit, and 65535 units is its far limit."""
        fields = self.rgb, self.depth_m, self.camera, self.camera_to_base
        folders.write_scene(user_path(folder), *fields, depth_units_per_metre)
