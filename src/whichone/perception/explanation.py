"""How much of a frame the segmenter's objects account for. Where it is too little, the detector looks as well."""

from collections.abc import Sequence

import cv2
import numpy as np

from whichone.perception.label_map import LabelMap
from whichone.perception.labels import Label
from whichone.perception.objects import Box, SceneObject
from whichone.perception.planes import tolerance_m
from whichone.perception.support import REACH_M, Support
from whichone.perception.workspace import Workspace

ENOUGH = 0.9
_LEAST_THINGS = 0.02
"""A share of the frame that is taken as explained, so that a little noise over an empty table counts for little."""


def explained_share(
    objects: Sequence[SceneObject], labels: LabelMap, support: Support, workspace: Workspace | None = None
) -> float:
    """From 0 to 1: the share of all that rises over the support which is in objects, each weighed by its objectness.

    Containers, shelves and furniture need no explaining.
    """
    frame, grid = labels.frame, labels.points_m
    tolerance = 2 * tolerance_m(grid)
    on_table = support.to_table(grid)
    rises = labels.read & (on_table[..., 2] > tolerance) & (support.beyond_outline_m(on_table) < REACH_M)
    for wall in support.walls:
        rises &= np.abs(grid @ wall[:3] + wall[3]) > tolerance
    if not support.seen:
        rises = ~labels.shows(Label.BACKGROUND, Label.FLOOR, Label.TABLE)
    rises &= ~labels.shows(Label.CONTAINER, Label.SHELF, Label.FURNITURE)
    if workspace:
        rises &= workspace.contains(grid)
    sureness = np.zeros(frame.shape, np.float32)
    for thing in objects:
        sureness[thing.window][thing.mask_in_box] = thing.objectness
    taken = cv2.dilate(cv2.resize(sureness, rises.shape[::-1], interpolation=cv2.INTER_NEAREST), np.ones((5, 5)))
    things = rises | (taken > 0)
    return float(1 - (things * (1 - taken)).mean() / (things.mean() + _LEAST_THINGS))


def is_a_plain_top(objects: Sequence[SceneObject], support: Support) -> bool:
    """Elsewhere the segmenter misses too much to be left alone, however sure it is."""
    return support.seen and all(
        one.fixture is None or one.fixture.label in (Label.TABLE, Label.FLOOR) for one in objects
    )


def reaches_in(thing: SceneObject) -> bool:
    """What the edge of the frame cuts may be an arm, or a part of the room."""
    return is_cut(thing.box, thing.frame_shape)


def is_cut(box: Box, frame_shape: tuple[int, int]) -> bool:
    (x0, y0, x1, y1), (height, width) = box, frame_shape
    return min(x0, y0, width - x1, height - y1) <= 0.005 * width
