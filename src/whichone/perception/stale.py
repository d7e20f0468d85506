"""The part of a stream's frame that has to be looked at again, after a change in one corner."""

from collections.abc import Sequence

import cv2
import numpy as np

from whichone.base.arrays import Bools
from whichone.perception.objects import SceneObject

_MARGIN_CELLS = 5


def stale_area(
    changed: Bools, objects: Sequence[SceneObject], shape: tuple[int, int]
) -> tuple[Bools, set[SceneObject]]:
    """The pixels and the objects that the `changed` cells may affect, with all that rests on or bears those."""
    near = cv2.dilate(changed.view(np.uint8), np.ones((_MARGIN_CELLS,) * 2, np.uint8))
    area = cv2.resize(near, shape[::-1], interpolation=cv2.INTER_NEAREST).view(bool)
    stale = {thing for thing in objects if area[thing.window][thing.mask_in_box].any()}
    stacked = [{thing, thing.rests_on} for thing in objects if thing.rests_on in objects]
    while linked := [pair for pair in stacked if len(pair & stale) == 1]:
        stale |= {thing for pair in linked for thing in pair if thing}
    for thing in stale:
        area[thing.window] = True
    return area, stale
