"""Figure 3 of Glabinski, Paul and Roy, as a rate: attributes single out what a novel noun means."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from tqdm import trange

from whichone.grounder import Grounder
from whichone.lab.evaluation.dialogue import Truth
from whichone.lab.evaluation.dialogue.conversing import is_among
from whichone.lab.evaluation.dialogue.made_up import made_up_noun
from whichone.lab.evaluation.dialogue.stages import bystanders, is_plain_to_see, shot_of
from whichone.lab.papers.experiments.setting import Figures, Setting
from whichone.lab.sim import Catalogue, Shot, Split
from whichone.lab.sim.chance import pick
from whichone.scene.result import Result

TITLE = "A novel noun: percent with the right object first (Glabinski, Paul and Roy, figure 3)"
PUBLISHED: Figures = {}

_OBJECT_COUNTS = (3, 5, 8)
_SCENES = 60


def run(setting: Setting) -> Figures:
    grounder, catalogue = Grounder(), Catalogue.from_option(setting.objects).split(Split.TEST)
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number in trange(len(_OBJECT_COUNTS) if setting.quick else _SCENES, unit="scene", disable=None):
        rng, count = np.random.default_rng((setting.seed, number)), _OBJECT_COUNTS[number % len(_OBJECT_COUNTS)]
        item = pick(rng, catalogue.items)
        shot = shot_of([item, *bystanders(catalogue, rng, count - 1, unlike=item)], rng)
        for trial in _trials(grounder, shot, made_up_noun(rng)):
            for row, score in trial.items():
                scores[row][f"{count} objects"].append(score)
    return {row: {column: 100 * np.mean(own) for column, own in columns.items()} for row, columns in scores.items()}


def _trials(grounder: Grounder, shot: Shot, noun: str) -> Iterator[dict[str, float]]:
    """Each object that is plain to see is meant in turn. The person gives its attributes, and no name or place."""
    truth = Truth.of_shot(shot)
    asked = grounder.look(shot.frame).with_pointing(False).find(f"go to the {noun}")
    for index, seen in enumerate(shot.objects):
        if not is_plain_to_see(seen) or not (looks := truth.looks(index)):
            continue
        described = asked.answer(f"the {' '.join(looks)} one")
        grounder.taught_words.guess(noun, None)  # The next trial must not know the noun from this one.
        yield {
            "chance": 1 / len(shot.objects),
            "without the attribute factor": _comes_first(asked, truth, index),
            "with the attribute factor": _comes_first(described, truth, index),
            "with the true attributes": 1 / sum(set(looks) <= set(truth.looks(i)) for i in range(len(truth.objects))),
        }


def _comes_first(result: Result, truth: Truth, index: int) -> bool:
    return any(is_among(first.object, [truth.objects[index]]) for first in result.candidates[:1])
