"""Finding the places in the height maps where two fingers fit on either side of the target."""

from dataclasses import dataclass, fields, replace

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats, Ints
from whichone.manipulation.cloud import Cloud
from whichone.manipulation.gripper import Gripper
from whichone.manipulation.height_maps import CELL_M, EMPTY, STRIP_M, HeightMaps, strips_across, widen
from whichone.manipulation.turns import closes_level

_TABLE_CLEARANCE_M = 0.002
_PALM_CLEARANCE_M = 0.005
_MARGINS_M = (0, _PALM_CLEARANCE_M, 0.012)
"""Of fingers, palm and wrist, against the table."""
_UNDER_FINGERTIP_M = 0.003
_LEAST_BITE_M = 0.002
_BITES = np.array([0.3, 0.5, 0.7, 1.0])
"""How far the fingertips go past the target's top, as shares of the most that the palm allows."""
_ROLLED_BITES = np.array([0.3, 0.4, 0.55, 0.9])
_WANTED_PLAY_M = 0.02
_MOST_PARTS = 3


@dataclass(frozen=True, eq=False)
class Pinches:
    """Candidate grasps, one array entry each."""

    turn: Ints
    strip: Ints
    level_m: Floats
    """Height of the fingertips in the maps."""
    bite_m: Floats
    unused_m: Floats
    """How much further the palm and the table would let the fingertips go."""
    first: Ints
    stop: Ints
    """The cells from `first` up to `stop` lie between the fingers."""
    width_m: Floats
    room_m: Floats
    """(n, 2) play for each finger, between the target and the next obstacle."""
    beside_more: Bools
    """Whether more of the target lies beyond a finger, as on a rim."""
    aside: Ints
    """By how many cells the hand stands off centre. One finger then slides the target to the other."""

    def __len__(self) -> int:
        return len(self.turn)

    def select(self, chosen: Bools | Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def play_m(self, gripper: Gripper) -> Floats:
        """The gap between each open finger and the target: half the room, so that errors either way are borne."""
        aside_m = np.abs(self.aside) * CELL_M
        room_m = (self.room_m - 2 * CELL_M * np.outer(self.aside, (-1, 1)).clip(0)).min(axis=1) / 2 + CELL_M / 2
        return np.minimum(np.minimum(room_m, _WANTED_PLAY_M), (gripper.max_opening_m - self.width_m) / 2 - aside_m)

    def opening_m(self, gripper: Gripper) -> Floats:
        return self.width_m + 2 * (self.play_m(gripper) + np.abs(self.aside) * CELL_M)

    def fingertips_m(self, maps: HeightMaps) -> Floats:
        return maps.to_table(self.turn, self.strip, (self.first + self.stop) / 2 + self.aside, self.level_m)

    def middle_m(self, maps: HeightMaps) -> Floats:
        """Of the part that is pinched, as high as the fingertips."""
        return maps.to_table(self.turn, self.strip, (self.first + self.stop) / 2, self.level_m)

    def pads_m(self, maps: HeightMaps) -> Floats:
        """(2, n, 3): where each finger presses on the target."""
        ends = (self.first, self.stop)
        return np.array([maps.to_table(self.turn, self.strip, cell, self.level_m + self.bite_m / 2) for cell in ends])


def find_pinches(maps: HeightMaps, cloud: Cloud, gripper: Gripper, *, off_centre: bool) -> Pinches:
    finger_strips = strips_across(gripper.finger_width_m)
    target, others = widen(maps.target, strips=finger_strips), widen(maps.others, strips=finger_strips)
    turn, strip, level_m, bite_m, unused_m = _levels(maps, target, cloud.ground_m, gripper)
    on_target = target[turn, strip] > level_m[:, None]
    on_others = others[turn, strip] > level_m[:, None] - _UNDER_FINGERTIP_M

    finger_cells = int(np.ceil(gripper.finger_thickness_m / CELL_M))
    row, first, stop, free_cells = _spans(
        on_target | on_others, finger_cells, (gripper.max_opening_m + cloud.swelling_m) / CELL_M + 1
    )
    target_cells = _count(on_target, row, first, stop)
    pinches = Pinches(
        turn[row],
        strip[row],
        level_m[row],
        bite_m[row],
        unused_m[row],
        first,
        stop,
        # The outermost points lie, on average, in the middle of their cells.
        width_m=np.clip((stop - first - 1) * CELL_M, CELL_M / 2, gripper.max_opening_m),
        room_m=(free_cells - finger_cells) * CELL_M,
        beside_more=target_cells < on_target.sum(axis=1)[row],
        aside=np.zeros_like(first),
    ).select((target_cells > 0) & (_count(on_others & ~on_target, row, first, stop) == 0))
    if off_centre:
        pinches = _also_off_centre(pinches, gripper)
    return pinches.select(palm_is_clear(pinches, maps, gripper, margin_m=_PALM_CLEARANCE_M))


def _also_off_centre(pinches: Pinches, gripper: Gripper) -> Pinches:
    """With the palm moved either way, as far as the opening and the room allow, to keep it from a wall."""
    spare_m = np.minimum(pinches.room_m, gripper.max_opening_m - pinches.width_m[:, None]) / 2 - _PALM_CLEARANCE_M
    asides = np.c_[pinches.aside, (spare_m.clip(0) / CELL_M).astype(int) * (-1, 1)]
    row, column = np.nonzero((np.abs(asides) > 1) | (True, False, False))
    return replace(pinches.select(row), aside=asides[row, column])


def _levels(
    maps: HeightMaps, target: Floats, ground_m: float, gripper: Gripper
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    """The turn, strip, fingertip height, bite and unused bite of each row to search."""
    turn, strip = np.nonzero((maps.target > EMPTY).any(axis=2))
    top_m = target[turn, strip].max(axis=1)
    deepest_m = max(gripper.finger_length_m - _PALM_CLEARANCE_M - 1e-4, gripper.finger_length_m / 2)
    # With a closing axis that is not level, the table is one of the obstacles in the maps.
    is_level = closes_level(maps.turns)[turn, None]
    lowest_m = np.where(is_level, _lowest_level(maps, turn, strip, ground_m, gripper)[:, None], -np.inf)
    levels_m = np.maximum(top_m[:, None] - np.where(is_level, _BITES, _ROLLED_BITES) * deepest_m, lowest_m)
    bites_m = top_m[:, None] - levels_m
    row, column = np.nonzero((np.diff(bites_m, prepend=0) > 0) & (bites_m >= _LEAST_BITE_M))
    bite_m = bites_m[row, column]
    unused_m = (bites_m[row, -1] - bite_m) * is_level[row, 0]
    return turn[row], strip[row], levels_m[row, column].astype(np.float32), bite_m, unused_m


def _lowest_level(maps: HeightMaps, turn: Ints, strip: Ints, ground_m: float, gripper: Gripper) -> Floats:
    """The fingertip height in the maps below which fingers, palm or wrist would touch the table."""
    sin_tilt, cos_tilt = maps.turns[turn, 2, 0], -maps.turns[turn, 2, 2]
    # Each part's leading edge dips below the fingertips by this much.
    dips_m = [
        (across_m / 2 + margin_m) * sin_tilt - (middle_m - length_m / 2) * cos_tilt
        for ((across_m, _, length_m), middle_m), margin_m in zip(gripper.parts(0), _MARGINS_M, strict=True)
    ]
    strip_height_m = maps.centre_m[2] - ground_m + (strip + 0.5 - maps.target.shape[1] / 2) * STRIP_M * sin_tilt
    return (np.max(dips_m, axis=0) + _TABLE_CLEARANCE_M - strip_height_m) / np.maximum(cos_tilt, 1e-6)


def _spans(solid: Bools, finger_cells: int, most_cells: float) -> tuple[Ints, Ints, Ints, Ints]:
    """Stretches of a row that fit the opening and have a slot for a finger at each end.

    Returns their row, first cell, stop cell and the (n, 2) lengths of the two slots.
    """
    cells = solid.shape[1]
    flat = np.flatnonzero(np.diff(solid.ravel()))  # A map's border is empty, so no run crosses into the next row.
    starts, stops = flat[::2] + 1, flat[1::2] + 1
    gaps = np.where(starts[1:] // cells == stops[:-1] // cells, starts[1:] - stops[:-1], cells)
    before, after = np.append(cells, gaps)[: len(starts)], np.append(gaps, cells)[: len(starts)]
    opens, closes = np.flatnonzero(before >= finger_cells), np.flatnonzero(after >= finger_cells)
    # A span may hold several parts with slots between them, such as both walls of a cup.
    left = np.concatenate([opens[: max(len(opens) - skip, 0)] for skip in range(_MOST_PARTS)])
    right = np.concatenate([closes[skip:] for skip in range(_MOST_PARTS)])
    row = starts[left] // cells
    fits = (stops[right] - starts[left] <= most_cells) & (stops[right] // cells == row)
    left, right, row = left[fits], right[fits], row[fits]
    return row, starts[left] - row * cells, stops[right] - row * cells, np.stack([before[left], after[right]], axis=1)


def _count(flags: Bools, row: Ints, first: Ints, stop: Ints) -> Ints:
    if not len(row):
        return row
    sums = cv2.integral(flags.view(np.uint8)).astype(np.int32, copy=False)
    return sums[row + 1, stop] - sums[row, stop] - sums[row + 1, first] + sums[row, first]


def palm_is_clear(pinches: Pinches, maps: HeightMaps, gripper: Gripper, *, margin_m: float) -> Bools:
    """Whether the palm and the wrist behind it, both grown sideways by the margin, stay above everything."""
    cell = (pinches.first + pinches.stop) // 2 + pinches.aside
    return stop_of_the_palm_m(maps, pinches.turn, pinches.strip, cell, gripper, margin_m) <= pinches.level_m


def stop_of_the_palm_m(
    maps: HeightMaps, turn: Ints, strip: Ints, cell: Ints, gripper: Gripper, margin_m: float
) -> Floats:
    """The lowest fingertip height in the maps that the palm and the wrist allow over each cell."""
    stops_m = [
        maps.highest_under(turn, strip, cell, across_m + 2 * margin_m, along_m + 2 * margin_m) + length_m / 2 - middle_m
        for (across_m, along_m, length_m), middle_m in gripper.parts(0)[1:]
    ]
    return np.maximum(*stops_m) + min(_PALM_CLEARANCE_M, gripper.finger_length_m / 2) / 2
