"""The options that say where frames come from, shared by the commands that look at frames."""

import functools
import inspect
import warnings
from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whichone.base.errors import InputError

if TYPE_CHECKING:
    from whichone.frames import Frame
    from whichone.frames.recordings import Recording

FRAME_HELP = "A scene folder, colour image, PCD cloud or ROS bag; leave it out when giving --color."


@dataclass(frozen=True)
class FrameOptions:
    color: Annotated[Path | None, typer.Option(help="Colour image (PNG, JPEG, HEIC) or organised PCD cloud.")] = None
    depth: Annotated[Path | None, typer.Option(help="Depth image: 16-bit PNG or TIFF, .npy, .npz.")] = None
    camera: Annotated[
        str | None, typer.Option(help="Intrinsics: the camera's calibration file, a 3x3 matrix, or fx,fy,cx,cy.")
    ] = None
    depth_units_per_metre: Annotated[
        float | None, typer.Option(help="1000 for millimetres, 1 for metres. Overrides what the files say.")
    ] = None
    camera_to_base: Annotated[
        str | None,
        typer.Option(
            help="Pose of the optical frame in the robot's base: a hand-eye or 4x4 file, or x,y,z,qx,qy,qz,qw."
        ),
    ] = None
    register_depth: Annotated[
        bool | None, typer.Option(help="Whether depth is still in the depth camera's pixels; found where that shows.")
    ] = None
    target_frame: Annotated[str | None, typer.Option(help="In a bag: the robot's base frame, looked up in tf.")] = None
    color_topic: Annotated[str | None, typer.Option(help="In a bag; found if only one fits.")] = None
    depth_topic: Annotated[str | None, typer.Option(help="In a bag; found if only one fits.")] = None
    info_topic: Annotated[str | None, typer.Option(help="CameraInfo in a bag; found if only one fits.")] = None
    max_gap_s: Annotated[float | None, typer.Option(help="Between paired stamps in a bag. [default: 0.05]")] = None

    def open(self, path: Path | None) -> "Frame | Recording":
        """What the FRAME argument and these options name."""
        from whichone.frames.recordings.opening import open_path

        warnings.filterwarnings("ignore", module="PIL")  # a damaged file gets our one line, and not Pillow's as well
        if (source := path or self.color) is None or (path and self.color):
            raise InputError("give either a frame (scene folder, image, cloud or bag) or --color, and not both")
        of_bags = ("target_frame", "color_topic", "depth_topic", "info_topic", "max_gap_s")
        return open_path(
            source,
            depth=self.depth,
            camera=self.camera,
            of_bags={name: getattr(self, name) for name in of_bags},
            depth_units_per_metre=self.depth_units_per_metre,
            camera_to_base=self.camera_to_base,
            register_depth=self.register_depth,
        )

    def open_one(self, path: Path | None) -> "Frame":
        """The frame, or a recording's first."""
        from whichone.frames import Frame

        source = self.open(path)
        return source if isinstance(source, Frame) else next(iter(source)).frame


def with_frame_options(command: Callable[..., None], *, but: Container[str] = ()) -> Callable[..., None]:
    """Show a command's keyword-only `source: FrameOptions` parameter to Typer as the options it holds."""
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "source"]
    options = inspect.signature(FrameOptions).parameters.values()
    added = [each.replace(kind=each.KEYWORD_ONLY) for each in options if each.name not in but]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        source = FrameOptions(**{each.name: arguments.pop(each.name) for each in added})
        command(**arguments, source=source)

    run.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in own + added}
    return run
