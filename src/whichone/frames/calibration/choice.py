"""The calibration of one image, and choosing it where a file holds several cameras or resolutions."""

from collections.abc import Mapping
from dataclasses import dataclass

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.frames.camera import Camera
from whichone.frames.registration import DepthCamera

Size = tuple[int | None, int | None]
"""(width, height)"""

_NAMED_ENTRIES = 12


@dataclass(frozen=True)
class Images:
    """What is known of the images that a calibration is wanted for."""

    name: str = ""
    """The colour image's file."""
    size: tuple[int, int] | None = None
    depth_size: tuple[int, int] | None = None


@dataclass(frozen=True, eq=False)
class Calibration:
    camera: Camera
    depth_units_per_metre: float | None = None
    camera_to_base: Floats | None = None
    per_image: bool = False
    """BOP's entries cannot state a size, and follow each image's own crop."""
    depth_camera: DepthCamera | None = None
    """Where the file also has a depth camera of the depth image's size."""


def choose(sizes: Mapping[str, Size], size: Size | None) -> str:
    """The name of the only entry that has this size."""
    fitting = {name: each for name, each in sizes.items() if size in (each, None)}
    if len(fitting) == 1:
        return next(iter(fitting))
    if not fitting:
        wanted = f"an image of {size[0]}x{size[1]}" if size else "colour"
        raise InputError(
            f"it has no camera for {wanted}, only "
            f"{listed(sizes) or 'others'}; give the image as the camera made it, or that image's fx,fy,cx,cy"
        )
    raise InputError(
        f"it holds {listed(fitting)}, and the image's size does not tell which is the colour camera; "
        "keep only that one in a copy of the file, or give its fx,fy,cx,cy"
    )


def listed(sizes: Mapping[str, Size]) -> str:
    entries = [f"{name:.60} ({width}x{height})" if width else name for name, (width, height) in sizes.items()]
    return ", ".join(entries[:_NAMED_ENTRIES]) + ", ..." * (len(entries) > _NAMED_ENTRIES)


def sizes_of(cameras: Mapping[str, Camera]) -> dict[str, Size]:
    return {name: (camera.width, camera.height) for name, camera in cameras.items()}
