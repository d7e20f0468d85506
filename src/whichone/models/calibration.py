"""The few numbers that are fitted on real scenes: the weights of log-linear factors, from cue to decision."""

import json
from collections.abc import Mapping
from functools import cache

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from whichone.base.errors import InputError
from whichone.models.store import SHIPPED_WEIGHTS, Models

CALIBRATION_FILE = "calibration.json"

Cues = dict[str, float]


class Calibration(dict[str, dict[str, float]]):
    """For each factor, its numbers by name."""

    def logit(self, factor: str, cues: Mapping[str, float]) -> float:
        """A cue for which the factor has no weight counts for nothing."""
        weights = self[factor]
        return weights["bias"] + sum(weights[name] * value for name, value in cues.items() if name in weights)


def load_calibration(models: Models) -> Calibration:
    """For `models.get`. Raises InputError if the file is damaged, or of another version."""
    path = models.trained_file(CALIBRATION_FILE)
    problem = f"{path} does not hold this version's calibration; make it again with `whichone train calibration`"
    try:
        calibration = Calibration(TypeAdapter(dict[str, dict[str, FiniteFloat]]).validate_json(path.read_bytes()))
    except ValidationError as error:
        raise InputError(problem) from error
    if _names(calibration) != _names(shipped_calibration()):
        raise InputError(problem)
    return calibration


@cache
def shipped_calibration() -> Calibration:
    return Calibration(json.loads((SHIPPED_WEIGHTS / CALIBRATION_FILE).read_bytes()))


def _names(calibration: Calibration) -> dict[str, set[str]]:
    return {factor: set(numbers) for factor, numbers in calibration.items()}
