"""Fits the factors for colours, shapes, materials, sizes and postures."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from whichone.lab.train.attribute_labels import simulated_attributes
from whichone.lab.train.cue_fitting import Example, fit_factors, held_out_auc, save_factors
from whichone.lab.train.observations import Observation, appearance, train_and_test_scenes
from whichone.lab.train.visual_genome import labelled_images
from whichone.language.concepts import Aspect, Concept
from whichone.recognition.factors import ATTRIBUTE_FACTORS_FILE
from whichone.recognition.scorers import scorer_of


def train(
    out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None, visual_genome: Path | None = None
) -> dict[str, float]:
    """From simulated scenes and, where given, from Visual Genome too, of which every fifth image is held out."""
    training: list[Example] = []
    test: list[Example] = []
    for number, image in enumerate(labelled_images(visual_genome, seed) if visual_genome else ()):
        (test if number % 5 == 4 else training).extend(_examples(image))
    for examples, scenes in zip((training, test), train_and_test_scenes(objects, seed, quick), strict=True):
        examples += _examples(
            (observation, simulated_attributes(seen)) for scene in scenes for observation, seen in scene
        )
    factors = fit_factors(training)
    save_factors(factors, out / ATTRIBUTE_FACTORS_FILE)
    return held_out_auc(factors, test)


def _examples(labelled: Iterable[tuple[Observation, dict[str, float]]]) -> Iterator[Example]:
    for observation, labels in labelled:
        for word, truth in labels.items():
            scorer = scorer_of(Concept(Aspect.ATTRIBUTE, word), appearance().lexicon)
            yield observation.example(scorer, truth)
            if scorer.quick_factor:
                yield Example(scorer.quick_factor, observation.evidence.cues(scorer, observation.index, None), truth)
