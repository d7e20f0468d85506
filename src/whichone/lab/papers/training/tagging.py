"""Trains the word tagger."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from whichone.lab.papers.model.chain import RELATION_WORDS
from whichone.lab.papers.model.networks import Gru, Linear, Tagger
from whichone.lab.papers.model.parser import TAGS
from whichone.lab.papers.model.vectors import WordVectors
from whichone.lab.papers.training.layers import exported
from whichone.lab.papers.training.wording import Tagged
from whichone.lab.train.loop import Schedule, fit

WIDTH = 64
_BATCH = 64
_NO_LABEL = -100


class Texts:
    """Sentences as padded indices into the vectors of their words; index 0 pads."""

    def __init__(self, sentences: Sequence[Sequence[str]], vectors: WordVectors) -> None:
        indices = {word: index for index, word in enumerate(sorted({w for one in sentences for w in one}), 1)}
        self.vectors = torch.tensor(np.vstack([np.zeros(vectors.width, np.float32), vectors.of_each(list(indices))]))
        self.indices = pad_sequence([torch.tensor([indices[word] for word in one]) for one in sentences], True)

    def batch(self, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The vectors of the distinct words, each place's index into them, and which places hold a word."""
        indices = self.indices[rows]
        indices = indices[:, : int((indices > 0).sum(1).max())]
        distinct, places = indices.unique(return_inverse=True)
        return self.vectors[distinct], places, indices > 0


class Reader(nn.Module):
    """The bidirectional GRU that the tagger and both kinds of baseline begin with."""

    def __init__(self, word_width: int) -> None:
        super().__init__()
        self.narrowing = nn.Linear(word_width, WIDTH)
        self.gru = nn.GRU(WIDTH, WIDTH, batch_first=True, bidirectional=True)

    def forward(self, vectors: Tensor, places: Tensor, is_word: Tensor) -> Tensor:
        inputs = nn.functional.dropout(self.narrowing(vectors)[places], 0.1, self.training)
        packed = pack_padded_sequence(inputs, is_word.sum(1), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.gru(packed)[0], batch_first=True)[0]

    def exported(self, tags: nn.Linear, meanings: nn.Linear) -> Tagger:
        def layer(name: str) -> Linear:
            return Linear(*(getattr(self.gru, f"{part}_{name}").detach().numpy() for part in ("weight", "bias")))

        ways = (Gru(layer(f"ih_l0{way}"), layer(f"hh_l0{way}")) for way in ("", "_reverse"))
        return Tagger(exported(self.narrowing), next(ways), next(ways), exported(tags), exported(meanings))


def fit_tagger(sentences: Sequence[Tagged], vectors: WordVectors, *, steps: int) -> Tagger:
    texts, reader = Texts([one.words for one in sentences], vectors), Reader(vectors.width)
    heads = [nn.Linear(2 * WIDTH, len(classes)) for classes in (TAGS, RELATION_WORDS)]
    labels = [
        _indices([one.tags for one in sentences], TAGS),
        _indices([one.meanings() for one in sentences], list(RELATION_WORDS)),
    ]

    def loss(_: int) -> Tensor:
        rows = torch.randint(len(sentences), (_BATCH,))
        states = reader(*texts.batch(rows))
        losses = [
            cross_entropy(head(states).mT, own[rows, : states.shape[1]], ignore_index=_NO_LABEL, reduction="sum")
            for head, own in zip(heads, labels, strict=True)
        ]
        return torch.stack(losses).sum() / _BATCH

    fit(nn.ModuleList([reader, *heads]), loss, Schedule(steps, 5e-3))
    return reader.exported(*heads)


def _indices(sentences: Sequence[Sequence[object]], classes: Sequence[object]) -> Tensor:
    rows = [torch.tensor([classes.index(label) if label else _NO_LABEL for label in one]) for one in sentences]
    return pad_sequence(rows, True, _NO_LABEL)
