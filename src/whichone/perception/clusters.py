"""Objects as clusters of points over the support, and masks inside boxes."""

import cv2
import numpy as np

from whichone.frames import Frame
from whichone.perception.cloud import points_at
from whichone.perception.objects import Box
from whichone.perception.regions import Region
from whichone.perception.support import Support


def _raised(frame: Frame, support: Support) -> tuple[np.ndarray, np.ndarray]:
    height, width = frame.rgb.shape[:2]
    points = points_at(frame, np.arange(height)[:, None], np.arange(width)[None])
    table = support.to_table(points)
    return (points[..., 2] > 0) & (table[..., 2] > 0.008) & (table[..., 2] < 0.5), table


def clusters(frame: Frame, support: Support) -> list[Region]:
    raised, table = _raised(frame, support)
    raised[raised] = support.beyond_outline_m(table[raised]) < -0.01
    raised &= cv2.morphologyEx(frame.depth_m, cv2.MORPH_GRADIENT, np.ones((2, 2))) < 0.015
    count, labels, stats, _ = cv2.connectedComponentsWithStats(raised.view(np.uint8), connectivity=4)
    return [Region.from_mask(labels == i) for i in range(1, count) if stats[i, 4] > raised.size / 800]


def masks_in_boxes(frame: Frame, support: Support | None, boxes: list[Box]) -> list[Region]:
    raised = _raised(frame, support)[0] if support and boxes else None
    taken, regions = np.zeros(frame.rgb.shape[:2], bool), {}
    for index in sorted(range(len(boxes)), key=lambda i: (boxes[i][2] - boxes[i][0]) * (boxes[i][3] - boxes[i][1])):
        x0, y0, x1, y1 = boxes[index]
        if raised is None:
            around = frame.rgb[max(y0 - 3, 0) : y1 + 3, max(x0 - 3, 0) : x1 + 3]
            ground = np.median(np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]]), axis=0)
            mask = np.abs(frame.rgb[y0:y1, x0:x1] - ground).max(axis=-1) > 30
        else:
            mask = raised[y0:y1, x0:x1]
        options = (mask & ~taken[y0:y1, x0:x1], mask, np.ones_like(mask))
        mask = next(option for option in options if option.mean() > 0.1)
        taken[y0:y1, x0:x1] |= mask
        regions[index] = Region(boxes[index], mask)
    return [regions[index] for index in range(len(boxes))]
