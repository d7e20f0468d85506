"""Settles on one object from what several cameras make of the instruction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import whichone

_SAME_OBJECT_M = 0.05


@dataclass(frozen=True)
class Sighting:
    """An object as one camera saw it."""

    result: whichone.Result
    thing: whichone.SceneObject
    probability: float

    @property
    def scene(self) -> whichone.Scene:
        return self.result.scene

    @cached_property
    def position_m(self) -> NDArray:
        return position_in_base(self.thing, self.scene)

    @cached_property
    def guess(self) -> whichone.Result:
        return self.result.best_guess()


def position_in_base(thing: whichone.SceneObject, scene: whichone.Scene) -> NDArray:
    return (scene.frame.camera_to_base @ (*thing.position_m, 1))[:3]


def likeliest(results: Sequence[whichone.Result]) -> list[Sighting]:
    """The sightings of the object that the cameras together find likeliest, the surest first."""
    views = [
        [Sighting(result, one.object, one.probability) for one in result.candidates if one.object.position_m]
        for result in results
    ]
    objects = [[same for view in views if (same := _match(one, view))] for view in views for one in view]
    best = max(objects, key=lambda sightings: sum(one.probability for one in sightings), default=[])
    return sorted(best, key=lambda one: -one.probability)


def _match(sighting: Sighting, view: list[Sighting]) -> Sighting | None:
    distances_m = np.array([np.linalg.norm(other.position_m - sighting.position_m) for other in view])
    return view[distances_m.argmin()] if (distances_m < _SAME_OBJECT_M).any() else None


def action_for(sighting: Sighting, grounder: whichone.Grounder) -> whichone.Action | None:
    """What the instruction asks, given that it means this object. None if words or the place are not understood."""
    action = sighting.guess.action
    if action and action.object is sighting.thing:
        return action
    # The benchmark never names what is absent, so the robot insists: it points at its own nearest miss.
    known = grounder.memory.words()
    action = sighting.result.answer(sighting.thing).best_guess().action
    # Pointing teaches an unknown word, but this was a guess, and no episode may learn from another.
    for word in set(grounder.memory.words()) - set(known):
        grounder.memory.forget(word.text)
    return action if action and action.object is sighting.thing else None
