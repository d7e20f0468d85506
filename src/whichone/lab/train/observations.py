"""Simulated objects as the product sees them, for training appearance."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from tqdm import trange

from whichone.lab.sim import Catalogue, Split, TrueObject, random_stage
from whichone.lab.train.cue_fitting import Example
from whichone.models import Models
from whichone.perception import Perceiver
from whichone.recognition import Appearance, SceneEvidence
from whichone.recognition.scorers import Scorer

LEAST_VISIBLE_SHARE = 0.5
LEAST_PIXELS = 400


@dataclass(frozen=True)
class Observation:
    evidence: SceneEvidence
    index: int

    def example(self, scorer: Scorer, truth: float) -> Example:
        return Example(
            scorer.factor, self.evidence.cues(scorer, self.index, self.evidence.features_of(self.index).low_res), truth
        )


SimulatedScene = list[tuple[Observation, TrueObject]]


@cache
def appearance() -> Appearance:
    return Appearance(Models())


@cache
def simulated_scenes(objects: Path | None, split: Split, count: int, seed: int) -> list[SimulatedScene]:
    """Half of the scenes are of the meshes in `objects`, if given, and the others of the built-in catalogue."""
    catalogues = Catalogue.procedural(), Catalogue.from_option(objects)
    perceiver, scenes = Perceiver(Models()), []
    for number in trange(count, desc=f"{split} scenes", disable=None):
        catalogue = catalogues[number % len(catalogues)].split(split)
        shot = random_stage(
            catalogue, [seed, split == Split.TEST, number], count=(5, 11), harsh=number % 4 < 2
        ).render()
        # Some scenes go without depth, since photos are judged by the same factors.
        frame = replace(shot.frame, depth_m=None) if number % 7 == 6 else shot.frame
        evidence = appearance().evidence(perceiver.look(frame, masks=shot.masks))
        scenes.append(
            [
                (Observation(evidence, index), seen)
                for index, seen in enumerate(shot.objects)
                if seen.visible_share >= LEAST_VISIBLE_SHARE and seen.pixels >= LEAST_PIXELS
            ]
        )
    return scenes


def train_and_test_scenes(objects: Path | None, seed: int, quick: bool) -> list[list[SimulatedScene]]:
    counts = {Split.TRAIN: 2, Split.TEST: 1} if quick else {Split.TRAIN: 200, Split.TEST: 50}
    return [simulated_scenes(objects, split, count, seed) for split, count in counts.items()]
