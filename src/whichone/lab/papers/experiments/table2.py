"""Table 2 and figure 7 of Tziafas and Kasaei: from simulation to the Washington scenes."""

from functools import cache, partial

import numpy as np
import torch
from matplotlib.figure import Figure
from tqdm import tqdm

from whichone.base.files import replacing
from whichone.grounder import Grounder
from whichone.lab.papers.adaptation.adapting import STEPS, adapted
from whichone.lab.papers.adaptation.projection import projections
from whichone.lab.papers.experiments.bars import bar_chart
from whichone.lab.papers.experiments.first_paper import DEFAULT, cached_result, simulation, steps, washington
from whichone.lab.papers.experiments.setting import Figures, Setting, Summary
from whichone.lab.papers.model.networks import Encoder
from whichone.lab.papers.training.adaptation_methods import Crops, Method, fit_recogniser
from whichone.lab.papers.training.modules import MODULE_STEPS, trained_in
from whichone.lab.papers.training.scoring import AVERAGE, by_kind, finds, grounder_with, hits_in_scenes
from whichone.lab.papers.training.video import Video
from whichone.lab.sim.paints import SHADES
from whichone.language.concepts import Aspect, Concept
from whichone.scene import Scene

TITLE = "From simulation to the Washington scenes: accuracy (%), with 5 labelled crops a category"

_AUGMENTED = "DIRL (+augm.)"
_METHODS = {
    "Sim only": Method.SIM,
    "Real only": Method.REAL,
    "Sim+Real": Method.BOTH,
    "DANN": Method.DANN,
    "DIRL": Method.DIRL,
    _AUGMENTED: Method.DIRL,
}
_PUBLISHED_ROWS = (
    (39.9, 38.5, 29.1),
    (61.9, 58.4, 55.0),
    (58.6, 56.2, 52.1),
    (73.4, 72.7, 66.9),
    (88.6, 86.2, 81.0),
    (90.8, 88.0, 81.3),
)
PUBLISHED: Figures = {
    row: dict(zip(("Rec", "Ent/Att", "VG"), values, strict=True))
    for row, values in zip(_METHODS, _PUBLISHED_ROWS, strict=True)
}


def run(setting: Setting) -> Figures:
    video = washington(setting)
    key = "table2", setting.seed, video.scenes, video.own_queries
    adapted_rows = cached_result(Figures, partial(_adapted_rows, setting, video), setting, simulation(setting), *key)
    return adapted_rows | {DEFAULT: _default_row(video)}


def plot(summary: Summary, setting: Setting) -> Figure:
    """Also writes figure 7, for the first seed."""
    video, encoders = washington(setting), {}
    torch.manual_seed(0)
    shots, sim = video.few_shots(np.random.default_rng(0)), _sim_crops(setting, video)

    def watch(step: int, encoder: Encoder) -> None:
        encoders[step] = encoder

    fit_recogniser(Method.DIRL, sim, shots.augmented, shots.unlabelled, steps=steps(STEPS, setting), watcher=watch)
    with replacing(setting.out / "table2-tsne.png") as path:
        projections(encoders, sim, video.test_crops).savefig(path, dpi=90)
    shown = {row: {column: own[column] for column in PUBLISHED[_AUGMENTED]} for row, own in summary.items()}
    return bar_chart(TITLE, shown, PUBLISHED)


def _adapted_rows(setting: Setting, video: Video) -> Figures:
    source, sim, test = simulation(setting), _sim_crops(setting, video), video.test_crops
    base = trained_in(source, setting.seed, steps=steps(MODULE_STEPS, setting))
    shots, figures = video.few_shots(np.random.default_rng(setting.seed)), {}
    for row, method in tqdm(_METHODS.items(), "Methods", disable=None, leave=False):
        torch.manual_seed(setting.seed)
        real = shots.augmented if row == _AUGMENTED else shots.labelled
        weights, recogniser = adapted(base, source.vectors, method, sim, real, shots.unlabelled, steps(STEPS, setting))
        recognised = 100 * float(np.mean(np.array(recogniser.names(test.features)) == test.names))
        figures[row] = _row(grounder_with(weights), video) | {"Rec": recognised}
    return figures


def _sim_crops(setting: Setting, video: Video) -> Crops:
    return simulation(setting).crops.only(video.classes.__contains__)


@cache
def _default_row(video: Video) -> dict[str, float]:
    return _row(Grounder(), video)


def _row(grounder: Grounder, video: Video) -> dict[str, float]:
    """`Rec` is here the entity module's accuracy; a model with a classifier of its own replaces it."""
    scenes = [grounder.scene_of(view) for view in video.views]
    names, colours = [], []
    for scene, labelled in zip(scenes, video.scenes, strict=True):
        things = labelled.truth.things
        best = _best(scene, Aspect.NAME, video.classes), _best(scene, Aspect.ATTRIBUTE, list(SHADES))
        for thing, name, colour in zip(things, *best, strict=True):
            names.append(name == thing.name)
            colours += [colour in thing.colours] if thing.colours else []
    kinds = by_kind(video.generated, hits_in_scenes(video.generated, scenes.__getitem__))
    own = [finds(scenes[number], text, target) for number, text, target in video.own_queries]
    entity, attribute, own_queries = (100 * float(np.mean(found)) for found in (names, colours, own))
    return {
        "Rec": entity,
        "Ent/Att": (entity + attribute) / 2,
        "VG": kinds.pop(AVERAGE),
        "VG, own": own_queries,
    } | kinds


def _best(scene: Scene, aspect: Aspect, words: list[str]) -> list[str]:
    everything = np.ones(len(scene.objects), bool)
    fits = [scene.context.appearance.probability(Concept(aspect, word), everything) for word in words]
    return [words[index] for index in np.argmax(fits, axis=0)]
