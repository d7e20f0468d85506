"""Fits the factors for colours, shapes, materials, sizes and postures."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from whichone.lab.sim import Split
from whichone.lab.train.attribute_labels import simulated_attributes
from whichone.lab.train.cue_fitting import Example, fit_factors, held_out_auc, save_factors
from whichone.lab.train.observations import ModelsWith, Observation, Observer
from whichone.lab.train.visual_genome import labelled_images
from whichone.language.concepts import Aspect, Concept
from whichone.models.adapter import ADAPTER_FILE
from whichone.recognition.factors import ATTRIBUTE_FACTORS_FILE
from whichone.recognition.lexicon import LEXICON_FILE, Lexicon
from whichone.recognition.scorers import scorer_of

_SCENES, _QUICK_SCENES = {Split.TRAIN: 200, Split.TEST: 50}, {Split.TRAIN: 2, Split.TEST: 1}

Labelled = tuple[Observation, dict[str, float]]


def train(
    out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None, visual_genome: Path | None = None
) -> dict[str, float]:
    """From simulated scenes and, where given, from Visual Genome too, of which every fifth image is held out."""
    observer = Observer(ModelsWith(out, ADAPTER_FILE, LEXICON_FILE))
    examples: dict[Split, list[Example]] = {Split.TRAIN: [], Split.TEST: []}
    for number, image in enumerate(labelled_images(observer, visual_genome, seed) if visual_genome else ()):
        examples[Split.TEST if number % 5 == 4 else Split.TRAIN] += _examples(image, observer.lexicon)
    for split in examples:
        examples[split] += _examples(labelled_renders(observer, objects, split, seed, quick=quick), observer.lexicon)
    factors = fit_factors(examples[Split.TRAIN])
    save_factors(factors, out / ATTRIBUTE_FACTORS_FILE)
    return held_out_auc(factors, examples[Split.TEST])


def labelled_renders(
    observer: Observer, objects: Path | None, split: Split, seed: int, *, quick: bool
) -> Iterator[Labelled]:
    for observation, seen in observer.in_scenes(objects, split, (_QUICK_SCENES if quick else _SCENES)[split], seed):
        yield observation, simulated_attributes(seen)


def _examples(labelled: Iterable[Labelled], lexicon: Lexicon) -> Iterator[Example]:
    for observation, labels in labelled:
        cues, index = observation.evidence.cues, observation.index
        for word, truth in labels.items():
            scorer = scorer_of(Concept(Aspect.ATTRIBUTE, word), lexicon)
            yield Example(scorer.factor, cues(scorer, index, observation.features.low_res), truth)
            if scorer.quick_factor:
                yield Example(scorer.quick_factor, cues(scorer, index, None), truth)
