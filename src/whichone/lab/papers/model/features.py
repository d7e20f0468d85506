"""What the paper's modules see of an object: its crop, its colour histogram and its box (equations 3 to 5)."""

from collections.abc import Sequence

import cv2
import numpy as np

from whichone.base.arrays import Bools, Floats, Pixels

BINS = 24
HISTOGRAM_WIDTH = 6 * BINS


def crop(rgb: Pixels, box: Sequence[float]) -> Pixels:
    x0, y0, x1, y1 = (max(0, round(side)) for side in box)
    return rgb[y0:y1, x0:x1]


def histogram(picture: Pixels, mask: Bools) -> Floats:
    """One for each of red, green, blue, hue, saturation and value, as roots of the shares of the masked pixels."""
    rgb = (picture[mask] if mask.any() else picture).reshape(-1, 1, 3)
    channels = np.concatenate([rgb, cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV_FULL)], axis=2).reshape(-1, 6)
    bins = channels.astype(int) * BINS // 256 + np.arange(6) * BINS
    return np.sqrt(np.bincount(bins.ravel(), minlength=HISTOGRAM_WIDTH) / len(channels)).astype(np.float32)


def box_features(boxes_px: Sequence[Sequence[float]], frame_shape: tuple[int, int]) -> Floats:
    """(objects, 5): the corners and the area, as shares of the frame."""
    corners = np.reshape(boxes_px, (-1, 4)) / np.tile(frame_shape[::-1], 2)
    return np.column_stack([corners, (corners[:, 2:] - corners[:, :2]).prod(axis=1)]).astype(np.float32)


def box_pairs(boxes: Floats) -> Floats:
    """(subjects, landmarks, 10) from `box_features`."""
    return np.concatenate(np.broadcast_arrays(boxes[:, None], boxes[None]), axis=2)
