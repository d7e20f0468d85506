"""How much of a frame the segmenter's objects account for. Where it is too little, the detector looks as well."""

from collections.abc import Sequence

import cv2
import numpy as np

from whichone.frames import Frame
from whichone.perception.cloud import coarse_grid
from whichone.perception.objects import SceneObject
from whichone.perception.planes import tolerance_m
from whichone.perception.plausibility import REACH_M
from whichone.perception.support import Support
from whichone.perception.support_search import GRID_CELLS

ENOUGH = 0.9
_LEAST_THINGS = 0.02
"""A share of the frame that is taken as explained, so that a little noise over an empty table counts for little."""


def explained_share(objects: Sequence[SceneObject], frame: Frame, support: Support) -> float:
    """From 0 to 1: the share of all that rises over the support which is in objects, times how sure those are."""
    if not support.seen:
        return 0.0
    grid = coarse_grid(frame, GRID_CELLS)
    tolerance = 2 * tolerance_m(grid)
    on_table = support.to_table(grid)
    rises = (grid[..., 2] > 0) & (on_table[..., 2] > tolerance) & (support.beyond_outline_m(on_table) < REACH_M)
    for wall in support.walls:
        rises &= np.abs(grid @ wall[:3] + wall[3]) > tolerance
    masks = np.zeros(frame.shape, np.uint8)
    for thing in objects:
        masks[thing.window] |= thing.mask_in_box
    taken = cv2.dilate(cv2.resize(masks, rises.shape[::-1], interpolation=cv2.INTER_NEAREST), np.ones((3, 3))) > 0
    covered = 1 - (rises & ~taken).mean() / ((rises | taken).mean() + _LEAST_THINGS)
    return float(covered * np.mean([thing.objectness for thing in objects] or [1.0]))


def reaches_in(thing: SceneObject) -> bool:
    """What the edge of the frame cuts may be an arm, or a part of the room."""
    (x0, y0, x1, y1), (height, width) = thing.box, thing.frame_shape
    return min(x0, y0, width - x1, height - y1) <= 0.005 * width
