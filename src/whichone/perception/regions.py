"""Objects as pixels only: what every way of finding them produces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Bools
from whichone.perception.objects import Box

_MOST_SHARED = 0.6


@dataclass(frozen=True, eq=False)
class Region:
    box: Box
    mask_in_box: Bools
    objectness: float = 1.0

    @classmethod
    def from_mask(cls, mask: Bools, *, origin: tuple[int, int] = (0, 0), objectness: float = 1.0) -> Self:
        """The region of a mask that is not empty, and whose first pixel lies at (column, row) `origin`."""
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(mask).view(np.uint8))
        x0, y0 = x + origin[0], y + origin[1]
        return cls((x0, y0, x0 + width, y0 + height), mask[y : y + height, x : x + width].copy(), objectness)


def distinct(regions: Iterable[Region], frame_shape: tuple[int, int], *, taken: Sequence[Region] = ()) -> list[Region]:
    """Without those whose pixels mostly belong to likelier ones, or to those that are `taken` already."""
    claimed, kept = np.zeros(frame_shape, bool), []
    for region in (*taken, *sorted(regions, key=lambda one: -one.objectness)):
        x0, y0, x1, y1 = region.box
        if claimed[y0:y1, x0:x1][region.mask_in_box].mean() <= _MOST_SHARED:
            claimed[y0:y1, x0:x1] |= region.mask_in_box
            kept.append(region)
    return [region for region in kept if region not in taken]
