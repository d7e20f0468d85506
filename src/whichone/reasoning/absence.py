"""The evidence that a description is of none of the objects in view."""

from collections.abc import Mapping

import numpy as np
from scipy.special import logit

from whichone.base.arrays import Floats
from whichone.language.program import Constraint, Phrase, Ranked, Related, Toward, is_name
from whichone.models.calibration import Cues
from whichone.reasoning.appearance import is_visual
from whichone.reasoning.choice import Fit
from whichone.reasoning.layout import Layout

_LEAST = 0.002


def absence_cues(parts: Mapping[Constraint, Fit], likelihood: Floats, layout: Layout) -> Cues:
    """Of the factor "none": how readily the phrase is said of what is not there, against what it suits best."""
    best = int(likelihood.argmax())
    looks = {one: fit.truth for one, fit in parts.items() if is_visual(one)}
    names = [truth for one, truth in looks.items() if is_name(one)]
    name, everything = (np.prod([np.ones(len(likelihood)), *some], axis=0) for some in (names, looks.values()))
    relations = [fit.truth[best] for one, fit in parts.items() if isinstance(one, Related)]
    return {
        "near miss": _log(max(_near_miss(parts), layout.speech.barely)),
        "further parts": float(np.log(max(len(parts), 1))),
        "best name": logit(np.clip(name.max(), _LEAST, 1 - _LEAST)) if names else 0.0,
        # "The mug in the bowl" must not be whatever else is in the bowl.
        "outvoted name": _log(name[best] / (name.max() + 1e-12)),
        "misplaced": everything.max() * bool(relations),
        "weakest relation": _log(min(relations, default=1.0)),
    }


def overlooking_cues(phrase: Phrase, best: int, layout: Layout) -> Cues:
    """Of the factor "overlooked": the odds that the thing meant was never found, however well another one fits."""
    view = layout.view
    are_given = view is None or view.second_look is None or not view.second_look.may_add
    return {
        "detector": float(not are_given and view is not None and view.detected is not None),
        "unexplained": 0.0 if view is None or view.explained is None else 1 - view.explained,
        "doubtful": 0.0 if layout.geometry.is_fixture[best] else 1 - layout.objectness[best],
        # One missed object is enough to change which is the leftmost.
        "compared": float(any(isinstance(one, Ranked | Toward) for one in phrase.constraints)),
    }


def _near_miss(parts: Mapping[Constraint, Fit]) -> float:
    """People who describe what is not there mostly get one part wrong; how well the other parts then fit.

    So an object that meets every part passably is believed, and one that meets all but one is not.
    """
    if len(parts) < 2:
        return 1.0
    truths = np.log([fit.truth + 1e-12 for fit in parts.values()])
    return float(np.exp(truths.sum(axis=0) - truths).max(axis=1).mean())


def _log(probability: float | Floats) -> float:
    return float(np.log(np.maximum(probability, _LEAST)))
