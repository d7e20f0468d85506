"""Turns the encoder's scores for names and free adjectives into probabilities."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from whichone.lab.sim import Item
from whichone.lab.train.attribute_labels import simulated_attributes
from whichone.lab.train.cue_fitting import Example, fit_factors, held_out_auc, save_factors
from whichone.lab.train.observations import SimulatedScene, appearance, train_and_test_scenes
from whichone.language.adjectives import COLOURS, MATERIALS, SHAPES
from whichone.language.prompts import adjective_prompt
from whichone.recognition.factors import NAME_FACTORS_FILE
from whichone.recognition.scorers import adjective_scorer, name_scorer


def train(out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None) -> dict[str, float]:
    random = np.random.default_rng(seed)
    training, test = (
        [example for scene in scenes for example in _examples(scene, random)]
        for scenes in train_and_test_scenes(objects, seed, quick)
    )
    factors = fit_factors(training)
    save_factors(factors, out / NAME_FACTORS_FILE)
    return held_out_auc(factors, test)


def _examples(scene: SimulatedScene, random: np.random.Generator) -> Iterator[Example]:
    """Every object is judged against the names of all in its scene, and against two that are probably absent."""
    lexicon = appearance().lexicon
    names = {name for _, seen in scene for name in _names(seen.item)} | set(random.choice(lexicon.vocabulary.things, 2))
    for name in sorted(names):
        scorer = name_scorer(name, lexicon)
        for observation, seen in scene:
            if name in _names(seen.item):
                yield observation.example(scorer, 1)
            elif not _might_be_called(seen.item, name):
                yield observation.example(scorer, 0)
    for observation, seen in scene:
        truths = simulated_attributes(seen)
        for word in sorted(truths.keys() & {*COLOURS, *SHAPES, *MATERIALS}):
            yield observation.example(adjective_scorer(adjective_prompt(word), lexicon), truths[word])


def _names(item: Item) -> list[str]:
    branded = [item.brand, f"{item.brand} {item.category}"] if item.brand else []
    return [name.lower() for name in (item.category, *item.other_names, *branded)]


def _might_be_called(item: Item, name: str) -> bool:
    """Whether the name covers much the same things as one of the item's own, as "cup" does for a mug."""
    lexicon = appearance().lexicon
    fits = lexicon.vocabulary.fit_of_noun
    own = [fits[known] for other in _names(item) if (known := lexicon.known_noun(other))]
    if not own or (known := lexicon.known_noun(name)) is None:
        return name.split()[-1] == item.category and not (item.brand or item.other_names)
    narrowest = min(own, key=np.sum)
    return bool(narrowest @ (fits[known] > 0) > 0.15 * narrowest.sum())
