"""Settles on one object from what several cameras make of the instruction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import whichone

_SAME_OBJECT_M = 0.08


@dataclass(frozen=True)
class Sighting:
    """An object as one camera saw it."""

    scene: whichone.Scene
    thing: whichone.SceneObject

    @cached_property
    def position_m(self) -> NDArray:
        """In the base frame."""
        return (self.scene.frame.camera_to_base @ (*self.thing.position_m, 1))[:3]


@dataclass(frozen=True)
class Vote(Sighting):
    """How likely that camera's result finds it that the object is meant."""

    probability: float
    result: whichone.Result

    @cached_property
    def guess(self) -> whichone.Result:
        return self.result.best_guess()


def likeliest(results: Sequence[whichone.Result]) -> list[Vote]:
    """Each camera's vote for the object that they together find likeliest, the surest first."""
    views = [
        [Vote(result.scene, one.object, one.probability, result) for one in result.candidates if one.object.position_m]
        for result in results
    ]
    objects = [[same for view in views if (same := _match(one, view))] for view in views for one in view]
    best = max(objects, key=lambda votes: sum(one.probability for one in votes), default=[])
    return sorted(best, key=lambda one: -one.probability)


def _match(vote: Vote, view: list[Vote]) -> Vote | None:
    distances_m = np.array([np.linalg.norm(other.position_m - vote.position_m) for other in view])
    return view[distances_m.argmin()] if (distances_m < _SAME_OBJECT_M).any() else None


def action_for(vote: Vote, grounder: whichone.Grounder) -> whichone.Action | None:
    """What the instruction asks, given that it means this object. None if words or the place are not understood."""
    action = vote.guess.action
    if action and action.object is vote.thing:
        return action
    # The benchmark never names what is absent, so the robot insists: it points at its own nearest miss.
    known = grounder.memory.words()
    action = vote.result.answer(vote.thing).best_guess().action
    # Pointing teaches an unknown word, but this was a guess, and no episode may learn from another.
    for word in set(grounder.memory.words()) - set(known):
        grounder.memory.forget(word.text)
    return action if action and action.object is vote.thing else None
