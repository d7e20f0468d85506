"""Instance segmentation by a small network: a coarse pass over the whole frame, then a fine one over the objects."""

import math

import cv2
import numpy as np
from scipy.special import expit

from whichone.base.arrays import Bools, Floats
from whichone.frames import Frame
from whichone.models import Models
from whichone.perception.grouping import Group, group_cells
from whichone.perception.patches import Patch
from whichone.perception.regions import Region
from whichone.perception.support import Support

COARSE_PIXELS = 256 * 192
FINE_PIXELS = 320 * 256
STRIDE = 32
"""The sides of the network's input are multiples of this."""
PIXEL_M = 0.0026
"""What a pixel of the fine pass spans on the objects, if they all fit: the middle of the range seen in training."""
MIN_QUALITY = 0.4
MIN_PIXELS = 24


class Segmenter:
    def __init__(self, models: Models) -> None:
        self._session = models.open(models.trained_file("segmenter.onnx"))

    def regions(self, frame: Frame, support: Support) -> list[Region]:
        height, width = frame.shape
        patch = _patch((0, 0, width, height), COARSE_PIXELS)
        planes = patch.planes(frame, support)
        solid = _without_specks(self._run(planes)[0][0] > -1, 5)
        if not solid.any():
            return []
        patch = _fine_pass(solid, patch, planes, frame.shape)
        (foreground,), (quality,), embedding, weights = self._run(patch.planes(frame, support))
        groups = group_cells(foreground[::2, ::2] > 0, quality, embedding, weights)
        regions = (_region(group, foreground, patch, frame.shape) for group in groups if group.quality > MIN_QUALITY)
        return [region for region in regions if region]

    def _run(self, planes: Floats) -> list[Floats]:
        return [output[0] for output in self._session.run(None, {"planes": planes[None]})]


def _patch(window: tuple[float, float, float, float], pixels: float) -> Patch:
    width, height = window[2] - window[0], window[3] - window[1]
    zoom = math.sqrt(pixels / (width * height))
    return Patch(window, *(STRIDE * max(1, round(side * zoom / STRIDE)) for side in (width, height)))


def _fine_pass(solid: Bools, coarse: Patch, planes: Floats, frame_shape: tuple[int, int]) -> Patch:
    """What the coarse pass found, with room round it, at the scale that the network knows best."""
    x, y, width, height = cv2.boundingRect(solid.view(np.uint8))
    across, down = (max(12, (72 - side) // 2) for side in (width, height))
    x0, y0, x1, y1 = coarse.frame_box((x - across, y - down, x + width + across, y + height + down), frame_shape)
    pixels_m = (planes[3] * planes[5])[solid & (planes[3] > 0)]
    zoom = np.clip(np.median(pixels_m) / PIXEL_M, 1, 3) if pixels_m.size else 1.5
    return _patch((x0, y0, x1, y1), min(FINE_PIXELS, (x1 - x0) * (y1 - y0) / float(coarse.steps.prod()) * zoom**2))


def _region(group: Group, foreground: Floats, patch: Patch, frame_shape: tuple[int, int]) -> Region | None:
    scores = np.minimum(cv2.resize(group.margin, (patch.width, patch.height)), foreground)
    found = scores > 0
    mask = _without_specks(found, max(MIN_PIXELS / 2, 0.03 * np.count_nonzero(found)))
    if np.count_nonzero(mask) < MIN_PIXELS:
        return None
    scores[found & ~mask] = -1
    box = patch.frame_box(Region.from_mask(mask).box, frame_shape)
    mask = patch.in_frame(scores, box) > 0
    # A mask that is expected to score well over a half is all but sure to count as the object.
    objectness = float(expit((group.quality - 0.44) / 0.08))
    return Region.from_mask(mask, origin=box[:2], objectness=objectness) if mask.any() else None


def _without_specks(mask: Bools, min_pixels: float) -> Bools:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=8)
    return mask & (stats[:, cv2.CC_STAT_AREA] >= min_pixels)[np.asarray(labels, np.int32)]
