"""The scene as the gripper meets it: for each way to turn the gripper, a height map along the approach.

A finger that comes straight in is stopped by the highest thing in its column, so one look-up tests its whole way.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from whichone.base.arrays import Floats, Ints
from whichone.manipulation.gripper import Gripper
from whichone.manipulation.turns import closes_level

STRIP_M = 0.005
"""Cell size across the fingers (the grasp's x)."""
CELL_M = 0.002
"""Cell size along the closing axis (the grasp's y)."""
EMPTY = -10.0
PALM_ROOM_M = 0.02
"""The room that is wanted round the palm, and so how far past it the maps reach."""

_LARGEST_RADIUS_M = 0.3
_FROM_ABOVE = np.diag([1.0, -1.0, -1.0])


@dataclass(frozen=True, eq=False)
class HeightMaps:
    """Maps are (turn, strip, cell) and hold heights against the approach, measured from `centre_m`."""

    turns: Floats
    """(turn, 3, 3) rotations from the grasp's axes to the table's."""
    centre_m: Floats
    target: Floats
    others: Floats
    table: Floats | float
    """Its part of `others`. Under a level closing axis it is left out, since its height alone is more exact."""
    skylines: Floats
    """From straight above, a map of the target and one of all else that is under any roof."""
    skyline_turn: Floats
    aside_m: float
    """How far to the side of the target the hand may stand."""

    def alone(self, obstacles_m: Floats) -> "HeightMaps":
        """With no obstacle but these points and the table."""
        others = _height_maps(obstacles_m - self.centre_m, self.turns, self.target.shape[1:])
        return replace(self, others=np.maximum(others, self.table), skylines=self.skylines[:1])

    def to_table(self, turn: np.ndarray, strip: np.ndarray, cell: np.ndarray, height_m: Floats) -> Floats:
        """Places in the maps to table coordinates; a whole `cell` is that cell's lower edge."""
        _, strips, cells = self.target.shape
        local_m = np.stack([(strip + 0.5 - strips / 2) * STRIP_M, (cell - cells / 2) * CELL_M, -height_m], axis=-1)
        return self.centre_m + np.einsum("nij,nj->ni", self.turns[turn], local_m)

    def highest_under(self, turn: Ints, strip: Ints, cell: Ints, across_m: float, along_m: float) -> Floats:
        """The highest of all that lies under a rectangle round each cell."""
        _, strips, cells = self.target.shape
        if not len(turn):
            return np.zeros(0)
        is_used = np.zeros(len(self.turns) * strips, bool)
        is_used[row := turn * strips + strip] = True
        across = widen(np.maximum(self.target, self.others), strips=strips_across(across_m)).reshape(-1, cells)
        along = widen(across[is_used], cells=int(along_m / CELL_M) // 2 * 2 + 1)
        return along[(np.cumsum(is_used) - 1)[row], np.clip(cell, 0, cells - 1)]

    def skyline_m(self, points_m: Floats, *, of_target: bool = False) -> Floats:
        """The height over the table of the highest thing above or below each point (..., 3)."""
        heights_m = self.skylines[0] if of_target else self.skylines.max(axis=0)
        places = (points_m - self.centre_m) @ self.skyline_turn[:, :2] / (STRIP_M, CELL_M)
        places += np.divide(heights_m.shape, 2)
        places = np.clip(places.astype(int), 0, np.subtract(heights_m.shape, 1))
        return heights_m[places[..., 0], places[..., 1]] + self.centre_m[2]


def build_height_maps(
    target_m: Floats,
    others_m: Floats,
    turns: Floats,
    gripper: Gripper,
    *,
    roof_m: float = np.inf,
    aside_m: float = 0.0,
    table_m: Floats | None = None,
) -> HeightMaps:
    centre_m = (target_m.min(axis=0) + target_m.max(axis=0)) / 2
    # The far ends of a very large target are only obstacles, which bounds the size of the maps.
    from_centre_m = np.linalg.norm(target_m - centre_m, axis=1)
    centre_m = centre_m if from_centre_m.max() <= _LARGEST_RADIUS_M else target_m[from_centre_m.argmin()]
    is_far = np.linalg.norm(target_m - centre_m, axis=1) > _LARGEST_RADIUS_M
    target_m, others_m = target_m[~is_far], np.concatenate([others_m, target_m[is_far]])
    reach_m = np.abs((target_m - centre_m) @ turns[:, :, :2]).max(axis=(0, 1))
    across_m = max(gripper.palm_thickness_m, gripper.finger_width_m, gripper.wrist_width_m) / 2 + PALM_ROOM_M
    along_m = max(
        max(gripper.palm_width_m, gripper.wrist_width_m) / 2 + PALM_ROOM_M + aside_m,
        gripper.max_opening_m + gripper.finger_thickness_m,
    )
    shape = (2 * int((reach_m[0] + across_m) / STRIP_M) + 7, 2 * int((reach_m[1] + along_m) / CELL_M) + 10)
    target, others = (_height_maps(points_m - centre_m, turns, shape) for points_m in (target_m, others_m))
    table: Floats | float = EMPTY
    if table_m is not None:
        table, is_rolled = np.full_like(others, EMPTY), ~np.isclose(turns[:, 2, 1], 0)
        table[is_rolled] = _height_maps(table_m - centre_m, turns[is_rolled], shape)
        others = np.maximum(others, table)
    sideways = (turns[:, 2, 0] > 0.1) & closes_level(turns)
    target[sideways] = _filled_downwards(target[sideways], turns[sideways])
    if np.isclose(turns[0, 2, 2], -1):
        above, skylines = turns[0], np.stack([target[0], others[0]])
    else:
        above, parts_m = _FROM_ABOVE, (target_m, others_m[others_m[:, 2] < roof_m - PALM_ROOM_M])
        skylines = np.concatenate([_height_maps(part_m - centre_m, above[None], shape) for part_m in parts_m])
    return HeightMaps(turns, centre_m, target, others, table, widen(skylines, cells=3), above, aside_m)


def widen(maps: Floats, *, strips: int = 1, cells: int = 1) -> Floats:
    """The maximum over a window round each cell."""
    flat = maps.reshape(-1, maps.shape[-1])
    return cv2.dilate(flat, np.ones((strips, cells), np.uint8)).astype(np.float32, copy=False).reshape(maps.shape)


def strips_across(width_m: float) -> int:
    """The least odd number of strips that covers a width."""
    return int(np.ceil(width_m / STRIP_M - 1e-6)) // 2 * 2 + 1


def _height_maps(points_m: Floats, turns: Floats, shape: tuple[int, ...]) -> Floats:
    """Points outside a map fall into its border, which no gripper reaches."""
    strips, cells = shape
    scaled = (turns * (1 / STRIP_M, 1 / CELL_M, -1)).transpose(2, 0, 1).astype(np.float32)
    strip, cell, height_m = scaled @ points_m.T
    strip = np.clip(strip + strips / 2, 0, strips - 1).astype(np.int32)
    cell = np.clip(cell + cells / 2, 0, cells - 1).astype(np.int32)
    maps = np.full((len(turns), strips, cells), EMPTY, np.float32)
    index = (np.arange(len(turns), dtype=np.int32)[:, None] * strips + strip) * cells + cell
    np.maximum.at(maps.ravel(), index.ravel(), height_m.ravel())
    maps[:, [0, -1]] = maps[:, :, [0, -1]] = EMPTY
    return maps


def _filled_downwards(maps: Floats, turns: Floats) -> Floats:
    """Takes the target to be solid under what was seen of it, since the camera misses its far and steep sides."""
    fall_m = np.multiply.outer(-turns[:, 2, 2] / turns[:, 2, 0], np.arange(maps.shape[1]) * STRIP_M)[..., None]
    filled = np.maximum.accumulate((maps - fall_m)[:, ::-1], axis=1)[:, ::-1] + fall_m
    return np.where((filled > EMPTY / 2) & (maps > EMPTY).any(axis=2, keepdims=True), filled, EMPTY)
