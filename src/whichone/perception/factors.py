"""How likely a spatial word is true, given measurements."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import FiniteFloat, TypeAdapter, ValidationError
from scipy.special import expit
from typing_extensions import Self

from whichone.base.arrays import Floats
from whichone.base.errors import SetupError
from whichone.models.store import SHIPPED_WEIGHTS

WEIGHTS_FILE = "spatial.json"
BIAS = "bias"

Gate = dict[str, float]
"""A weight for each named feature, and `BIAS`."""


@dataclass(frozen=True)
class Factors:
    """Each factor is a product of log-linear gates: "on" needs both "above the top" and "over the footprint"."""

    gates: Mapping[str, list[Gate]]

    @classmethod
    def load(cls, path: Path, *, like: Self | None = None) -> Self:
        """With `like`, the file must weigh the same features as those factors do."""
        problem = f"{path} does not hold this version's spatial factors; remake it with `whichone train spatial`"
        try:
            factors = cls(TypeAdapter(dict[str, list[dict[str, FiniteFloat]]]).validate_json(path.read_bytes()))
        except (OSError, ValidationError) as error:
            raise SetupError(problem) from error
        if like and factors._features() != like._features():
            raise SetupError(problem)
        return factors

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self.gates, indent=1) + "\n")

    def truth(self, name: str, features: Mapping[str, Floats]) -> Floats:
        scores = (
            sum(weight * (1.0 if feature == BIAS else features[feature]) for feature, weight in gate.items())
            for gate in self.gates[name]
        )
        return np.prod([expit(score) for score in scores], axis=0)

    def _features(self) -> dict[str, list[set[str]]]:
        return {name: [set(gate) for gate in gates] for name, gates in self.gates.items()}


@cache
def shipped_factors() -> Factors:
    return Factors.load(SHIPPED_WEIGHTS / WEIGHTS_FILE)
