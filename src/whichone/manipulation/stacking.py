"""Which object has to go before another can be lifted."""

import numpy as np

from whichone.base.arrays import Floats
from whichone.manipulation.cloud import footprint_m2
from whichone.manipulation.completion import is_hollow
from whichone.manipulation.table_poses import support_of
from whichone.perception.view import View

_LEAST_POINTS = 12
_NECK_M = 0.008
_FLUSH_M = 0.005
_TAPER = 0.8
_LARGEST_CAP_M2 = 0.002
_WIDEST_NECK = 2.5
"""In area, against the cap's."""


class Stacks:
    """What lies on what, by index into `view.objects`."""

    def __init__(self, view: View) -> None:
        self._geometry = view.geometry
        self._points_m = {
            index: support_of(view).to_table(thing.points_m[::2]).astype(np.float32)
            for index, thing in enumerate(view.objects)
            if thing.points_m is not None and len(thing.points_m) >= _LEAST_POINTS
        }

    def split_load(self, index: int) -> tuple[list[int], list[int]]:
        """What is directly on or in an object: its own caps, which detectors often report apart, and the rest."""
        if (lower_m := self._points_m.get(index)) is None:
            return [], []
        rests_on = self._geometry.rests_on
        # Of two things that lean on each other, the upper one is the load.
        load = [
            other
            for other, upper_m in self._points_m.items()
            if rests_on[other, index] and not (rests_on[index, other] and upper_m[:, 2].mean() < lower_m[:, 2].mean())
        ]
        caps = [other for other in load if _is_cap(self._points_m[other], lower_m)]
        return caps, [other for other in load if other not in caps]

    def top_of(self, index: int) -> int:
        """The object at the top of the pile that starts with this one."""
        pile = [index]
        while load := [other for other in self.split_load(pile[-1])[1] if other not in pile]:
            pile.append(load[0])
        return pile[-1]


def _is_cap(upper_m: Floats, lower_m: Floats) -> bool:
    """Nothing balances on a neck: a small thing on a top that has tapered to its own size belongs there.

    So does one that ends flush with a closed top, as a piece of its print does.
    """
    top_m, cap_m2 = np.quantile(lower_m[:, 2], 0.99), footprint_m2(upper_m)
    neck_m2 = footprint_m2(lower_m[lower_m[:, 2] > top_m - _NECK_M])
    is_tapered = neck_m2 < min(_WIDEST_NECK * max(cap_m2, _LARGEST_CAP_M2 / 4), _TAPER * footprint_m2(lower_m))
    is_flush = abs(np.quantile(upper_m[:, 2], 0.99) - top_m) < _FLUSH_M and not is_hollow(lower_m)
    is_on_a_neck = cap_m2 < _LARGEST_CAP_M2 and is_tapered and upper_m[:, 2].max() > top_m
    return bool(is_on_a_neck or (is_flush and cap_m2 < footprint_m2(lower_m) / 2))
