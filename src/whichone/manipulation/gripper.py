"""The sizes of parallel jaws, and of a suction cup."""

from dataclasses import dataclass, fields
from numbers import Real

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError

_SMALLEST_M = 0.001
_LARGEST_M = 0.5

Part = tuple[tuple[float, float, float], float]
"""A box's sides along the axes of a grasp, and how far its middle lies behind the tips."""


@dataclass(frozen=True, kw_only=True)
class Gripper:
    """Fingers, palm and wrist as boxes, by default the Franka Hand's. docs/robots.md draws every measure."""

    max_opening_m: float = 0.08
    finger_length_m: float = 0.046
    """From the palm to the fingertips."""
    finger_width_m: float = 0.02
    finger_thickness_m: float = 0.018
    """Along the closing axis."""
    palm_width_m: float = 0.204
    """Along the closing axis."""
    palm_thickness_m: float = 0.064
    palm_length_m: float = 0.066
    """Along the approach."""
    wrist_width_m: float = 0.1
    """Of whatever follows the palm along the approach, taken to be square."""
    wrist_to_fingertips_m: float = 0.112
    """From the link that your motion planner moves to the fingertips, along the approach."""

    def __post_init__(self) -> None:
        _check_lengths(self)

    def parts(self, opening_m: float) -> list[Part]:
        """The open fingers, the palm and the wrist."""
        finger_m, palm_m, wrist_m = self.finger_length_m, self.palm_length_m, self.wrist_width_m
        return [
            ((self.finger_width_m, opening_m + 2 * self.finger_thickness_m, finger_m), finger_m / 2),
            ((self.palm_thickness_m, self.palm_width_m, palm_m), finger_m + palm_m / 2),
            ((wrist_m, wrist_m, wrist_m), finger_m + palm_m + wrist_m / 2),
        ]


@dataclass(frozen=True, kw_only=True)
class SuctionCup:
    """One round cup at the end of a straight tube."""

    radius_m: float = 0.015
    flex_m: float = 0.005
    """By how much its lip can follow a surface that is not flat."""
    tube_width_m: float = 0.03
    tube_length_m: float = 0.15
    """From the lip to where the tool gets wider."""
    wrist_width_m: float = 0.1
    """Of whatever follows the tube."""
    wrist_to_fingertips_m: float = 0.2
    """From the link that your motion planner moves to the lip, along the approach."""

    def __post_init__(self) -> None:
        _check_lengths(self)

    def parts(self, opening_m: float) -> list[Part]:
        """The tube and the wrist."""
        tube_m, wrist_m = self.tube_length_m, self.wrist_width_m
        return [((self.tube_width_m, self.tube_width_m, tube_m), tube_m / 2), ((wrist_m,) * 3, tube_m + wrist_m / 2)]


def sweeps(tool: Gripper, opening_m: float, local_m: Floats, margin_m: float) -> Bools:
    """Which points (3, n), on the axes of a grasp, the tool meets as it comes straight in."""
    x, y, back_m = np.abs(local_m[0]) - margin_m, np.abs(local_m[1]) - margin_m, margin_m - local_m[2]
    met = np.zeros(len(x), bool)
    for (across_m, along_m, length_m), middle_m in tool.parts(opening_m):
        met |= (x < across_m / 2) & (y < along_m / 2) & (back_m > middle_m - length_m / 2)
    return met & ((y + 2 * margin_m > opening_m / 2) | (back_m > tool.finger_length_m))


def _check_lengths(tool: Gripper | SuctionCup) -> None:
    for field in fields(tool):
        value = getattr(tool, field.name)
        smallest = 0.0 if field.name == "wrist_to_fingertips_m" else _SMALLEST_M
        if not (isinstance(value, Real) and smallest <= float(value) <= _LARGEST_M):
            raise InputError(f"{field.name} is {value!r}; give metres, from {smallest} to {_LARGEST_M}")
