"""Top-1 accuracy by kind of query, with a `Grounder` answering as it would for a user."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from whichone.base.arrays import Bools
from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.lab.papers.model.weights import FILE, Weights
from whichone.lab.papers.training.scenes import KINDS, RING
from whichone.lab.papers.training.simulation import Simulation
from whichone.lab.papers.training.wording import Sample
from whichone.scene import Scene

COLUMN_OF_KIND = dict(zip(KINDS, ("Cat", "Col", "Loc", "1-Hop", "2-Hop"), strict=True))
AVERAGE = "Average"
_RING_COLUMN = "2-Hop, rings"


def grounder_with(weights: Weights) -> Grounder:
    with tempfile.TemporaryDirectory() as folder:
        weights.save(Path(folder) / FILE)
        return Grounder(preset="paper", weights=folder)


def finds(scene: Scene, text: str, target: int) -> bool:
    """A sentence that gives no object any probability is a miss, whichever happens to be listed first."""
    first = scene.find(text).candidates[0]
    return first.probability > 0 and first.object is scene.objects[target]


def hits_in_scenes(samples: Sequence[Sample], look: Callable[[int], Scene]) -> Bools:
    found = np.zeros(len(samples), bool)
    for number in tqdm(sorted({one.scene for one in samples}), "Grounding", unit="scene", disable=None, leave=False):
        scene = look(number)
        for index, sample in enumerate(samples):
            if sample.scene == number:
                found[index] = finds(scene, sample.sentence.text, sample.target)
    return found


def by_kind(samples: Sequence[Sample], found: Bools) -> dict[str, float]:
    """In percent. The average weighs the paper's five kinds equally."""
    kinds = np.array([one.kind for one in samples])
    shares = {
        column: 100 * float(found[kinds == kind].mean()) for kind, column in COLUMN_OF_KIND.items() if kind in kinds
    }
    shares[AVERAGE] = float(np.mean(list(shares.values())))
    return shares | ({_RING_COLUMN: 100 * float(found[kinds == RING].mean())} if RING in kinds else {})


def held_out_row(grounder: Grounder, source: Simulation, *, with_depth: bool) -> dict[str, float]:
    """On the simulation's test scenes, given their true masks."""

    def look(number: int) -> Scene:
        scene = source.corpus.scenes[number]
        return grounder.look(scene.frame() if with_depth else Frame(rgb=scene.frame().rgb), masks=scene.masks())

    return by_kind(source.test, hits_in_scenes(source.test, look))
