"""Trains a matching module on which words are true of which features."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from whichone.base.arrays import Floats, Ints
from whichone.lab.papers.model.networks import Linear, Matcher
from whichone.lab.papers.model.vectors import WordVectors
from whichone.lab.papers.training.layers import Standardised, exported
from whichone.lab.train.loop import Schedule, fit

UNLABELLED = -1
_GAIN = 20.0
"""The joint vector has unit length, so the readout must be large before any logit can be sure."""
_BATCH = 256


class MatcherNetwork(nn.Module):
    """`Matcher`, for every pair of a row of features and a word at once."""

    def __init__(self, examples: Tensor, word_width: int) -> None:
        super().__init__()
        self.projection = Standardised(examples, word_width)
        self.readout = nn.Linear(word_width, 1)

    def forward(self, features: Tensor, words: Tensor) -> Tensor:
        """(..., rows, width) and (..., words, word width) give (..., rows, words)."""
        projected, words = self.projection(features), words.transpose(-1, -2)
        length = (projected.square() @ words.square() + 1e-12).sqrt()
        return _GAIN * (projected @ (words * self.readout.weight.T) / length + self.readout.bias)

    def exported(self) -> Matcher:
        readout = exported(self.readout)
        return Matcher(exported(self.projection), Linear(_GAIN * readout.weight, _GAIN * readout.bias))


def fit_matcher(features: Floats, words: Sequence[str], labels: Ints, vectors: WordVectors, *, steps: int) -> Matcher:
    """`labels` is (rows, words) of 1, 0 or `UNLABELLED`; the loss is the paper's binary cross-entropy."""
    rows = (labels != UNLABELLED).any(axis=1) if (labels != UNLABELLED).any() else np.ones(len(labels), bool)
    inputs, truths = torch.tensor(features[rows]), torch.tensor(labels[rows]).float()
    word_vectors = torch.tensor(np.array([vectors.mean(word) for word in words]))
    network = MatcherNetwork(inputs, vectors.width)

    def loss(_: int) -> Tensor:
        batch = torch.randint(len(inputs), (_BATCH,))
        labelled = (truths[batch] != UNLABELLED).float()
        return binary_cross_entropy_with_logits(network(inputs[batch], word_vectors), truths[batch].relu(), labelled)

    fit(network, loss, Schedule(steps, 1e-2))
    return network.exported()


def fit_entity(embeddings: Floats, names: Sequence[str], vectors: WordVectors, *, steps: int) -> Matcher:
    """From crops with class names. A name's last word is true of the crop too: a coffee mug is a mug."""
    words = sorted({*names, *(name.split()[-1] for name in names)})
    labels = np.array([[word in (name, name.split()[-1]) for word in words] for name in names], int)
    return fit_matcher(embeddings, words, labels, vectors, steps=steps)
