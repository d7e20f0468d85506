"""The plane on which a stream follows objects: the table, or without depth the image, its diagonal counting as 1 m."""

import math
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from whichone.base.arrays import Bools, Floats, Ints
from whichone.perception.objects import SceneObject
from whichone.perception.view import View

Places: TypeAlias = NDArray[np.complexfloating]
"""x + iy, so that a turn is a product."""

_DEPTH_MARGIN_M = 0.02


class Ground:
    def __init__(self, view: View) -> None:
        self.view = view
        self._flat_pixel_m = 1 / math.hypot(*view.frame.shape)

    @cached_property
    def _labels(self) -> Ints:
        """One more than the index of the object at each pixel."""
        labels = np.zeros(self.view.frame.shape, np.int32)
        for label, thing in enumerate(self.view.objects, 1):
            labels[thing.window][thing.mask_in_box] = label
        return labels

    @cached_property
    def occupied(self) -> Bools:
        return self._labels > 0

    def shares_by_object(self, pixels: Places) -> Floats:
        return np.bincount(_at(self._labels, pixels, outside=0), minlength=len(self.view.objects) + 1)[1:] / len(pixels)

    def locate(self, pixels: Places) -> tuple[Places, Floats]:
        """The places and levels of what these pixels show; the level is NaN where there is no depth."""
        frame, support = self.view.frame, self.view.support
        if support is None or frame.camera is None or frame.depth_m is None:
            return pixels * self._flat_pixel_m, np.zeros(len(pixels))
        depth_m = _at(frame.depth_m, pixels, outside=0)
        x, y, z = support.to_table(frame.camera.unproject(pixels.real, pixels.imag, depth_m)).T
        return x + 1j * y, np.where(depth_m > 0, z, np.nan)

    def surface(self, thing: SceneObject, pixels: Places) -> tuple[Places, Floats, float]:
        """The places and levels of these pixels of the object, and the length that one pixel spans there."""
        frame, support = self.view.frame, self.view.support
        if support is None or frame.camera is None or frame.depth_m is None or thing.position_m is None:
            return pixels * self._flat_pixel_m, np.zeros(len(pixels)), self._flat_pixel_m
        depth_m = frame.depth_m[pixels.imag.astype(int), pixels.real.astype(int)]
        range_m = thing.position_m[2]
        own = np.abs(depth_m - range_m) < math.hypot(*(thing.size_m or ())) / 2 + _DEPTH_MARGIN_M
        if own.mean() > 0.5:
            pixels, depth_m = pixels[own], depth_m[own]
        else:
            depth_m = np.full(len(pixels), range_m)
        x, y, z = support.to_table(frame.camera.unproject(pixels.real, pixels.imag, depth_m)).T
        return x + 1j * y, z, range_m / frame.camera.fx

    def project(self, places_m: Places, levels_m: Floats) -> tuple[Places, Bools, Bools]:
        """The pixels of these points; which of them are hidden; and at which the camera sees that nothing is there."""
        frame, support = self.view.frame, self.view.support
        if support is None or frame.camera is None or frame.depth_m is None:
            pixels = places_m / self._flat_pixel_m
            covered = _at(self.occupied, pixels, outside=True)
            return pixels, covered, ~covered
        points_m = support.to_camera(np.stack([places_m.real, places_m.imag, levels_m], axis=-1))
        points_m[:, 2] = points_m[:, 2].clip(min=0.01)
        pixels = frame.camera.project(points_m) @ (1, 1j)
        behind_m = _at(frame.depth_m, pixels, outside=0) - points_m[:, 2]
        return pixels, behind_m < -_DEPTH_MARGIN_M, behind_m > _DEPTH_MARGIN_M


def _at(image: NDArray, pixels: Places, *, outside: float) -> NDArray:
    height, width = image.shape
    rows, columns = np.rint(pixels.imag.clip(-1, height)).astype(int), np.rint(pixels.real.clip(-1, width)).astype(int)
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    return np.where(inside, image[rows % height, columns % width], outside)
