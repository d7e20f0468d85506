"""Checks the boxes and masks that come from the caller's own detector."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from whichone.base.arrays import Bools
from whichone.base.errors import InputError
from whichone.frames.checks import as_array
from whichone.perception.objects import Box
from whichone.perception.regions import Region

MAX_OBJECTS = 256

_BOX_FORM = "give each box as (x0, y0, x1, y1) in pixels"
_MASK_FORM = "give one boolean array of the frame's size for each object"


def checked_boxes(boxes: Iterable[ArrayLike], frame_shape: tuple[int, int]) -> list[Box]:
    """The boxes in whole pixels, cut to the frame."""
    corners = [_corners(box, f"boxes[{index}]") for index, box in enumerate(_listed(boxes, "boxes", _BOX_FORM))]
    if corners and np.max(corners) < 1.5 and (np.mod(corners, 1) > 0).any():
        raise InputError("the boxes look like fractions of the image; multiply them by its width and height")
    return [_within_frame(box, f"boxes[{index}]", frame_shape) for index, box in enumerate(corners)]


def checked_masks(masks: Iterable[ArrayLike], frame_shape: tuple[int, int]) -> list[Region]:
    listed = _listed(masks, "masks", _MASK_FORM)
    return [Region.from_mask(_pixels(mask, f"masks[{index}]", frame_shape)) for index, mask in enumerate(listed)]


def checked_robot_mask(mask: ArrayLike, frame_shape: tuple[int, int]) -> Bools:
    """It is empty while the robot is out of view."""
    return _image(mask, "robot_mask", frame_shape, "give one boolean array of the frame's size")


def _listed(items: Iterable[Any], name: str, form: str) -> list[Any]:
    try:
        listed = list(islice(items, MAX_OBJECTS + 1))
    except TypeError as error:
        raise InputError(f"{name} is a {type(items).__name__}, not a list; {form}") from error
    if isinstance(items, np.ndarray) and name == "masks" and items.ndim == 2 and items.size:
        raise InputError(
            "masks is one image; wrap a single mask in a list, or split labels: [labels == i for i in ids]"
        )
    if len(listed) > MAX_OBJECTS:
        raise InputError(f"more than {MAX_OBJECTS} {name} were given; keep your detector's most confident ones")
    return listed


def _corners(box: ArrayLike, name: str) -> list[float]:
    try:
        values = as_array(box).astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} is not a list of numbers; {_BOX_FORM}") from error
    if values.ndim == 0:
        raise InputError(f"{name} is a single value; pass a list of boxes, such as [(x0, y0, x1, y1)]")
    if values.shape != (4,):
        raise InputError(f"{name} has shape {values.shape}, not 4 numbers; {_BOX_FORM}, without score or class")
    if not np.isfinite(values).all():
        raise InputError(f"{name} is {values.tolist()}; {_BOX_FORM}, as finite numbers")
    return values.tolist()


def _within_frame(corners: list[float], name: str, frame_shape: tuple[int, int]) -> Box:
    (x0, y0, x1, y1), (height, width) = corners, frame_shape
    if x1 <= x0 or y1 <= y0:
        raise InputError(f"{name} is {corners}, which has no area; {_BOX_FORM}, not as (x, y, width, height)")
    if x1 <= 0 or y1 <= 0 or x0 >= width or y0 >= height:
        raise InputError(f"{name} is {corners}, outside the {width}x{height} frame; scale it to this frame's size")
    return max(math.floor(x0), 0), max(math.floor(y0), 0), min(math.ceil(x1), width), min(math.ceil(y1), height)


def _pixels(mask: ArrayLike, name: str, frame_shape: tuple[int, int]) -> Bools:
    if not (pixels := _image(mask, name, frame_shape, _MASK_FORM)).any():
        raise InputError(f"{name} has no pixel set; leave it out")
    return pixels


def _image(mask: ArrayLike, name: str, frame_shape: tuple[int, int], form: str) -> Bools:
    try:
        values = as_array(mask)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} has rows of different lengths, or is no array; {form}") from error
    if values.dtype.kind not in "buif":
        raise InputError(f"{name} is not an array of numbers; {form}")
    if values.shape not in (frame_shape, (1, *frame_shape), (*frame_shape, 1)):
        raise InputError(f"{name} has shape {values.shape} and the frame {frame_shape}; {form}")
    return values.reshape(frame_shape) > 0.5
