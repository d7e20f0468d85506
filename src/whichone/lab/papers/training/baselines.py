"""The two kinds of model that the paper trains end to end, from nothing but the target's index (appendix B)."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, logsigmoid
from torch.nn.utils.rnn import pad_sequence

from whichone.base.arrays import Bools
from whichone.lab.papers.model.networks import Encoder
from whichone.lab.papers.model.vectors import WordVectors
from whichone.lab.papers.training.corpus import Corpus
from whichone.lab.papers.training.layers import Standardised
from whichone.lab.papers.training.matching import MatcherNetwork
from whichone.lab.papers.training.tagging import WIDTH, Reader, Texts
from whichone.lab.papers.training.wording import Sample
from whichone.lab.train.loop import Schedule, fit

RATES = (1e-3, 3e-3, 1e-2)
"""The learning rates that are tried."""
_BATCH = 64
_CHECKS = 8
_PAIR_WIDTH = 48
_NEVER = -1e4


class Batch(NamedTuple):
    text: tuple[Tensor, Tensor, Tensor]
    features: dict[str, Tensor]
    """E, A and L, each (samples, objects, width)."""
    is_object: Tensor


class Questions:
    """Samples as tensors."""

    def __init__(self, corpus: Corpus, samples: Sequence[Sample], encoder: Encoder, vectors: WordVectors) -> None:
        self.features = {
            "E": torch.tensor(encoder(corpus.trunk)),
            "A": torch.tensor(corpus.histograms),
            "L": torch.tensor(corpus.boxes),
        }
        self.word_width = vectors.width
        self.targets = torch.tensor([one.target for one in samples])
        _, kinds, counts = np.unique([one.kind for one in samples], return_inverse=True, return_counts=True)
        self.shares = torch.tensor(1 / counts[kinds] / len(counts))
        """They weigh the kinds equally, as the table's average does."""
        self._texts = Texts([one.sentence.words for one in samples], vectors)
        self._rows = pad_sequence([torch.tensor(corpus.rows(one.scene)) for one in samples], True, -1)

    def batch(self, samples: Tensor) -> Batch:
        rows = self._rows[samples]
        return Batch(self._texts.batch(samples), {part: own[rows] for part, own in self.features.items()}, rows >= 0)


class Fusion(nn.Module):
    """One vector for the sentence, joined to each object's features and ranked by a perceptron."""

    def __init__(self, questions: Questions, parts: str) -> None:
        super().__init__()
        self.reader, self.of_sentence = Reader(questions.word_width), nn.Linear(2 * WIDTH, 256)
        self.of_features = nn.ModuleDict({part: Standardised(questions.features[part], 256) for part in parts})
        self.ranking = nn.Sequential(nn.ReLU(), nn.Linear(256, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, batch: Batch) -> Tensor:
        sentence = self.reader(*batch.text).masked_fill(~batch.text[2][..., None], -1).amax(1)
        joined = self.of_sentence(sentence)[:, None]
        for part, layer in self.of_features.items():
            joined = joined + layer(batch.features[part])
        return self.ranking(joined)[..., 0]


class SoftParser(nn.Module):
    """Attention over the words gives each module its vector, for one subject, one relation and one object."""

    def __init__(self, questions: Questions, parts: str) -> None:
        super().__init__()
        self.parts, self.reader = parts, Reader(questions.word_width)
        self.attention = nn.Linear(2 * WIDTH, 7)
        self.unary_words, self.pair_words = (nn.Linear(questions.word_width, width) for width in (WIDTH, _PAIR_WIDTH))
        self.unary = nn.ModuleDict({part: MatcherNetwork(questions.features[part], WIDTH) for part in "EA"})
        self.spatial = MatcherNetwork(questions.features["L"].repeat(1, 2), _PAIR_WIDTH)
        for matcher in (*self.unary.values(), self.spatial):
            nn.init.zeros_(matcher.get_parameter("readout.bias"))

    def forward(self, batch: Batch) -> Tensor:
        vectors, places, is_word = batch.text
        attention = self.attention(self.reader(*batch.text)).masked_fill(~is_word[..., None], _NEVER).softmax(1).mT
        unary_words = attention[:, :4] @ self.unary_words(vectors)[places]
        pair_words = attention[:, 4:] @ self.pair_words(vectors)[places]
        # The last axis has the subject and the object.
        scores = logsigmoid(self.unary["E"](batch.features["E"], unary_words[:, :2]))
        if "A" in self.parts:
            scores = scores + logsigmoid(self.unary["A"](batch.features["A"], unary_words[:, 2:]))
        scores = scores.masked_fill(~batch.is_object[..., None], _NEVER)
        boxes, count = batch.features["L"], scores.shape[1]
        pairs = torch.cat(torch.broadcast_tensors(boxes[:, :, None], boxes[:, None]), 3).flatten(1, 2)
        spatial = self.spatial(pairs, pair_words).unflatten(1, (count, count))
        others = 1 - torch.eye(count)
        if "L" in self.parts:
            scores = scores + (spatial[..., :2] * scores.softmax(1)[:, None] * others[..., None]).sum(2)
        # A soft maximum for equation 1's, or only one landmark would get a gradient.
        return scores[..., 0] + (spatial[..., 2] + scores[:, None, :, 1] + _NEVER * (1 - others)).logsumexp(2)


@dataclass(frozen=True)
class Baseline:
    kind: type[Fusion | SoftParser]
    parts: str
    """Of E for entity, A for attribute and L for location."""

    def fit(
        self, training: Questions, development: Questions, seed: int, steps: int, rate: float
    ) -> tuple[nn.Module, float]:
        """The network as it was when it did best on `development`, and that accuracy."""
        torch.manual_seed(seed)
        network = self.kind(training, self.parts)

        def loss(_: int) -> Tensor:
            samples = torch.multinomial(training.shares, _BATCH, replacement=True)
            return cross_entropy(_scores(network, training.batch(samples)), training.targets[samples])

        best = deepcopy(network), -1.0

        def keep_best(done: int) -> None:
            nonlocal best
            if done % max(steps // _CHECKS, 1) == 0:
                accuracy = float(hits(network, development) @ development.shares.numpy())
                best = (deepcopy(network), accuracy) if accuracy > best[1] else best

        fit(network, loss, Schedule(steps, rate), after_step=keep_best)
        return best


@torch.no_grad()
def hits(network: nn.Module, questions: Questions) -> Bools:
    network.eval()
    picks = [
        _scores(network, questions.batch(some)).argmax(1) for some in torch.arange(len(questions.targets)).split(256)
    ]
    network.train()
    return (torch.cat(picks) == questions.targets).numpy()


def _scores(network: nn.Module, batch: Batch) -> Tensor:
    return network(batch).masked_fill(~batch.is_object, 10 * _NEVER)
