"""Fits the calibration, from cues to decision, so that the answers to benchmarks' queries are likeliest.

The reasoner has no gradient. So each query's log-probabilities are made linear in the numbers by finite differences,
which leaves a softmax regression. That is cheap enough to solve again with each source of scenes left out.
"""

import random
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from whichone.base.arrays import Bools, Floats, Ints
from whichone.base.errors import InputError
from whichone.dialogue import Context
from whichone.frames import Frame
from whichone.lab.evaluation.benchmark import BenchmarkScene, load_benchmark
from whichone.lab.evaluation.grounding import Outcome, Setting, figures, is_true_object, run_scene
from whichone.lab.sim import Catalogue, Split
from whichone.lab.sim.dataset import generate
from whichone.lab.train.calibration_priors import PRIORS
from whichone.lab.train.cue_fitting import save_factors
from whichone.language.program import Parse
from whichone.models.calibration import CALIBRATION_FILE, Calibration, load_calibration
from whichone.models.store import SHIPPED_WEIGHTS

_NAMES = [(factor, name) for factor, numbers in PRIORS.items() for name in numbers]
_PRIOR = np.array([PRIORS[factor][name] for factor, name in _NAMES], float)
_SPREAD = np.array([1.0 if name in ("bias", "blind") else max(abs(PRIORS[f][name]), 0.6) / 3 for f, name in _NAMES])
"""The standard deviation of each prior."""
_NUDGE = 0.02
_MISLABELLED = 0.01
"""A query that is this unlikely is put down to its label, and teaches little."""
_MOST_QUERIES = 450
"""Of one benchmark, so that none outweighs the others."""
_SIMULATED_SCENES = 24
_PARTS_OF_ONE_SOURCE = 4
_ROUNDS, _STEPS_A_ROUND = 2, 3


@dataclass(frozen=True, eq=False)
class Case:
    """A query, with the objects that the second look left for it."""

    source: str
    context: Context
    parses: Sequence[Parse]
    right: Bools
    """For each object, and then for "none of them"."""
    is_open: bool
    """Whether each of the right objects is meant as often, so that all should be believed."""

    def log_probabilities(self) -> Floats:
        belief = self.context.ground(self.parses)
        return np.log(np.append(belief.probabilities, belief.absent) + 1e-9)


def train(
    out: Path,
    *,
    seed: int = 0,
    quick: bool = False,
    objects: Path | None = None,
    benchmarks: Sequence[Path] = (),
) -> dict[str, float]:
    """Write the calibration into `out`. The figures are of each source with numbers that were fitted on the others.

    Args:
        benchmarks: folders as for `whichone eval`, beside scenes that are simulated here.
        out: any other weights in it are those that the calibration is for.
    """
    sets = {one.resolve().name: load_benchmark(one) for one in benchmarks}
    if len(sets.keys() - {"simulated"}) < len(benchmarks):
        raise InputError("--benchmark: figures go by a folder's name; give each its own, other than `simulated`")
    with tempfile.TemporaryDirectory() as folder:
        weights, simulated = Path(folder), Path(folder) / "simulated"
        for shipped in SHIPPED_WEIGHTS.iterdir():
            if (out / shipped.name).exists():
                shutil.copy(out / shipped.name, weights)
        save_factors(PRIORS, weights / CALIBRATION_FILE)
        setting = Setting(weights=weights)
        catalogue = Catalogue.built_in_plus(objects, Split.TRAIN)
        generate(simulated, catalogue, scenes=1 if quick else _SIMULATED_SCENES, seed=seed)
        sets["simulated"] = load_benchmark(simulated)
        fitted, left_out = fit(sets, setting, seed=seed, rounds=1 if quick else _ROUNDS)
        calibration = setting.grounder().models.get(load_calibration)
        _assign(calibration, fitted)
        save_factors(calibration, out / CALIBRATION_FILE)
        return _held_out_figures(sets, setting, left_out)


def fit(
    sets: dict[str, list[BenchmarkScene]], setting: Setting, *, seed: int, rounds: int
) -> tuple[Floats, dict[str, Floats]]:
    """The numbers for all of the scenes, and for each source those that were fitted without it."""
    calibration, numbers = setting.grounder().models.get(load_calibration), _PRIOR
    for _ in range(rounds):
        _assign(calibration, numbers)
        cases = [case for name, scenes in sets.items() for case in _cases(name, scenes, setting, random.Random(seed))]
        slopes = np.vstack([_slopes(case, calibration) for case in tqdm(cases, unit="query", disable=None)])
        for _ in range(_STEPS_A_ROUND):
            _assign(calibration, numbers)
            problem = Regression.of(cases, slopes, numbers)
            # Half a step, since the slopes hold only nearby.
            numbers = (numbers + problem.solved(np.ones(len(cases), bool))) / 2
    sources = np.array([case.source for case in cases])
    left_out = {source: problem.solved(sources != source) for source in set(sources)}
    return problem.solved(np.ones(len(cases), bool)), left_out


