"""Telling a still scene from a changed one, through sensor noise, in a millisecond or two."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats
from whichone.frames import Camera, Frame

_CELLS = 160 * 120
_MIN_CHANGED_CELLS = 4
"""Touching one another; noise changes cells one at a time."""
_COLOUR_TOLERANCE = (9.0, 24.0)
"""Levels of 255; within this range it follows the noise."""
_BRIGHT_TOLERANCE = 0.04
_MAX_GAIN_CHANGE = 0.2
_LIGHT_CELLS = (21, 21)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A frame averaged over cells of a few pixels, which removes most of its noise."""

    shape: tuple[int, int]
    camera: Camera | None
    camera_to_base: Floats | None
    rgb: Floats
    depth_m: Floats | None
    """NaN in cells where many readings are missing, since holes and their rims flicker."""

    @classmethod
    def of(cls, frame: Frame) -> Self:
        height, width = frame.shape
        step = max(1, round(math.sqrt(height * width / _CELLS)))

        def shrink(image: np.ndarray) -> np.ndarray:
            return cv2.resize(image, (max(1, width // step), max(1, height // step)), interpolation=cv2.INTER_AREA)

        depth = frame.depth_m
        if depth is not None:
            coverage = shrink((depth > 0).astype(np.float32))
            depth = shrink(depth) / np.where(coverage > 0.7, coverage, np.float32(np.nan))
        return cls(frame.shape, frame.camera, frame.camera_to_base, shrink(frame.rgb).astype(np.float32), depth)

    def changes_since(self, earlier: Self) -> Bools:
        """For each cell; all of them if the camera has changed."""
        everything = np.ones(self.rgb.shape[:2], bool)
        if (self.shape, self.camera, self.depth_m is None) != (earlier.shape, earlier.camera, earlier.depth_m is None):
            return everything
        if not _same_extrinsics(self.camera_to_base, earlier.camera_to_base):
            return everything
        changed = _colour_changes(earlier.rgb, self.rgb)
        if self.depth_m is not None and earlier.depth_m is not None:
            if abs(np.isnan(self.depth_m).mean() - np.isnan(earlier.depth_m).mean()) > 0.1:  # the sensor woke or failed
                return everything
            changed |= _depth_changes(earlier.depth_m, self.depth_m)
        _, parts, stats, _ = cv2.connectedComponentsWithStats(changed.view(np.uint8))
        return changed & (stats[:, cv2.CC_STAT_AREA] >= _MIN_CHANGED_CELLS)[np.asarray(parts, np.int32)]

    def renewed(self, later: Self, area: Bools) -> Self:
        """With the later one's cells in that area of the frame."""
        cells = cv2.resize(area.view(np.uint8), self.rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0
        depth_m = (
            None if self.depth_m is None or later.depth_m is None else np.where(cells, later.depth_m, self.depth_m)
        )
        return replace(self, rgb=np.where(cells[..., None], later.rgb, self.rgb), depth_m=depth_m)


def _same_extrinsics(one: Floats | None, other: Floats | None) -> bool:
    """To about a degree and 2 cm, since an arm's joints jitter."""
    return one is other if one is None or other is None else np.allclose(one, other, atol=0.02)


def _colour_changes(before: Floats, after: Floats) -> Bools:
    # Automatic exposure and white balance hunt a little from frame to frame, and lamps flicker unevenly.
    gain = (cv2.blur(after, _LIGHT_CELLS) + 1) / (cv2.blur(before, _LIGHT_CELLS) + 1)
    gain = gain.clip(1 - _MAX_GAIN_CHANGE, 1 + _MAX_GAIN_CHANGE)
    difference = np.minimum(np.abs(after - before), np.abs(after - before * gain))
    excess = difference - _BRIGHT_TOLERANCE * before  # the gain is only roughly known, and clips in highlights
    largest = np.maximum(np.maximum(excess[..., 0], excess[..., 1]), excess[..., 2])
    return largest > np.clip(6 * np.median(difference[::3, ::3]), *_COLOUR_TOLERANCE)


def _depth_changes(before_m: Floats, after_m: Floats) -> Bools:
    """A cell may take any depth that its neighbours had, since edges jitter. Noise grows as the range squared."""
    known = ~np.isnan(before_m)
    nearest = cv2.erode(np.where(known, before_m, np.float32(0)), _NEIGHBOURS)
    farthest = cv2.dilate(np.where(known, before_m, np.float32(np.inf)), _NEIGHBOURS)
    tolerance_m = 0.006 + 0.015 * before_m**2
    return (after_m < nearest - tolerance_m) | (after_m > farthest + tolerance_m)
