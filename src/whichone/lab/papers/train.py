"""Trains the paper preset on simulated scenes."""

from pathlib import Path

from whichone.grounder import Grounder
from whichone.lab.papers.model.weights import FILE
from whichone.lab.papers.training.modules import MODULE_STEPS, trained_in
from whichone.lab.papers.training.scoring import held_out_row
from whichone.lab.papers.training.simulation import Simulation
from whichone.lab.sim import Catalogue
from whichone.models import Models

_SCENES, _QUICK_SCENES = 800, 20
_QUICK_STEPS = 200


def train(
    out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None, glove: Path | None = None
) -> dict[str, float]:
    """The scenes stay in the model cache, so an interrupted run resumes. Every seed has the same scenes."""
    catalogue = Catalogue.built_in_plus(objects)
    source = Simulation.of(catalogue, _QUICK_SCENES if quick else _SCENES, Models().cache / "scenes", glove=glove)
    trained_in(source, seed, steps=_QUICK_STEPS if quick else MODULE_STEPS).save(out / FILE)
    return held_out_row(Grounder(preset="paper", weights=out), source, with_depth=False)