@dataclass(frozen=True, eq=False)
class Regression:
    """A row for each possible answer to each case. Numbers count from their priors, in standard deviations."""

    offsets: Floats
    slopes: Floats
    case_of_row: Ints
    outcome_of_row: Ints
    """Rows that are right share an outcome where any of them will do; -1 for the wrong ones."""

    @classmethod
    def of(cls, cases: Sequence[Case], slopes: Floats, numbers: Floats) -> "Regression":
        """Linear round `numbers`, which the calibration must hold."""
        logs = np.concatenate([case.log_probabilities() for case in cases])
        case_of_row = np.repeat(np.arange(len(cases)), [len(case.right) for case in cases])
        keys = np.concatenate([np.where(case.right, np.cumsum(case.right) * case.is_open, -1) for case in cases])
        outcome_of_row = np.full(len(keys), -1)
        pairs = np.stack([case_of_row, keys], axis=1)[keys >= 0]
        outcome_of_row[keys >= 0] = np.unique(pairs, axis=0, return_inverse=True)[1].ravel()
        return cls(logs - slopes @ (numbers - _PRIOR), slopes * _SPREAD, case_of_row, outcome_of_row)

    def solved(self, used: Bools) -> Floats:
        """The likeliest numbers, given these cases."""
        right, cases = self.outcome_of_row >= 0, self.case_of_row
        outcomes = self.outcome_of_row[right]
        case_of_outcome = cases[right][np.unique(outcomes, return_index=True)[1]]
        weights = (used / np.maximum(np.bincount(case_of_outcome, minlength=len(used)), 1))[case_of_outcome]

        def loss(deviations: Floats) -> tuple[float, Floats]:
            odds = np.exp(np.clip(self.offsets + self.slopes @ deviations, -50, 50))
            probabilities = odds / np.bincount(cases, odds)[cases]
            chances = np.bincount(outcomes, probabilities[right]) + _MISLABELLED
            pull = np.zeros(len(odds))
            pull[right] = (weights / chances)[outcomes] * probabilities[right]
            gradient = self.slopes.T @ (probabilities * np.bincount(cases, pull)[cases] - pull)
            return deviations @ deviations / 2 - weights @ np.log(chances), deviations + gradient

        return _PRIOR + _SPREAD * minimize(loss, np.zeros(len(_PRIOR)), jac=True, method="L-BFGS-B").x


def sources_of(name: str, scenes: Sequence[BenchmarkScene]) -> list[str]:
    """Of "osd-test3" it is "osd", and of "bin-arc-0" "arc". A benchmark of one source is cut into a few parts."""
    words = [[part for part in scene.folder.name.split("-")[:-1] if not part.isdigit()] for scene in scenes]
    sources = [own[-1] if own else "" for own in words]
    return (
        sources if len(set(sources)) > 1 else [f"{name} {index % _PARTS_OF_ONE_SOURCE}" for index in range(len(scenes))]
    )


def _setting_for(scene: BenchmarkScene, setting: Setting) -> Setting:
    """Pictures without depth are there for their sentences, and come with their boxes."""
    return replace(setting, given=Frame.load(scene.folder).depth_m is None)


def _cases(name: str, scenes: Sequence[BenchmarkScene], setting: Setting, rng: random.Random) -> Iterator[Case]:
    share = _MOST_QUERIES / sum(len(scene.queries) for scene in scenes)
    for scene, source in zip(tqdm(scenes, name, unit="scene", disable=None), sources_of(name, scenes), strict=True):
        own = _setting_for(scene, setting)
        seen = own.look(scene)
        for query in (query for query in scene.queries if rng.random() < share):
            context = seen.find(query.text).conversation.context
            targets = [thing for thing in scene.objects if thing.id in query.targets]
            hits = [any(is_true_object(one, truth, scene, own) for truth in targets) for one in context.objects]
            right = np.array([*hits, not any(hits)])
            yield Case(source, context, context.parse(query.text), right, query.kind == "ambiguous")


class _Watched(dict[str, float]):
    """Notes which numbers are read, so that a query is not tried again with the others."""

    def __init__(self, numbers: dict[str, float]) -> None:
        super().__init__(numbers)
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> float:
        self.read.add(name)
        return super().__getitem__(name)


def _slopes(case: Case, calibration: Calibration) -> Floats:
    """(answers, numbers): how each log-probability changes with each number."""
    watched = {factor: _Watched(numbers) for factor, numbers in calibration.items()}
    calibration.update(watched)
    base = case.log_probabilities()
    slopes = np.zeros((len(base), len(_NAMES)))
    for column, (factor, name) in enumerate(_NAMES):
        if name in watched[factor].read:
            value, nudge = watched[factor][name], _NUDGE * _SPREAD[column]
            watched[factor][name] = value + nudge
            change = case.log_probabilities() - base
            watched[factor][name] = value
            # A jump comes from a closer look that the nudge set off, and is no slope.
            slopes[:, column] = change / nudge * (np.abs(change).max() < 20 * _NUDGE)
    return slopes


def _assign(calibration: Calibration, numbers: Floats) -> None:
    for (factor, name), value in zip(_NAMES, numbers.round(4).tolist(), strict=True):
        calibration[factor][name] = value


def _held_out_figures(
    sets: dict[str, list[BenchmarkScene]], setting: Setting, left_out: dict[str, Floats]
) -> dict[str, float]:
    calibration = setting.grounder().models.get(load_calibration)
    found: dict[str, float] = {}
    for name, scenes in sets.items():
        outcomes: list[Outcome] = []
        for scene, source in zip(tqdm(scenes, name, disable=None), sources_of(name, scenes), strict=True):
            _assign(calibration, left_out.get(source, _PRIOR))
            outcomes += run_scene(scene, _setting_for(scene, setting))
        found |= {f"{name} {figure}": value for figure, value in figures(outcomes).items() if value is not None}
    return found
