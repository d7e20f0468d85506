"""What looks wrong with a camera's frame, in words and in a picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image
from typing_extensions import Self

from whichone.base.arrays import Floats
from whichone.export.drawing import draw_objects
from whichone.frames import Frame
from whichone.frames.checks import UNIT_OPTION
from whichone.frames.outlines import depth_steps
from whichone.perception import Support, View
from whichone.perception.cloud import coarse_grid
from whichone.perception.extrinsics import LEVEL_DEG, tilt_deg
from whichone.perception.perceiver import NO_READINGS

_WORKING_WIDTH_PX = 640
_MAX_SHIFT_PX = 40
_TOLERATED_SHIFT_PX = 8
_ON_SUPPORT_M = 0.012
_MOUNT = "must take the optical frame (x right, y down, z forward) to the base"
_OBJECT_SIDES_M = (0.03, 0.4)
"""The range of the longest side of a scene's median object."""


@dataclass(frozen=True)
class Diagnostics:
    """The figures are None where the frame has no depth or no support."""

    width: int
    height: int
    field_of_view_deg: float | None
    depth_coverage: float | None
    median_depth_m: float | None
    camera_height_m: float | None
    """Above the support."""
    camera_pitch_deg: float | None
    """90 looks straight down."""
    explained: float | None
    """From 0 to 1: how well the objects account for all that rises over the support."""
    objects: int
    problems: list[str]

    @classmethod
    def of(cls, view: View, *, refusal: str = "") -> Self:
        """`refusal` is why perception would not look at the frame; the view then holds the frame alone."""
        frame, (height, width) = view.frame, view.frame.shape
        readings = None if frame.depth_m is None else frame.depth_m[frame.depth_m > 0]
        pose = view.support.camera_to_table if view.support and view.support.seen else None
        across_rad = 2 * math.atan2(width / 2, frame.camera.fx) if frame.camera else None
        return cls(
            width=width,
            height=height,
            field_of_view_deg=None if across_rad is None else round(math.degrees(across_rad), 1),
            depth_coverage=None if readings is None else round(readings.size / (width * height), 3),
            median_depth_m=round(float(np.median(readings)), 3) if readings is not None and readings.size else None,
            camera_height_m=None if pose is None else round(float(pose[2, 3]), 3),
            camera_pitch_deg=None if pose is None else round(math.degrees(math.asin(np.clip(-pose[2, 2], -1, 1))), 1),
            explained=None if view.explained is None else round(view.explained, 2),
            objects=len(view.objects),
            problems=[
                *_colour_problems(frame),
                *_depth_problems(frame),
                *([refusal] if refusal else _scene_problems(view)),
            ],
        )

    def __str__(self) -> str:
        lines = [f"colour   {self.width}x{self.height}"]
        if self.field_of_view_deg:
            lines[0] += f", {self.field_of_view_deg:.0f} degrees across"
        if self.median_depth_m:
            lines.append(f"depth    {self.depth_coverage:.0%} of pixels, median {self.median_depth_m:.2f} m")
        if self.camera_height_m is not None:
            lines.append(
                f"support  {self.camera_height_m:.2f} m below, camera {self.camera_pitch_deg:.0f} degrees down"
            )
        explain = "" if self.explained is None else f", which explain {self.explained:.0%} of what is in view"
        lines.append(f"objects  {self.objects}{explain}")
        return "\n".join(lines + ([f"problem  {problem}" for problem in self.problems] or ["Nothing looks wrong."]))


def _colour_problems(frame: Frame) -> Iterator[str]:
    sample = frame.rgb[::4, ::4]
    if np.quantile(sample, 0.98) < 60:
        yield "the image is very dark; add light or raise the exposure"
    elif (sample.min(axis=2) > 252).mean() > 0.5:
        yield "over half of the image is pure white; lower the exposure"
    if not np.ptp(sample, axis=2).any():
        yield "the image is grey, so colour words cannot work; use the colour stream"


