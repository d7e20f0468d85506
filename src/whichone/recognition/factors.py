"""Log-linear factors: named cues in, calibrated probability out."""

import json
from collections.abc import Mapping

from whichone.base.errors import InputError
from whichone.models import Models
from whichone.models.store import SHIPPED_WEIGHTS

NAME_FACTORS_FILE = "calibration.json"
ATTRIBUTE_FACTORS_FILE = "attributes.json"
LIKENESS_FACTORS_FILE = "likeness.json"

Cues = dict[str, float]
LOG_ODDS = "log odds"
"""A cue that is evidence as it stands, and has no trained weight."""


class Factors:
    def __init__(self, models: Models) -> None:
        self._weights: dict[str, dict[str, float]] = {}
        for name in (NAME_FACTORS_FILE, ATTRIBUTE_FACTORS_FILE, LIKENESS_FACTORS_FILE):
            path = models.trained_file(name)
            try:
                factors = dict(json.loads(path.read_bytes()))
            except (ValueError, TypeError) as error:
                raise InputError(f"{path} is damaged ({error}); make it again with `whichone train`") from error
            if factors.keys().isdisjoint(json.loads((SHIPPED_WEIGHTS / name).read_bytes())):
                raise InputError(f"{path} holds no factors; name the folder that `whichone train` wrote")
            self._weights |= factors

    def logit(self, factor: str, cues: Mapping[str, float]) -> float:
        weights = self._weights[factor] | {LOG_ODDS: 1.0}
        return weights["bias"] + sum(weights.get(name, 0.0) * value for name, value in cues.items())
