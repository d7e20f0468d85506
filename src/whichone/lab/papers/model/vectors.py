"""Static word vectors: a table read from GloVe, or else MiniLM's table of word pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from whichone.base.arrays import Floats
from whichone.language.tags import WORD
from whichone.models import Models, minilm


@dataclass(frozen=True, eq=False)
class Table:
    words: NDArray[np.str_]
    vectors: Floats

    @classmethod
    def none(cls) -> "Table":
        return cls(np.array([], str), np.zeros((0, minilm.WIDTH), np.float16))


def lowered(word: str) -> str:
    return word.lower().replace("\u2019", "'")


def words_of(text: str) -> list[str]:
    return [lowered(word) for word in WORD.findall(text)]


class WordVectors:
    """Each has a mean square of one; a word that the table lacks has zeros."""

    def __init__(self, models: Models, table: Table) -> None:
        self._models, self.table = models, table
        self._rows = {word: row for row, word in enumerate(table.words.tolist())}
        self.width = table.vectors.shape[1]
        self._vector = lru_cache(maxsize=16384)(self._look_up)

    def of_each(self, words: Sequence[str]) -> Floats:
        return np.array([self._vector(word) for word in words], np.float32).reshape(-1, self.width)

    def mean(self, text: str) -> Floats:
        """Equation 9."""
        return _scaled(self.of_each(words_of(text)).sum(axis=0))

    def _look_up(self, word: str) -> Floats:
        if self._rows:
            return _scaled(self.table.vectors[self._rows[word]]) if word in self._rows else np.zeros(self.width)
        encoder = self._models.get(minilm.MiniLM)
        return _scaled(encoder.table[encoder.tokenizer.encode(word).ids[1:-1]].sum(axis=0, dtype=np.float32))


def _scaled(vector: Floats) -> Floats:
    vector = vector.astype(np.float32)
    return vector / (np.sqrt(np.mean(vector**2)) + 1e-9)
