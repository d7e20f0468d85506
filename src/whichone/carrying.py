"""Restating a result on a later frame, object by object."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from whichone.arrays import Floats
from whichone.language.program import Quantifier

if TYPE_CHECKING:
    from whichone.result import Result
    from whichone.scene import Scene


def carried_to(scene: Scene, result: Result) -> Result:
    """Nothing is judged again. An object that is out of view takes its share of the belief with it."""
    if scene is result.scene:
        return result
    earlier = {thing.id: index for index, thing in enumerate(result.scene.objects)}
    now = {thing.id: index for index, thing in enumerate(scene.objects)}

    def restated(scores: Sequence[float] | Floats) -> Floats:
        return np.array([scores[earlier[id_]] if id_ in earlier else 0.0 for id_ in now])

    belief, mismatch = result.belief, result.belief.mismatch
    if mismatch:
        ids = (result.scene.objects[index].id for index in mismatch.objects)
        mismatch = replace(mismatch, objects=tuple(now[id_] for id_ in ids if id_ in now))
    belief = replace(
        belief,
        probabilities=restated(belief.probabilities),
        fits=restated(belief.fits),
        mismatch=mismatch,
        trace=tuple(replace(step, scores=tuple(restated(step.scores).tolist())) for step in belief.trace),
    )
    targets = {thing.id for thing in result.objects}
    if not targets <= now.keys():  # no runner-up may take the place of a missing target
        left = np.array([id_ in targets for id_ in now], float)
        belief = replace(
            belief,
            probabilities=left / max(left.sum(), 1),
            fits=left * belief.fits,
            absent=float(not left.any()),
            misunderstood=0.0,
            mismatch=None,
            quantifier=Quantifier.ALL if left.any() else belief.quantifier,
            count=None,
        )
    return replace(result, scene=scene, belief=belief)
