"""Restates a belief on a later frame, object by object."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.program import Quantifier
from whichone.reasoning import Belief


def restated(belief: Belief, earlier_ids: Sequence[int], ids: Sequence[int], *, found: bool) -> Belief:
    """Nothing is judged again. An object that is out of view takes its share of the belief with it."""
    earlier = {id_: index for index, id_ in enumerate(earlier_ids)}
    targets = {earlier_ids[index] for index in belief.members} if found else set()

    def reordered(scores: Floats) -> Floats:
        return np.array([scores[earlier[id_]] if id_ in earlier else 0.0 for id_ in ids])

    if mismatch := belief.mismatch:
        near_misses = (earlier_ids[index] for index in mismatch.objects)
        mismatch = replace(mismatch, objects=tuple(ids.index(id_) for id_ in near_misses if id_ in ids))
    belief = replace(
        belief,
        probabilities=reordered(belief.probabilities),
        fits=reordered(belief.fits),
        mismatch=mismatch,
        trace=tuple(
            replace(step, scores=tuple(step.scores[earlier[id_]] if id_ in earlier else None for id_ in ids))
            for step in belief.trace
        ),
    )
    if targets <= set(ids):
        return belief
    # No runner-up may take the place of a missing target.
    left = np.array([id_ in targets for id_ in ids], float)
    return replace(
        belief,
        probabilities=left / max(left.sum(), 1),
        fits=left * belief.fits,
        absent=float(not left.any()),
        misunderstood=0.0,
        mismatch=None,
        quantifier=Quantifier.ALL if left.any() else belief.quantifier,
        count=None,
    )
