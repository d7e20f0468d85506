"""Instance segmentation by a small network: a coarse pass over the whole frame, then a fine one over the objects."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from onnxruntime import InferenceSession
from scipy.special import expit, softmax

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.models import Models
from whichone.perception.grouping import Group, group_cells
from whichone.perception.label_map import LabelMap
from whichone.perception.patches import Patch
from whichone.perception.regions import Region

COARSE_PIXELS = 256 * 192
FINE_PIXELS = 320 * 256
STRIDE = 32
"""The sides of the network's input are multiples of this."""
OBJECT_PX = 48
"""The side of a typical object in the fine pass, if they all fit."""
MIN_QUALITY = 0.3
MIN_PIXELS = 24


@dataclass(frozen=True, eq=False)
class CoarsePass:
    """Over the whole frame."""

    labels: LabelMap
    patch: Patch
    foreground: Floats
    """Logits over the patch."""
    cells: tuple[Floats, Floats, Floats]
    """The quality, embedding and weights by which its cells are grouped."""

    @cached_property
    def solid(self) -> Bools:
        """The pixels of the patch that may show an object."""
        return _without_specks(self.foreground > -1, 5)

    def within(self, area: Bools) -> "CoarsePass":
        """As if there were no objects outside that area of the frame."""
        inside = cv2.resize(area.view(np.uint8), self.foreground.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
        return replace(self, foreground=np.where(inside, self.foreground, self.foreground.min()))

    @property
    def object_px(self) -> float:
        """The side of a typical object in the patch."""
        solid = self.foreground[::2, ::2] > 0
        areas = [np.count_nonzero(solid & (one.margin > 0)) for one in group_cells(solid, *self.cells)]
        return 2 * math.sqrt(np.median(areas) + 1) if areas else 1.0


def open_network(models: Models, name: str, *, planes: int) -> InferenceSession:
    """Raises InputError for a file that an earlier release trained."""
    session = models.open(path := models.trained_file(name))
    if session.get_inputs()[0].shape[1] != planes:
        raise InputError(f"{path} is of an earlier release; remake it with `whichone train segmenter`, or remove it")
    return session


class Segmenter:
    def __init__(self, models: Models) -> None:
        self._session = open_network(models, "segmenter.onnx", planes=5)

    def coarse_pass(self, frame: Frame) -> CoarsePass:
        height, width = frame.shape
        patch = _patch((0, 0, width, height), COARSE_PIXELS)
        (foreground,), (quality,), embedding, weights, logits, flags = self._run(patch.planes(frame))
        logits, flags = (np.array([cv2.resize(one, quality.shape[::-1]) for one in some]) for some in (logits, flags))
        labels = LabelMap(frame, softmax(logits, axis=0), *expit(flags))
        return CoarsePass(labels, patch, foreground, (quality, embedding, weights))

    def regions(self, frame: Frame, coarse: CoarsePass) -> list[Region]:
        if not coarse.solid.any():
            return []
        patch = _fine_pass(coarse, frame.shape)
        (foreground,), (quality,), embedding, weights, *_ = self._run(patch.planes(frame))
        groups = group_cells(foreground[::2, ::2] > 0, quality, embedding, weights)
        regions = (_region(group, foreground, patch, frame.shape) for group in groups if group.quality > MIN_QUALITY)
        return [region for region in regions if region]

    def _run(self, planes: Floats) -> list[Floats]:
        return [output[0] for output in self._session.run(None, {"planes": planes[None]})]


def _patch(window: tuple[float, float, float, float], pixels: float) -> Patch:
    width, height = window[2] - window[0], window[3] - window[1]
    zoom = math.sqrt(pixels / (width * height))
    return Patch(window, *(STRIDE * max(1, round(side * zoom / STRIDE)) for side in (width, height)))


def _fine_pass(coarse: CoarsePass, frame_shape: tuple[int, int]) -> Patch:
    """What the coarse pass found, with room round it, at the scale that the network knows best."""
    x, y, width, height = cv2.boundingRect(coarse.solid.view(np.uint8))
    across, down = (max(12, (72 - side) // 2) for side in (width, height))
    window = x0, y0, x1, y1 = coarse.patch.frame_box(
        (x - across, y - down, x + width + across, y + height + down), frame_shape
    )
    zoom = np.clip(OBJECT_PX / coarse.object_px, 1, 3)
    return _patch(window, min(FINE_PIXELS, (x1 - x0) * (y1 - y0) / float(coarse.patch.steps.prod()) * zoom**2))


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
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    kept, window = mask.copy(), np.s_[y : y + height, x : x + width]
    if width:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask[window].view(np.uint8), connectivity=8)
        kept[window] &= (stats[:, cv2.CC_STAT_AREA] >= min_pixels)[np.asarray(labels, np.int32)]
    return kept
