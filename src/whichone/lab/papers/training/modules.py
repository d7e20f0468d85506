"""Trains the tagger and the three matching modules, each alone, on the traces of some queries (appendix B)."""

import random
from collections.abc import Sequence

import numpy as np
import torch

from whichone.base.arrays import Floats, Ints
from whichone.lab.papers.model.chain import RELATION_OF_SCALE, RELATION_WORDS
from whichone.lab.papers.model.features import box_pairs
from whichone.lab.papers.model.networks import Encoder
from whichone.lab.papers.model.vectors import WordVectors
from whichone.lab.papers.model.weights import Weights
from whichone.lab.papers.training.adaptation_methods import fit_in_simulation
from whichone.lab.papers.training.corpus import Corpus
from whichone.lab.papers.training.matching import UNLABELLED, fit_matcher
from whichone.lab.papers.training.simulation import Simulation
from whichone.lab.papers.training.tagging import fit_tagger
from whichone.lab.papers.training.wording import Sample, Tagged, sentences_about_anything

MODULE_STEPS = 1200
_SENTENCES_A_STEP = 10


def trained_in(source: Simulation, seed: int, *, steps: int) -> Weights:
    """The whole of the paper's model, as a user gets it."""
    torch.manual_seed(seed)
    encoder = fit_in_simulation(source.crops, steps=steps)
    more = sentences_about_anything(_SENTENCES_A_STEP * steps, random.Random(seed))
    return fit_modules(source.corpus, source.training(seed), encoder, source.vectors, steps=steps, more_sentences=more)


def fit_modules(
    corpus: Corpus,
    samples: Sequence[Sample],
    encoder: Encoder,
    vectors: WordVectors,
    *,
    steps: int,
    more_sentences: Sequence[Tagged] = (),
) -> Weights:
    """A query labels, for each of its words, the objects of its scene and no others."""
    sentences = [*(sample.sentence for sample in samples), *more_sentences]
    names = sorted({thing.name for thing in corpus.things})
    colours = sorted({link.attribute for one in samples for link in one.sentence.chain} - {""}) or ["red"]
    nouns = sorted({*names, *(name.split()[-1] for name in names)})
    pairs, pair_labels = _pairs(corpus, samples)
    return Weights(
        vectors.table,
        fit_tagger(sentences, vectors, steps=steps),
        encoder,
        fit_matcher(encoder(corpus.trunk), nouns, _noun_labels(corpus, samples, nouns), vectors, steps=steps // 3),
        fit_matcher(corpus.histograms, colours, _colour_labels(corpus, samples, colours), vectors, steps=steps),
        fit_matcher(pairs, list(RELATION_WORDS.values()), pair_labels, vectors, steps=2 * steps),
        np.array(names),
        np.array(colours),
    )


def _noun_labels(corpus: Corpus, samples: Sequence[Sample], nouns: list[str]) -> Ints:
    """A query for a coffee mug also shows what a mug is."""
    labels = np.full((len(corpus.things), len(nouns)), UNLABELLED)
    for scene, name in {(one.scene, link.name) for one in samples for link in one.sentence.chain}:
        for noun in {name, name.split()[-1]}:
            for row in corpus.rows(scene):
                own = corpus.things[row].name
                labels[row, nouns.index(noun)] = noun in (own, own.split()[-1])
    return labels


def _colour_labels(corpus: Corpus, samples: Sequence[Sample], colours: list[str]) -> Ints:
    """The colour of a lid or a lining is neither true nor false."""
    labels = np.full((len(corpus.things), len(colours)), UNLABELLED)
    for scene, colour in {(one.scene, link.attribute) for one in samples for link in one.sentence.chain}:
        for row in corpus.rows(scene) if colour else ():
            if colour not in (own := corpus.things[row].colours)[1:]:
                labels[row, colours.index(colour)] = colour in own
    return labels


def _pairs(corpus: Corpus, samples: Sequence[Sample]) -> tuple[Floats, Ints]:
    """Each pair of objects of the samples' scenes, labelled with the relations that were asked about there."""
    asked: dict[int, set[object]] = {}
    for sample in samples:
        for link in sample.sentence.chain:
            asked.setdefault(sample.scene, set()).update(
                [link.relation, link.location and RELATION_OF_SCALE[link.location]]
            )
    pairs, labels = [], []
    for scene, relations in asked.items():
        truths = np.dstack([corpus.scenes[scene].truth.relations[relation] for relation in RELATION_WORDS])
        others = ~np.eye(len(truths), dtype=bool)
        pairs.append(box_pairs(corpus.boxes[corpus.rows(scene)])[others])
        labels.append(np.where([relation in relations for relation in RELATION_WORDS], truths[others], UNLABELLED))
    return np.concatenate(pairs), np.concatenate(labels)
