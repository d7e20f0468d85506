"""Fits appearance's log-linear factors to labelled cues."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from whichone.base.arrays import Floats
from whichone.base.files import replacing
from whichone.lab.evaluation.metrics import roc_auc
from whichone.models.calibration import Cues

Weights = dict[str, float]
DECAY = 3e-4


@dataclass(frozen=True)
class Example:
    factor: str
    cues: Cues
    truth: float
    """Between 0 and 1 where people would disagree."""


def fit_factors(examples: Sequence[Example]) -> dict[str, Weights]:
    return {factor: _fit(group) for factor, group in by_factor(examples).items()}


def by_factor(examples: Sequence[Example]) -> dict[str, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[example.factor].append(example)
    return dict(groups)


def predict(weights: Weights, examples: Sequence[Example]) -> Floats:
    return expit(_design(examples, list(weights)) @ list(weights.values()))


def held_out_auc(factors: dict[str, Weights], examples: Sequence[Example]) -> dict[str, float]:
    aucs = {
        factor: roc_auc(predict(factors[factor], group), np.array([one.truth for one in group]))
        for factor, group in by_factor(examples).items()
        if factor in factors
    }
    return {f"{factor} AUC": round(auc, 3) for factor, auc in aucs.items() if not np.isnan(auc)}


def save_factors(factors: dict[str, Weights], path: Path) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(factors, indent=1, sort_keys=True) + "\n")


def _fit(examples: Sequence[Example]) -> Weights:
    names = ["bias", *sorted({name for example in examples for name in example.cues})]
    design = _design(examples, names)
    truths = np.array([example.truth for example in examples])
    penalty = DECAY * len(examples) * design.var(axis=0) + 0.05

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = design @ weights
        value = np.sum(np.logaddexp(0, logits) - truths * logits) + penalty @ weights**2 / 2
        return float(value), design.T @ (expit(logits) - truths) + penalty * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, np.round(weights, 4).tolist(), strict=True))


def _design(examples: Sequence[Example], names: Sequence[str]) -> Floats:
    return np.array([[1.0 if name == "bias" else one.cues.get(name, 0.0) for name in names] for one in examples])
