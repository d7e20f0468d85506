"""Moving depth from the camera that measured it into the colour camera's pixels."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.frames.camera import Camera, blind_pixels
from whichone.frames.checks import MAX_DEPTH_PIXELS, check_camera, check_scale, check_size

_REACH = 0.6
"""A reading covers a little more than half the way to its neighbours, so that slopes show no cracks."""
_MAX_REACH_PX = 8
_MAX_BASELINE_M = 2.0
_POINTS_AT_ONCE = 50_000  # OpenCV builds a Jacobian of 400 bytes for each point that it projects


@dataclass(frozen=True, eq=False)
class DepthCamera:
    camera: Camera
    to_colour: Floats
    """4x4 transform that takes points in its optical frame to the colour camera's."""


def register(depth_m: Floats, source: DepthCamera, colour: Camera, shape: tuple[int, int]) -> Floats:
    """Depth along the colour camera's axis, in its pixels; 0 where the depth camera saw nothing.

    OpenCV's registerDepth is not in the headless wheels of version 4, and leaves gaps where colour has more pixels.
    """
    _check(depth_m, source, colour, shape)
    rays = _rays(source.camera, *depth_m.shape) @ source.to_colour[:3, :3].T
    with np.errstate(all="ignore"):
        steps = np.gradient(rays[..., :2] / rays[..., 2:], axis=(0, 1))
        reach = _REACH * (np.abs(steps[0]) + np.abs(steps[1])) * (colour.fx, colour.fy)
        points = rays * depth_m[..., None] + source.to_colour[:3, 3]
        seen = (depth_m > 0) & (points[..., 2] > 0) & np.isfinite(reach).all(axis=-1) & _in_view(points, colour, shape)
    points, reach = points[seen], np.minimum(reach[seen], _MAX_REACH_PX)
    nearest = np.full(shape, np.inf, np.float32)
    for start in range(0, len(points), _POINTS_AT_ONCE):
        part = slice(start, start + _POINTS_AT_ONCE)
        _draw(nearest, colour.project(points[part]), reach[part], points[part, 2].astype(np.float32))
    return np.where(np.isfinite(nearest), nearest, 0)


def _check(depth_m: Floats, source: DepthCamera, colour: Camera, shape: tuple[int, int]) -> None:
    check_camera(colour, shape)
    check_scale(depth_m)
    check_size("the registered depth", shape[1], shape[0], MAX_DEPTH_PIXELS)
    height, width = depth_m.shape
    if (source.camera.width or width, source.camera.height or height) != (width, height):
        raise InputError(
            f"the depth camera's intrinsics are for {source.camera.width}x{source.camera.height} but depth is "
            f"{width}x{height}; use those of the depth image's resolution"
        )
    rotation, shift = source.to_colour[:3, :3], source.to_colour[:3, 3]
    is_rigid = np.abs(rotation).max() < 1.01 and np.allclose(rotation @ rotation.T, np.eye(3), atol=0.02)
    if not (is_rigid and np.abs(shift).max() < _MAX_BASELINE_M):
        raise InputError(
            f"the transform from depth to colour must be rigid, in metres and under {_MAX_BASELINE_M:g} m; "
            "calibrate again"
        )


@lru_cache(maxsize=2)
def _rays(camera: Camera, height: int, width: int) -> Floats:
    v, u = np.mgrid[:height, :width].astype(float)
    rays = camera.unproject(u, v, np.ones_like(u))
    if (blind := blind_pixels(camera, height, width)) is not None:
        rays[blind] = np.nan
    return rays


def _in_view(points: Floats, colour: Camera, shape: tuple[int, int]) -> np.ndarray:
    """A lens model may fold points far outside the view back into the image, so they are dropped first."""
    u, v = np.meshgrid(*(np.linspace(-_MAX_REACH_PX, side + _MAX_REACH_PX, 9) for side in shape[::-1]))
    corners = colour.unproject(u, v, np.ones_like(u)).reshape(-1, 3)[:, :2]
    rays = points[..., :2] / points[..., 2:]
    return np.asarray(((rays >= corners.min(axis=0)) & (rays <= corners.max(axis=0))).all(axis=-1))


def _draw(nearest: Floats, pixels: Floats, reach: Floats, depth_m: Floats) -> None:
    """Each reading goes to the pixels within its reach, where nothing nearer has gone."""
    height, width = nearest.shape
    left, top = np.ceil(np.clip(pixels - reach, 0, (width, height))).astype(int).T
    right, bottom = np.floor(np.clip(pixels + reach, -1, (width - 1, height - 1))).astype(int).T
    for row in range((bottom - top).max() + 1):
        for column in range((right - left).max() + 1):
            covers = (top + row <= bottom) & (left + column <= right)
            np.minimum.at(nearest.reshape(-1), (top[covers] + row) * width + left[covers] + column, depth_m[covers])
