"""One object through time, and what it costs to believe that a descriptor is of it."""

import math
from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Floats
from whichone.perception.tracking.descriptor import Descriptor
from whichone.perception.tracking.ground import Ground, Places
from whichone.perception.tracking.motion import Motion

NEW_OBJECT_COST = 2.0
_PART_COST = 0.35
_LEAP_COST = 1.4
"""Of any move, however far, from a place that is now in plain view: only a close likeness can then pay for it."""
_CLEARANCE_M = 0.04
_MAX_COAST_FRAMES = 8
_MAX_FRAMES_IN_PART = 12
"""After this many, the part is all there is to go by."""


@dataclass(eq=False)
class Track:
    id: int
    whole: Descriptor
    """The last descriptor with nothing missing."""
    latest: Descriptor
    embedded: Descriptor
    """The descriptor at which it last counted as changed."""
    step_m: complex = 0
    """Its own motion in one frame, apart from the camera's."""
    seen: int = 1
    unseen: int = 0
    since_whole: int = 0

    def weight_as_anchor(self, descriptor: Descriptor) -> float:
        """How surely this descriptor is the whole object, standing where it stood, and so shows the camera's motion."""
        restless = 1 + (abs(self.step_m) * (self.since_whole + 1) / 0.008) ** 2 + 0.1 * self.since_whole
        return (
            (1 - self.whole.unlikeness(descriptor))
            / restless
            * (0.3 if descriptor.cut_off or self.whole.cut_off else 1)
        )

    def advance(self, camera: Motion) -> None:
        """Carry it into the next frame's axes."""
        self.whole, self.latest = self.whole.moved(camera), self.latest.moved(camera)
        self.step_m *= camera.turn
        self.unseen += 1
        self.since_whole += 1

    def costs(self, descriptors: list[Descriptor], ground: Ground) -> list[float]:
        """Each descriptor may be of the object as it was, of a part of it, or of more than was seen before."""
        pixels, hidden, empty = ground.project(self.whole.places_m, self.whole.levels_m)
        coasted, _, coasted_empty = ground.project(
            self.whole.places_m + self._coast_m(self.since_whole), self.whole.levels_m
        )
        may_leap = bool(hidden.mean() < 0.5 or empty.mean() > 0.25)
        # What was first seen as a sliver may be an older object coming out from behind something.
        uncertainty = (0.9 if self.whole.cut_off and self.seen < 6 else 0.3) / math.sqrt(min(self.seen, 25))
        return [
            uncertainty
            + min(
                self._cost_as_before(descriptor, self.whole, self.since_whole, may_leap=may_leap),
                self._cost_as_before(descriptor, self.latest, self.unseen, may_leap=False),
                self._cost_in_place(descriptor, pixels, float(empty.mean())),
                self._cost_in_place(descriptor, coasted, float(coasted_empty.mean())),
            )
            for descriptor in descriptors
        ]

    def shares_within(self, ground: Ground) -> Floats:
        """For each of the view's objects, the share of this one, as in the last frame, that lies within its mask."""
        if self.unseen > 1:
            return np.zeros(len(ground.view.objects))
        return ground.shares_by_object(ground.project(self.latest.places_m, self.latest.levels_m)[0])

    def cost_as_piece_of(self, descriptor: Descriptor) -> float:
        """For a descriptor that takes in several tracks, of which the largest should live on."""
        if self._is_behind(descriptor) or (unlikeness := self.whole.unlikeness_as_part_of(descriptor)) > 1:
            return math.inf
        lacking = abs(math.log(descriptor.area_m2 / self.whole.area_m2))
        return _PART_COST + unlikeness / 2 + 0.7 * lacking

    def see(self, descriptor: Descriptor) -> None:
        as_large = descriptor.area_m2 > (0.95 if descriptor.cut_off else 0.75) * self.whole.area_m2
        as_sure = descriptor.height_m is not None or self.whole.height_m is None
        if (as_large and as_sure) or self.since_whole > _MAX_FRAMES_IN_PART:
            if not (descriptor.cut_off or self.whole.cut_off) and self.whole.unlikeness(descriptor) < 0.6:
                self.step_m += 0.5 * ((descriptor.place_m - self.whole.place_m) / self.since_whole - self.step_m)
            self.whole, self.since_whole = descriptor, 0
        self.latest, self.seen, self.unseen = descriptor, self.seen + 1, 0

    def _is_behind(self, descriptor: Descriptor) -> bool:
        """A hand or an arm covers the same pixels as what it hides, but well above it; it must not take the id."""
        if descriptor.height_m is None:  # a sliver beside an occluder may have only the occluder's depth
            return False
        return descriptor.middle_level_m > self.whole.middle_level_m + math.sqrt(self.whole.area_m2) + _CLEARANCE_M

    def _coast_m(self, frames: int) -> complex:
        return self.step_m * min(frames, _MAX_COAST_FRAMES)

    def _drift_m(self, frames: int) -> float:
        """How far from either guess it may have got."""
        return 0.004 * min(frames, 15) + 0.5 * abs(self._coast_m(frames))

    def _cost_as_before(self, descriptor: Descriptor, before: Descriptor, frames: int, *, may_leap: bool) -> float:
        if (unlikeness := before.unlikeness(descriptor)) > 1:
            return math.inf
        move_m = descriptor.place_m - before.place_m
        distance_m = min(abs(move_m - self._coast_m(frames)), abs(move_m) + 0.3 * abs(self.step_m))
        cost = distance_m / (0.035 + 0.3 * math.sqrt(self.whole.area_m2) + self._drift_m(frames))
        return unlikeness + (min(cost, _LEAP_COST + 0.1 * distance_m) if may_leap else cost)

    def _cost_in_place(self, descriptor: Descriptor, expected_pixels: Places, empty_share: float) -> float:
        """Judged in the image, since the 3D position of a part says little of the whole."""
        grown = descriptor.area_m2 > self.whole.area_m2
        part, whole = (self.whole, descriptor) if grown else (descriptor, self.whole)
        apart_m = abs(descriptor.pixels[0] - expected_pixels[0]) * descriptor.pixel_m
        if (grown and not part.cut_off) or apart_m > 0.3 + 3 * math.sqrt(whole.area_m2) or self._is_behind(descriptor):
            return math.inf
        # A part with no cause to be one is more likely a smaller object that has taken the place.
        unlikeness = part.unlikeness_as_part_of(whole) * (0.6 if part.cut_off else 1)
        if unlikeness > 1:
            return math.inf
        stray_px = np.abs(descriptor.pixels[:, None] - expected_pixels).min(axis=0 if grown else 1).mean()
        misplaced = (
            stray_px * descriptor.pixel_m / ((0.045 if part.cut_off else 0.03) + self._drift_m(self.since_whole))
        )
        lacking = min(math.log(whole.area_m2 / part.area_m2), 2)
        missing = 0.15 * lacking + 0.5 * empty_share if part.cut_off else 0.35 * lacking + 2 * empty_share
        return _PART_COST + unlikeness + misplaced + missing
