"""Which object a pixel lies on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from whichone.base.errors import InputError
from whichone.perception import SceneObject, View

_NEAR_MISS = 0.04
"""Of the image's longer side."""


def object_at(view: View, pixel: ArrayLike) -> SceneObject | None:
    """The object under or just beside (x, y); of several, the smallest, since it lies on the others."""
    x, y = _checked(pixel, view.frame.shape)
    misses = [
        (_distance_px(thing, x, y), int(thing.mask_in_box.sum()), index) for index, thing in enumerate(view.objects)
    ]
    distance_px, _, index = min(misses, default=(np.inf, 0, 0))
    return view.objects[index] if distance_px <= _NEAR_MISS * max(view.frame.shape) else None


def _distance_px(thing: SceneObject, x: int, y: int) -> float:
    rows, columns = np.nonzero(thing.mask_in_box)
    return float(np.hypot(columns + thing.box[0] - x, rows + thing.box[1] - y).min(initial=np.inf))


def _checked(pixel: ArrayLike, shape: Sequence[int]) -> tuple[int, int]:
    try:
        x, y = np.asarray(pixel, float).reshape(2).tolist()
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"an answer is words, a pixel (x, y) or one of the scene's objects, not {pixel!r:.60}"
        ) from None
    height, width = shape
    if not (0 <= x < width and 0 <= y < height):
        raise InputError(f"the pixel ({x:g}, {y:g}) is outside the {width}x{height} frame; give it as (x, y)")
    return int(x), int(y)
