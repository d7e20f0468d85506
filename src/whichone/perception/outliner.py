"""The mask of the object in each box, by a small network that uses depth where there is some."""

from collections.abc import Sequence

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.base.boxes import box_ious
from whichone.frames import Frame
from whichone.models import Models
from whichone.perception.objects import Box
from whichone.perception.patches import Patch
from whichone.perception.segmenter import open_network

SIDE = 80
CONTEXT = 1.3
"""How much longer than the box the network's window is."""
MIN_FILL = 0.02
_SAME_OBJECT_IOU = 0.85


class Outliner:
    def __init__(self, models: Models) -> None:
        self._session = open_network(models, "outliner.onnx", planes=6)

    def masks(self, frame: Frame, boxes: Sequence[Box]) -> list[Bools]:
        """For each box, a mask of its size that is not empty. Where boxes overlap, the surer claim takes the pixel."""
        logits = [self._logits(frame, box) for box in boxes]
        corners = np.array(boxes, float).reshape(-1, 4)
        ious = box_ious(corners, corners)
        overlapping = (ious > 0) & (ious < _SAME_OBJECT_IOU)
        masks = []
        for index, box in enumerate(boxes):
            own = _claim(logits[index])
            won = own.copy()
            for other in np.flatnonzero(overlapping[index]).tolist():
                here, there = _shared_window(box, boxes[other]), _shared_window(boxes[other], box)
                won[here] &= logits[index][here] >= logits[other][there]
            # Two boxes round one object must both keep it.
            masks.append(won if np.count_nonzero(won) > 0.6 * np.count_nonzero(own) else own)
        return masks

    def _logits(self, frame: Frame, box: Box) -> Floats:
        centre, half = np.add(box[2:], box[:2]) / 2, np.subtract(box[2:], box[:2]) / 2
        # A long box is stretched half of the way to a square.
        reach = CONTEXT * np.sqrt(half * half.max())
        patch = Patch((*(centre - reach), *(centre + reach)), SIDE, SIDE)
        offsets = np.abs((np.arange(SIDE) + 0.5) * (2 / SIDE) - 1)
        in_box = (offsets[:, None] * reach[1] < half[1]) & (offsets * reach[0] < half[0])
        planes = np.concatenate([patch.planes(frame), in_box[None]])
        return patch.in_frame(self._session.run(None, {"planes": planes[None]})[0][0, 0], box)


def _claim(logits: Floats) -> Bools:
    """The caller says that there is an object, so where the network sees none its likeliest pixels are taken."""
    mask = logits > 0
    return mask if np.count_nonzero(mask) > MIN_FILL * mask.size else logits >= np.quantile(logits, 0.7)


def _shared_window(box: Box, other: Box) -> tuple[slice, slice]:
    """The part of `box` that `other` covers, as an index into arrays of the size of `box`."""
    x0, y0, x1, y1 = max(box[0], other[0]), max(box[1], other[1]), min(box[2], other[2]), min(box[3], other[3])
    return slice(y0 - box[1], y1 - box[1]), slice(x0 - box[0], x1 - box[0])
