"""Fits the reasoner's spatial factors: labels from true scene graphs, features from noisy perceived geometry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import trange

from whichone.base.arrays import Bools, Floats
from whichone.base.files import replacing
from whichone.lab.sim import Catalogue, Clutter, random_stage
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.relations import Truth
from whichone.lab.train.observations import perceived
from whichone.lab.train.spatial_priors import PRIORS
from whichone.language.program import Relation
from whichone.models import Models
from whichone.perception import Perceiver, View
from whichone.perception.factors import BIAS, WEIGHTS_FILE, Factors, Gate
from whichone.perception.pairs import Features
from whichone.reasoning import Layout, Perspective, relations

_SCENES, _QUICK_SCENES, _HELD_OUT_SHARE = 140, 5, 0.25
_CLUTTER = (Clutter.STACKED, Clutter.NESTED, Clutter.HEAPED, Clutter.TOUCHING, Clutter.SPREAD)
_FLAT = (
    Relation.LEFT_OF,
    Relation.BEHIND,
    Relation.FURTHER_THAN,
    Relation.BIGGER_THAN,
    Relation.TALLER_THAN,
    Relation.NEXT_TO,
)
_KEEPS_ITS_PRIOR = "on"
"""Fitted, it takes neighbours in real heaps for supports more often than its prior does."""
_LEAST_VISIBLE_SHARE = 0.4
_ON_TABLE_M = 0.004
_UNCLEAR_WEIGHT = 0.3
_REBALANCING = 0.45
_PULL_TO_PRIOR = 3.0


@dataclass(frozen=True, eq=False)
class Trace:
    """One simulated scene, as perceived and as it is."""

    view: View
    truths: dict[Relation, Truth]
    visible_share: Floats
    stands_on_table: Bools


@dataclass(frozen=True, eq=False)
class Examples:
    features: Features
    true: Bools
    clear: Bools
    """False where the simulator calls the relation neither true nor false."""


def train(out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None) -> dict[str, float]:
    """Returns, for each factor, the balanced accuracy and log loss on scenes of held-out meshes."""
    catalogue, scenes = Catalogue.built_in_plus(objects), _QUICK_SCENES if quick else _SCENES
    training = examples(simulate(catalogue.split("train"), scenes, [seed, 0]))
    held_out = examples(simulate(catalogue.split("test"), max(round(scenes * _HELD_OUT_SHARE), 2), [seed, 1]))
    factors = fit(training)
    with replacing(out / WEIGHTS_FILE) as partial:
        factors.save(partial)
    return figures(factors, held_out)


def simulate(catalogue: Catalogue, scenes: int, seed: list[int]) -> Iterator[Trace]:
    perceiver = Perceiver(Models())
    for number in trange(scenes, desc="scenes", disable=None):
        shot = random_stage(catalogue, [*seed, number], clutter=_CLUTTER[number % len(_CLUTTER)]).render()
        # Masks made from boxes leak onto neighbours, as real ones do.
        if not (view := perceived(perceiver, shot, from_boxes=number % 3 > 0)):
            continue
        placements = [seen.placement for seen in shot.objects]
        yield Trace(
            view,
            SceneGraph(shot).relations,
            np.array([seen.visible_share for seen in shot.objects]),
            np.array([one.is_upright and one.points_m[:, 2].min() < _ON_TABLE_M for one in placements]),
        )


def examples(traces: Iterable[Trace]) -> dict[str, Examples]:
    parts = defaultdict(list)
    for trace in traces:
        seen = trace.visible_share >= _LEAST_VISIBLE_SHARE
        pairs = seen[:, None] & seen & ~np.eye(len(seen), dtype=bool)
        for name, features, truth in _measured(trace):
            kept = {feature: values[pairs] for feature, values in features.items()}
            parts[name].append(Examples(kept, truth.sure[pairs], (truth.sure == truth.possible)[pairs]))
    return {name: _joined(some) for name, some in parts.items()}


def fit(training: dict[str, Examples]) -> Factors:
    """Factors for which the simulator has no truth keep their priors."""
    fitted = {name: _fit_factor(name, some) for name, some in training.items() if name != _KEEPS_ITS_PRIOR}
    return Factors({**PRIORS.gates, **fitted})


def figures(factors: Factors, held_out: dict[str, Examples]) -> dict[str, float]:
    found = {}
    for name, some in held_out.items():
        said = factors.truth(name, some.features)
        right = np.where(some.true, said, 1 - said).clip(1e-6)
        sides = [right[side] for side in (some.true, some.clear & ~some.true) if side.any()]
        found[f"{name}_balanced_accuracy"] = float(np.mean([(side > 0.5).mean() for side in sides]))
        found[f"{name}_log_loss"] = float(np.mean([-np.log(side).mean() for side in sides]))
    return found


def _measured(trace: Trace) -> Iterator[tuple[str, Features, Truth]]:
    layout, flat = Layout.from_view(trace.view), replace(trace.view, support=None).geometry
    if not layout.has_depth:
        return
    for relation in _FLAT:
        yield *relations.measure(relation, layout, layout.pairs, Perspective.CAMERA), trace.truths[relation]
    for relation in (Relation.ON, Relation.INSIDE):
        # The simulator leaves close neighbours open, but what stands on the table is on nothing else.
        truth = trace.truths[relation]
        truth = Truth(truth.sure, truth.sure | (truth.possible & ~trace.stands_on_table[:, None]))
        yield *layout.geometry.stacking(relation), truth
        yield *flat.stacking(relation), truth


def _joined(parts: list[Examples]) -> Examples:
    features = {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features}
    return Examples(
        features, np.concatenate([part.true for part in parts]), np.concatenate([part.clear for part in parts])
    )


def _fit_factor(name: str, some: Examples) -> list[Gate]:
    """Unclear pairs keep the prior's own answer as a soft label: people use these words there too, by degrees."""
    prior = PRIORS.gates[name]
    labels = np.where(some.clear, some.true, PRIORS.truth(name, some.features))
    weights = np.where(some.clear, 1.0, _UNCLEAR_WEIGHT)
    # People mostly name relations that hold, however rare those are among all pairs.
    weights[some.true] *= max((some.clear & ~some.true).sum() / max(int(some.true.sum()), 1), 1) ** _REBALANCING
    columns = some.features | {BIAS: np.ones(len(labels))}
    designs = [np.column_stack([columns[feature] for feature in gate]) for gate in prior]
    start = np.concatenate([list(gate.values()) for gate in prior])
    stiffness = _PULL_TO_PRIOR * np.concatenate([np.maximum(design.var(axis=0), 0.1) for design in designs])
    splits = np.cumsum([len(gate) for gate in prior])[:-1]

    def loss(flat: Floats) -> tuple[float, Floats]:
        gates = [expit(design @ part) for design, part in zip(designs, np.split(flat, splits), strict=True)]
        said = np.prod(gates, axis=0).clip(1e-9, 1 - 1e-9)
        value = -weights @ (labels * np.log(said) + (1 - labels) * np.log1p(-said))
        slope = weights * (said - labels) / (1 - said)
        gradient = np.concatenate([(slope * (1 - gate)) @ design for gate, design in zip(gates, designs, strict=True)])
        return value + stiffness @ (flat - start) ** 2 / 2, gradient + stiffness * (flat - start)

    fitted = np.split(minimize(loss, start, jac=True, method="L-BFGS-B").x.round(3), splits)
    return [dict(zip(gate, part.tolist(), strict=True)) for gate, part in zip(prior, fitted, strict=True)]
