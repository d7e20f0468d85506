"""One object through time, and what it costs to believe that a sight is of it."""

import math
from dataclasses import dataclass

import numpy as np

from whichone.streams.ground import Ground, Places
from whichone.streams.motion import Motion
from whichone.streams.signature import Signature

NEW_OBJECT_COST = 2.0
_MAX_UNLIKENESS = 1.0
_PART_COST = 0.35
_LEAP_COST = 1.4
"""Of any move, however far, from a place that is now in plain view: only a close likeness can then pay for it."""
_MAX_COAST_FRAMES = 8


@dataclass(eq=False)
class Track:
    id: int
    whole: Signature
    """The last sight with nothing missing, moved along with the object."""
    latest: Signature
    embedded: Signature
    """The sight at which it last counted as changed."""
    step_m: complex = 0
    """Its own motion in one frame, apart from the camera's."""
    seen: int = 1
    unseen: int = 0
    since_whole: int = 0

    def advance(self, camera: Motion) -> None:
        """Carry it into the next frame's axes."""
        self.whole, self.latest = self.whole.moved(camera), self.latest.moved(camera)
        self.step_m *= camera.turn
        self.unseen += 1
        self.since_whole += 1

    def costs(self, sights: list[Signature], ground: Ground) -> list[float]:
        """Each sight may be of the object as it was, of a part of it, or of more than was seen before."""
        coast_m = self.step_m * min(self.since_whole, _MAX_COAST_FRAMES)
        guesses = [ground.project(self.whole.places_m + shift_m, self.whole.levels_m) for shift_m in (0, coast_m)]
        may_leap = guesses[0][1].mean() < 0.5 or guesses[0][2].mean() > 0.25
        costs = []
        for sight in sights:
            cost = min(
                self._cost_as_before(sight, self.whole, self.since_whole, may_leap=may_leap),
                self._cost_as_before(sight, self.latest, self.unseen, may_leap=False),
            )
            if abs(sight.pixels.mean() - guesses[0][0].mean()) * sight.pixel_m < 0.15 + math.sqrt(
                max(sight.area_m2, self.whole.area_m2)
            ):
                cost = min(cost, *(self._cost_in_place(sight, pixels, empty.mean()) for pixels, _, empty in guesses))
            costs.append(cost + 0.3 / math.sqrt(self.seen))  # a fragment seen once must not oust an old object
        return costs

    def _cost_as_before(self, sight: Signature, before: Signature, frames: int, *, may_leap: bool) -> float:
        if (unlikeness := before.unlikeness(sight)) > _MAX_UNLIKENESS:
            return math.inf
        move_m = sight.place_m - before.place_m
        distance_m = min(
            abs(move_m - self.step_m * min(frames, _MAX_COAST_FRAMES)), abs(move_m) + 0.3 * abs(self.step_m)
        )
        cost = distance_m / (0.035 + 0.3 * math.sqrt(self.whole.area_m2) + 0.006 * min(frames, 15))
        return unlikeness + (min(cost, _LEAP_COST + 0.1 * distance_m) if may_leap else cost)

    def _cost_in_place(self, sight: Signature, expected_pixels: Places, empty_share: float) -> float:
        """Judged in the image, since the 3D position of a part says little of the whole."""
        grown = sight.area_m2 > self.whole.area_m2
        if grown and not self.whole.cut_off:
            return math.inf
        part, whole = (self.whole, sight) if grown else (sight, self.whole)
        if (unlikeness := part.unlikeness_as_part_of(whole)) > _MAX_UNLIKENESS * (1.6 if part.cut_off else 1):
            return math.inf
        stray_m = np.abs(sight.pixels[:, None] - expected_pixels).min(axis=0 if grown else 1).mean() * sight.pixel_m
        reach_m = 0.025 + 0.004 * min(self.since_whole, 10)
        shrink = max(0.0, math.log(whole.area_m2 / part.area_m2))
        return (
            _PART_COST
            + 0.12 * min(shrink, 2)
            + unlikeness * (0.6 if part.cut_off else 1)
            + stray_m / reach_m
            + empty_share * (0.5 if part.cut_off else 2)
        )

    def see(self, sight: Signature) -> None:
        as_large = sight.area_m2 > (0.95 if sight.cut_off else 0.75) * self.whole.area_m2
        as_sure = sight.height_m is not None or self.whole.height_m is None
        if (as_large and as_sure) or self.since_whole > 12:
            if not (sight.cut_off or self.whole.cut_off) and self.whole.unlikeness(sight) < 0.6:
                self.step_m += 0.5 * ((sight.place_m - self.whole.place_m) / self.since_whole - self.step_m)
            self.whole, self.since_whole = sight, 0
        self.latest, self.seen, self.unseen = sight, self.seen + 1, 0
