"""Table 1 of Tziafas and Kasaei: feature fusion, soft parsing and hard parsing in simulation."""

from collections.abc import Callable
from functools import cache, partial

import torch
from tqdm import tqdm

from whichone.grounder import Grounder
from whichone.lab.papers.experiments.first_paper import DEFAULT, cached_result, simulation, steps
from whichone.lab.papers.experiments.setting import Figures, Setting
from whichone.lab.papers.training.adaptation_methods import fit_in_simulation
from whichone.lab.papers.training.baselines import RATES, Baseline, Fusion, Questions, SoftParser, hits
from whichone.lab.papers.training.modules import MODULE_STEPS, fit_modules
from whichone.lab.papers.training.scoring import AVERAGE, COLUMN_OF_KIND, by_kind, grounder_with, held_out_row
from whichone.lab.papers.training.simulation import Simulation

TITLE = "Grounding in simulation: top-1 accuracy (%) by kind of query"

_BASELINES = {
    f"({'+'.join(parts)}) + {name}": Baseline(kind, parts)
    for name, kind in (("GRU + MLP", Fusion), ("SoftParser", SoftParser))
    for parts in ("E", "EA", "EAL")
}
_HARD = "(E+A+L) + HardParser"
_PUBLISHED_ROWS = (
    (98.7, 67.8, 51.4, 59.1, 56.4, 66.7),
    (98.5, 95.4, 51.3, 58.4, 54.9, 71.7),
    (98.1, 95.4, 65.5, 60.0, 55.6, 74.0),
    (98.8, 72.9, 50.7, 66.3, 51.4, 68.0),
    (98.8, 95.5, 50.7, 72.4, 52.7, 74.0),
    (98.8, 95.5, 98.7, 96.3, 50.2, 87.9),
    (98.4, 95.7, 98.1, 96.9, 96.3, 97.0),
)
PUBLISHED: Figures = {
    row: dict(zip((*COLUMN_OF_KIND.values(), AVERAGE), values, strict=True))
    for row, values in zip((*_BASELINES, _HARD), _PUBLISHED_ROWS, strict=True)
}


def run(setting: Setting) -> Figures:
    source = simulation(setting, setting.objects)
    trained = cached_result(Figures, partial(_trained_rows, setting, source), setting, source, "table1", setting.seed)
    return trained | {DEFAULT: _default_row(source)}


def _trained_rows(setting: Setting, source: Simulation) -> Figures:
    """All seven have the same queries to learn from, and the same encoder."""
    torch.manual_seed(setting.seed)
    samples = source.training(setting.seed)
    encoder = fit_in_simulation(source.crops, steps=steps(MODULE_STEPS, setting))
    training, development, test = (
        Questions(source.corpus, some, encoder, source.vectors) for some in (samples, source.development, source.test)
    )
    figures = {}
    for row, baseline in tqdm(_BASELINES.items(), "Baselines", disable=None, leave=False):
        fit = cache(partial(baseline.fit, training, development, setting.seed, steps(1600, setting)))
        # The first seed's choice of rate serves the others.
        rate = cached_result(float, partial(_best_rate, fit), setting, source, "rate", row)
        figures[row] = by_kind(source.test, hits(fit(rate)[0], test))
    torch.manual_seed(setting.seed)
    weights = fit_modules(source.corpus, samples, encoder, source.vectors, steps=steps(MODULE_STEPS, setting))
    return figures | {_HARD: held_out_row(grounder_with(weights), source, with_depth=False)}


def _best_rate(fit: Callable[[float], tuple[object, float]]) -> float:
    return max(RATES, key=lambda rate: fit(rate)[1])


@cache
def _default_row(source: Simulation) -> dict[str, float]:
    """Nothing in it is trained here, so it is the same for every seed."""
    return held_out_row(Grounder(), source, with_depth=True)
