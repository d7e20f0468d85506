"""What the segmenter makes of each part of a whole frame."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from whichone.base.arrays import Bools, Floats, Ints
from whichone.frames import Frame
from whichone.perception.cloud import grid_of_shape
from whichone.perception.labels import Label
from whichone.perception.objects import SceneObject
from whichone.perception.regions import Region

_HOLES_OF_GLASS, _SOMEWHAT_CLEAR = 0.15, 0.2


@dataclass(frozen=True, eq=False)
class LabelMap:
    """Probabilities on a grid of some ten thousand cells."""

    frame: Frame
    labels: Floats
    """(labels, rows, columns)."""
    level: Floats
    """That the cell shows a surface of a fixture which faces up."""
    clear: Floats
    """That the object there is see-through."""
    held: Floats
    """That a body holds the object there."""

    @cached_property
    def points_m(self) -> Floats:
        """(rows, columns, 3) in the optical frame; zeros where there is no reading."""
        return grid_of_shape(self.frame, self.level.shape)

    @cached_property
    def read(self) -> Bools:
        return self.points_m[..., 2] > 0

    def rays(self, cells: Bools) -> Floats:
        """(n, 3): the point of each cell at a depth of one metre."""
        rows, columns = ((np.argwhere(cells) + 0.5) * self.frame.shape / cells.shape - 0.5).T
        camera = self.frame.camera
        return camera.unproject(columns, rows, np.ones(len(rows))) if camera else np.zeros((0, 3))

    def shows(self, *labels: Label) -> Bools:
        return self.labels[list(labels)].sum(axis=0) > 0.5

    def cells_of(self, thing: SceneObject | Region) -> tuple[Ints, Ints]:
        """An index into the grid, with a cell for each of a sample of the thing's pixels."""
        rows, columns = np.nonzero(thing.mask_in_box)
        some, (height, width) = slice(None, None, 1 + len(rows) // 1000), self.frame.shape
        return (
            (rows[some] + thing.box[1]) * self.level.shape[0] // height,
            (columns[some] + thing.box[0]) * self.level.shape[1] // width,
        )

    def cells_in(self, area: Bools) -> Bools:
        """Of a mask of the frame."""
        return cv2.resize(area.view(np.uint8) * 255, self.level.shape[::-1], interpolation=cv2.INTER_AREA) > 0

    def looks_clear(self, thing: SceneObject) -> bool:
        return bool(self.clear[self.cells_of(thing)].mean() > 0.5)

    def is_glass(self, thing: SceneObject) -> bool:
        """It looks somewhat clear, and has the holes in its depth that glass leaves."""
        depth_m = self.frame.depth_m
        holes = 0.0 if depth_m is None else (depth_m[thing.window][thing.mask_in_box] == 0).mean()
        return bool(holes > _HOLES_OF_GLASS and self.clear[self.cells_of(thing)].mean() > _SOMEWHAT_CLEAR)

    def region(self, cells: Bools) -> Region:
        """In the frame's own pixels."""
        return Region.from_mask(cv2.resize(cells.view(np.uint8) * 255, self.frame.shape[::-1]) > 127)
