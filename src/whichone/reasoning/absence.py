"""The evidence that a description is of none of the objects in view."""

import numpy as np
from scipy.special import logit

from whichone.base.arrays import Floats
from whichone.language.concepts import Aspect
from whichone.language.program import Is, Related
from whichone.models.calibration import Cues
from whichone.reasoning.appearance import is_visual
from whichone.reasoning.layout import Layout
from whichone.reasoning.matches import Match

_LEAST = 0.002


def absence_of(match: Match, layout: Layout) -> float:
    """How readily the phrase is said of what is not there, against being said of the one object that it fits."""
    best = int(match.likelihood.argmax())
    looks = {one: fit.truth for one, fit in match.parts.items() if is_visual(one)}
    names = [truth for one, truth in looks.items() if isinstance(one, Is) and one.concept.aspect is Aspect.NAME]
    name, everything = (np.prod([np.ones(len(layout)), *some], axis=0) for some in (names, looks.values()))
    relations = [one for one in match.parts if isinstance(one, Related)]
    cues: Cues = {
        "near miss": _log(match.near_miss),
        "best name": logit(np.clip(name.max(), _LEAST, 1 - _LEAST)) if names else 0.0,
        # "The mug in the bowl" must not be whatever else is in the bowl.
        "outvoted name": _log(name[best] / (name.max() + 1e-12)),
        "adjectives": _log(everything[best] / (name[best] + 1e-12)),
        # In a heap, relations are often misjudged.
        "misplaced": everything.max() * bool(relations),
        "weakest relation": _log(min((match.parts[one].truth[best] for one in relations), default=1.0)),
    }
    return float(np.exp(layout.calibration.logit("none", cues)))


def _log(probability: float | Floats) -> float:
    return float(np.log(np.maximum(probability, _LEAST)))
