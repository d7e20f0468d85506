"""Figure 8 of Tziafas and Kasaei: how many simulated queries each parser needs, once the encoder is adapted."""

from functools import partial

import numpy as np
import torch
from matplotlib.figure import Figure
from tqdm import tqdm

from whichone.lab.papers.adaptation.adapting import STEPS
from whichone.lab.papers.experiments.first_paper import cached_result, simulation, steps, washington
from whichone.lab.papers.experiments.setting import Figures, Setting, Summary
from whichone.lab.papers.training.adaptation_methods import Method, fit_recogniser
from whichone.lab.papers.training.baselines import RATES, Baseline, Questions, SoftParser, hits
from whichone.lab.papers.training.corpus import Corpus
from whichone.lab.papers.training.modules import MODULE_STEPS, fit_modules
from whichone.lab.papers.training.scenes import RING
from whichone.lab.papers.training.scoring import AVERAGE, by_kind, grounder_with, hits_in_scenes
from whichone.lab.sim.queries import Kind

TITLE = "Top-1 accuracy (%) on the Washington scenes, without 2-hop queries, by simulated training queries"
PUBLISHED: Figures = {}

_SIZES, _QUICK_SIZES = (50, 250, 1250, 6250), (20, 80)
_SOFT, _HARD = "soft parser", "hard parser"


def run(setting: Setting) -> Figures:
    key = "data-efficiency", setting.seed, washington(setting).scenes
    return cached_result(Figures, partial(_rows, setting), setting, simulation(setting), *key)


def plot(summary: Summary, setting: Setting) -> Figure:
    figure = Figure(figsize=(5.5, 3.6), layout="constrained")
    panel, sizes = figure.subplots(), [int(row.split()[0]) for row in summary]
    for column in (_HARD, _SOFT):
        means, sds = zip(*(own[column] for own in summary.values()), strict=True)
        panel.errorbar(sizes, means, sds, marker="o", capsize=3, label=column)
    panel.set(xscale="log", xlabel="simulated training queries", ylabel="top-1 accuracy on Washington (%)")
    panel.set_xticks(sizes, list(map(str, sizes)))
    panel.minorticks_off()
    panel.legend(frameon=False)
    return figure


def _rows(setting: Setting) -> Figures:
    """Neither model sees a 2-hop query, which the soft parser cannot express."""
    source, video = simulation(setting), washington(setting)
    torch.manual_seed(setting.seed)
    shots = video.few_shots(np.random.default_rng(setting.seed))
    encoder = fit_recogniser(
        Method.DIRL, source.crops, shots.augmented, shots.unlabelled, steps=steps(STEPS, setting)
    ).encoder
    samples, development, test = (
        [one for one in some if one.kind not in (Kind.TWO_HOP, RING)]
        for some in (source.training(setting.seed), source.development, video.generated)
    )
    checks = Questions(source.corpus, development, encoder, source.vectors)
    real = Questions(Corpus.of_views(video.scenes, video.views, source.models), test, encoder, source.vectors)
    figures = {}
    for size in tqdm(_QUICK_SIZES if setting.quick else _SIZES, "Sizes", disable=None, leave=False):
        # No model gains from more than some hundreds of passes over a small set.
        length = steps(min(MODULE_STEPS, 300 + size // 2), setting)
        training = Questions(source.corpus, samples[:size], encoder, source.vectors)
        tried = [Baseline(SoftParser, "EAL").fit(training, checks, setting.seed, length, rate) for rate in RATES[1:]]
        grounder = grounder_with(fit_modules(source.corpus, samples[:size], encoder, source.vectors, steps=length))
        scenes = [grounder.scene_of(view) for view in video.views]
        figures[f"{size} queries"] = {
            _SOFT: by_kind(test, hits(max(tried, key=lambda one: one[1])[0], real))[AVERAGE],
            _HARD: by_kind(test, hits_in_scenes(test, scenes.__getitem__))[AVERAGE],
        }
    return figures
