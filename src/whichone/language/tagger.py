"""The trained network: a fine-tuned MiniLM. Word pieces in, a probability for every label and pointer out."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from whichone.base.arrays import Floats
from whichone.base.errors import SetupError
from whichone.language.plain_words import PlainWords
from whichone.language.tags import CLASSES, POINTERS, TAGS
from whichone.models.minilm import MiniLM
from whichone.models.store import Models

WEIGHTS = "parser.onnx"
OUTPUTS = (*CLASSES, *POINTERS)
MAX_PIECES_A_WORD = 3


def pieces(tokenizer: Tokenizer, words: Sequence[str]) -> tuple[list[int], list[int]]:
    """The word pieces, and how many of them belong to the start mark, to each word and to the end mark."""
    start, unknown, end = tokenizer.encode("[UNK]").ids
    groups = [tokenizer.encode(word, add_special_tokens=False).ids for word in words]
    # A long word keeps its ending, which tells a plural; so any sentence within the word limit fits the encoder.
    groups = [[start], *((group[:-1][: MAX_PIECES_A_WORD - 1] + group[-1:]) or [unknown] for group in groups), [end]]
    return [piece for group in groups for piece in group], [len(group) for group in groups]


class Tagger:
    def __init__(self, models: Models) -> None:
        self._encoder = models.get(MiniLM)
        path = models.trained_file(WEIGHTS)
        self._session = models.open(path, on_cpu=True)
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata.get("tags") != str(len(TAGS)):
            raise SetupError(f"{path} was trained for another version of whichone; run `whichone train parser` again")
        self.plain_words = PlainWords(metadata["plain_words"].split())

    def probabilities(self, words: Sequence[str]) -> dict[str, Floats]:
        """For each output, a row for the start of the sentence and then one for each word."""
        ids, sizes = pieces(self._encoder.tokenizer, words)
        words_of_pieces = np.repeat(np.arange(len(sizes)), sizes)[None]
        inputs = {"pieces": self._encoder.table[ids][None].astype(np.float32), "words": words_of_pieces}
        results = self._session.run(list(OUTPUTS), inputs)
        return {
            name: rows[0, :-1, :-1] if name in POINTERS else rows[0, :-1]
            for name, rows in zip(OUTPUTS, results, strict=True)
        }
