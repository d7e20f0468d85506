"""The picture of one object that the encoder sees."""

from collections.abc import Sequence

import cv2
import numpy as np

from whichone.base.arrays import Pixels
from whichone.perception.objects import SceneObject

MARGIN = 0.08
MAX_STRETCH = 1.5
"""A narrow box gets more context, or a pen would be stretched into a can."""
BLANK = 200
FADING = 0.5
"""Of other objects: left as they are they would be named too, but in a heap their masks take in parts of this one."""
SIDE_PX = 224


def crop_of(rgb: Pixels, thing: SceneObject, objects: Sequence[SceneObject] = ()) -> Pixels:
    """A square picture of the object with a little context, in which other objects are faded."""
    x0, y0, x1, y1 = thing.box
    sides = np.array([x1 - x0, y1 - y0])
    across, down = (
        np.maximum(MARGIN * np.sqrt(sides.prod()), (sides.max() / MAX_STRETCH - sides) / 2).round().astype(int)
    )
    left, top = max(0, x0 - across), max(0, y0 - down)
    picture = rgb[top : y1 + down, left : x1 + across]
    window = left, top, left + picture.shape[1], top + picture.shape[0]
    foreign = np.zeros(picture.shape[:2], bool)
    for other in objects:
        foreign |= other.mask_over(window)
    foreign &= ~thing.mask_over(window)
    if not foreign.any():
        return resized(picture, SIDE_PX)
    cover = cv2.blur(resized(foreign.view(np.uint8) * 255, SIDE_PX), (7, 7))[..., None] * np.float32(FADING / 255)
    cover = np.repeat(cover, 3, axis=2)  # NumPy is slow to broadcast along so short an axis
    return (resized(picture, SIDE_PX) * (1 - cover) + BLANK * cover).astype(np.uint8)


def share_in_crop(other: SceneObject, thing: SceneObject) -> float:
    """How much of the crop of `thing` shows the other object, of all that shows either."""
    theirs = other.mask_over(thing.box)
    return np.count_nonzero(theirs) / max(np.count_nonzero(theirs | thing.mask_in_box), 1)


def borders_on(thing: SceneObject, other: SceneObject) -> bool:
    """Whether the masks come within a few pixels of each other."""
    gap = max(2, min(thing.frame_shape) // 120)
    x0, y0, x1, y1 = thing.box
    own, others = (one.mask_over((x0 - gap, y0 - gap, x1 + gap, y1 + gap)) for one in (thing, other))
    return bool(others.any() and others[cv2.dilate(own.view(np.uint8), np.ones((2 * gap + 1,) * 2)) > 0].any())


def resized(image: Pixels, side_px: int) -> Pixels:
    shrinking = max(image.shape[:2]) > side_px
    method = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, (side_px, side_px), interpolation=method), np.uint8)