def _depth_problems(frame: Frame) -> Iterator[str]:
    if frame.depth_m is None:
        yield "there is no depth, so there will be no 3D positions or grasps; give --depth and --camera"
        return
    height, width = frame.shape
    if not frame.depth_m.any():
        yield NO_READINGS
    elif (coverage := (frame.depth_m[height // 4 : -height // 4, width // 4 : -width // 4] > 0).mean()) < 0.5:
        yield f"only {coverage:.0%} of the middle has depth; the camera may be too near, or surfaces dark or shiny"
    elif shift := depth_shift_px(frame):
        yield (
            f"depth edges lie about ({shift[0]}, {shift[1]}) pixels right and down of colour edges; "
            "align depth to colour in the driver, and take both at one moment"
        )


def _scene_problems(view: View) -> Iterator[str]:
    frame, support = view.frame, view.support
    if support and not support.seen:
        level = "" if frame.camera_to_base is None else f" that is level by camera_to_base, which {_MOUNT}"
        yield f"the depth shows no table or other support{level}; let the camera see more of it"
    elif support and frame.camera_to_base is not None:
        tilt = tilt_deg(support.camera_to_table[2, :3], frame.camera_to_base[2, :3])
        if tilt > LEVEL_DEG:
            yield f"the support is {tilt:.0f} degrees off level by camera_to_base, which {_MOUNT}"
    if not view.objects:
        yield "no object was found"
    if sides_m := [max(thing.size_m) for thing in view.objects if thing.size_m and thing.position_reliable]:
        side_m = float(np.median(sides_m))
        if not _OBJECT_SIDES_M[0] < side_m < _OBJECT_SIDES_M[1]:
            yield f"the typical object measures {side_m:.2f} m; if that is wrong, set {UNIT_OPTION}"
    if unreliable := [str(thing.id) for thing in view.objects if support and not thing.position_reliable]:
        yield f"objects with too little depth for a grasp (glass, shiny or flat): {', '.join(unreliable)}"


def depth_shift_px(frame: Frame) -> tuple[int, int] | None:
    """How far the steps in depth lie from the colour edges that fit them best, if clearly too far."""
    step = max(1, round(frame.shape[1] / _WORKING_WIDTH_PX))
    grey = cv2.GaussianBlur(frame.rgb[::step, ::step].astype(np.float32), (0, 0), 1.5)
    colour_edges = np.sqrt(np.hypot(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)).max(axis=2))
    inner = np.s_[_MAX_SHIFT_PX:-_MAX_SHIFT_PX, _MAX_SHIFT_PX:-_MAX_SHIFT_PX]
    depth_edges = depth_steps(np.ascontiguousarray(frame.depth_m[::step, ::step]))[inner]  # type: ignore[index]
    if depth_edges.sum() < 300:
        return None
    fit = cv2.matchTemplate(colour_edges, depth_edges, cv2.TM_CCOEFF_NORMED)
    row, column = np.unravel_index(fit.argmax(), fit.shape)
    near = np.s_[_MAX_SHIFT_PX - _TOLERATED_SHIFT_PX : _MAX_SHIFT_PX + _TOLERATED_SHIFT_PX + 1]
    if fit.max() < max(0.05, 1.2 * fit[near, near].max()):
        return None
    return int(_MAX_SHIFT_PX - column) * step, int(_MAX_SHIFT_PX - row) * step


def draw_diagnostics(view: View) -> Image.Image:
    """Depth laid over the colour, with its steps in white; and beside it the support in blue, with the objects."""
    frame = view.frame
    panels = [draw_objects(Frame(_tinted(frame, view.support)), view.objects, fixtures=view.fixtures)]
    if frame.depth_m is not None and frame.depth_m.any():
        panels.insert(0, draw_objects(Frame(_depth_over_colour(frame.rgb, frame.depth_m)), ()))
    return Image.fromarray(np.hstack([np.asarray(panel) for panel in panels]))


def _depth_over_colour(rgb: np.ndarray, depth_m: Floats) -> np.ndarray:
    nearness = 1 / depth_m.clip(min=0.01)
    far, near = np.quantile(nearness[depth_m > 0], (0.02, 0.98))
    levels = np.interp(nearness, (far, near + 1e-6), (0, 255)).astype(np.uint8)
    colours = cv2.applyColorMap(levels, cv2.COLORMAP_TURBO)[..., ::-1] * (depth_m > 0)[..., None]
    picture = rgb // 2 + colours // 2
    picture[depth_steps(depth_m) > 0] = 255
    return picture


def _tinted(frame: Frame, support: Support | None) -> np.ndarray:
    if support is None or not support.seen:
        return frame.rgb
    grid = coarse_grid(frame, 640 * 480)
    on_table = support.to_table(grid)
    flat = (grid[..., 2] > 0) & (np.abs(on_table[..., 2]) < _ON_SUPPORT_M)
    flat[flat] = support.beyond_outline_m(on_table[flat]) < _ON_SUPPORT_M
    mask = cv2.resize(flat.view(np.uint8), frame.shape[::-1], interpolation=cv2.INTER_NEAREST).view(bool)
    return np.where(mask[..., None], frame.rgb // 2 + np.array([20, 60, 127], np.uint8), frame.rgb)
