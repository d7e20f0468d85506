"""A cheap summary of one object's place and looks, by which it is known again in a later frame."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Floats, Pixels
from whichone.perception.objects import SceneObject
from whichone.perception.tracking.ground import Ground, Places
from whichone.perception.tracking.motion import Motion

_COLOUR_SAMPLES = 400
_SURFACE_SAMPLES = 120
_PATCH_SIDE = 12
_RING_PX = 4
_CUT_SHARE = 0.06
_CHROMA_BINS = np.linspace(-0.8, 0.8, 9)
_DARK = 60
"""Added to the sum of a pixel's channels, so that the noise of dark pixels does not pass for colour."""


@dataclass(frozen=True, eq=False)
class Descriptor:
    """Places and lengths are on the `Ground`."""

    places_m: Places
    """Of points spread over the visible surface."""
    levels_m: Floats
    middle_level_m: float
    pixels: Places
    """Spread over the mask, as column + i row."""
    pixel_m: float
    area_m2: float
    height_m: float | None
    """None where the sensor saw too little of it."""
    chromas: Floats
    """Share of its pixels in each bin of hue and saturation."""
    log_lightness: float
    cut_off: bool
    """Whether the image's edge or something in front may hide a part."""
    patch: Floats
    """A tiny picture of it on black."""
    sides_px: tuple[int, int]

    @classmethod
    def of(cls, thing: SceneObject, ground: Ground) -> Self:
        x0, y0, x1, y1 = thing.box
        mask = thing.mask_in_box if thing.mask_in_box.any() else np.ones_like(thing.mask_in_box)
        rows, columns = np.nonzero(mask)
        picture = ground.view.frame.rgb[thing.window]
        some, few = _spread(len(rows), _COLOUR_SAMPLES), _spread(len(rows), _SURFACE_SAMPLES)
        colours = picture[rows[some], columns[some]]
        pixels = (x0 + columns[few]) + 1j * (y0 + rows[few])
        places_m, levels_m, pixel_m = ground.surface(thing, pixels)
        patch = cv2.resize(picture * mask[..., None], (_PATCH_SIDE, _PATCH_SIDE), interpolation=cv2.INTER_AREA)
        return cls(
            places_m=places_m,
            levels_m=levels_m,
            middle_level_m=float(np.median(levels_m)),
            pixels=pixels,
            pixel_m=pixel_m,
            area_m2=len(rows) * pixel_m**2,
            height_m=float(np.ptp(np.quantile(levels_m, (0.1, 0.9)))) if thing.position_reliable else None,
            chromas=_chroma_shares(colours),
            log_lightness=math.log(colours.max(axis=1).mean() + 20),
            cut_off=_is_cut_off(thing, ground),
            patch=patch.astype(np.float32),
            sides_px=(x1 - x0, y1 - y0),
        )

    @property
    def place_m(self) -> complex:
        return complex(self.places_m.mean())

    def moved(self, motion: Motion) -> Self:
        return replace(self, places_m=motion.turn * self.places_m + motion.shift_m)

    def unlikeness(self, other: Self) -> float:
        """Near 0 for two like descriptors of one object, and above 1 for two objects."""
        size = max(0.0, abs(math.log(self.area_m2 / other.area_m2)) - 0.08) / 0.5
        if size > 1:  # most pairs end here
            return size
        return math.hypot(self._colour_unlikeness(other, 1), size, self._taller_than(other), other._taller_than(self))

    def unlikeness_as_part_of(self, whole: Self) -> float:
        growth = min(whole.area_m2 / self.area_m2, 6)
        return math.hypot(self._colour_unlikeness(whole, growth), self._taller_than(whole))

    def _taller_than(self, other: Self) -> float:
        """Never decisive alone: stray depth beside an occluder or on a shiny part can double a height."""
        if self.height_m is None or other.height_m is None:
            return 0.0
        excess = (self.height_m - other.height_m - 0.005) / (0.015 + 0.25 * self.height_m)
        return min(max(excess, 0.0), 0.5 if self.cut_off else 0.85)

    def _colour_unlikeness(self, other: Self, growth: float) -> float:
        """Lightness counts for little, since a passing arm throws a shadow."""
        chroma = 1 - np.minimum(self.chromas, other.chromas * growth).sum()
        lightness = max(0.0, abs(self.log_lightness - other.log_lightness) - 0.15) / (0.8 + 0.1 * growth)
        return math.hypot(chroma / 0.35, lightness)

    def looks_unchanged_since(self, earlier: Self) -> bool:
        """Whether an embedding of the earlier descriptor still stands for this one."""
        if np.abs(np.log(np.divide(self.sides_px, earlier.sides_px))).max() > 0.15:
            return False
        repainted = np.abs(self.patch - earlier.patch).mean() > 3 + 0.12 * earlier.patch.mean()
        return not repainted and self._colour_unlikeness(earlier, 1) < 0.3


def _spread(count: int, wanted: int) -> np.ndarray:
    """Indices by the golden ratio, which, unlike a stride, never fall into one column of a mask."""
    return (np.arange(min(count, wanted)) * 0.6180339887 % 1 * count).astype(int)


def _chroma_shares(colours: Pixels) -> Floats:
    """Each pixel is shared among its nearest bins, so that a slight change of colour is a slight change here."""
    red, green, blue = colours.T.astype(np.float32)
    total = red + green + blue + _DARK
    first, second = (
        (1 - np.abs(axis.clip(-0.8, 0.8)[:, None] - _CHROMA_BINS) / np.diff(_CHROMA_BINS)[0]).clip(min=0)
        for axis in ((red - green) / total, (blue - (red + green) / 2) / total)
    )
    return (first.T @ second).ravel() / len(colours)


def _is_cut_off(thing: SceneObject, ground: Ground) -> bool:
    view = ground.view
    (x0, y0, x1, y1), (height, width) = thing.box, view.frame.shape
    if min(x0, y0, width - x1, height - y1) < _RING_PX:
        return True
    around = slice(y0 - _RING_PX, y1 + _RING_PX), slice(x0 - _RING_PX, x1 + _RING_PX)
    mask = np.pad(thing.mask_in_box, _RING_PX)
    ring = cv2.dilate(mask.view(np.uint8), np.ones((2 * _RING_PX + 1,) * 2, np.uint8)).view(bool) & ~mask
    if view.frame.depth_m is None or thing.position_m is None or thing.size_m is None:
        return bool((ground.occupied[around] & ring).sum() > _CUT_SHARE * ring.sum())
    # Beside an occluder lies its shadow, which has no depth at all.
    wide = view.frame.depth_m[max(y0 - 8, 0) : y1 + 8, max(x0 - 8, 0) : x1 + 8]
    depth = view.frame.depth_m[around][ring]
    in_front = (depth > 0) & (depth < thing.position_m[2] - math.hypot(*thing.size_m) / 2)
    return bool(in_front.sum() > _CUT_SHARE * len(depth) or (wide == 0).mean() > 0.2)
