"""Log-linear factors that are fitted on renders: named cues in, log-odds out."""

import json
from collections.abc import Mapping
from typing import TypeVar, cast

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.models import Models
from whichone.models.store import SHIPPED_WEIGHTS
from whichone.recognition.kinship import SAME_KIND

ATTRIBUTE_FACTORS_FILE = "attributes.json"
LIKENESS_FACTORS_FILE = "likeness.json"

Cue = TypeVar("Cue", float, Floats)


class Factors:
    def __init__(self, models: Models) -> None:
        self._weights: dict[str, dict[str, float]] = {}
        for name in (ATTRIBUTE_FACTORS_FILE, LIKENESS_FACTORS_FILE):
            path = models.trained_file(name)
            try:
                factors = dict(json.loads(path.read_bytes()))
            except (ValueError, TypeError) as error:
                raise InputError(f"{path} is damaged ({error}); make it again with `whichone train`") from error
            if factors.keys().isdisjoint(json.loads((SHIPPED_WEIGHTS / name).read_bytes())):
                raise InputError(f"{path} holds no factors; name the folder that `whichone train` wrote")
            if name == LIKENESS_FACTORS_FILE and SAME_KIND not in factors:
                raise InputError(f"{path} is of an earlier release; make it again with `whichone train likeness`")
            self._weights |= factors

    def __contains__(self, factor: str) -> bool:
        return factor in self._weights

    def logit(self, factor: str, cues: Mapping[str, Cue]) -> Cue:
        weights = self._weights[factor]
        return cast(Cue, weights["bias"] + sum(weights.get(name, 0.0) * value for name, value in cues.items()))
