"""Batches of freshly generated sentences; no sentence is seen twice."""

import random
from bisect import bisect_left

import numpy as np
import torch
from tokenizers import Tokenizer

from whichone.lab.grammar.corpus import noisy_sentence
from whichone.lab.grammar.templates import Voice
from whichone.language.tagger import OUTPUTS, pieces
from whichone.language.tags import CLASSES, POINTERS, WORD, Role, Tagging

IGNORED = -100
BATCHES_A_POOL = 24
MASKED_SHARE = 0.015

_INDICES = {name: {value: index for index, value in enumerate(classes)} for name, classes in CLASSES.items()}

Example = tuple[list[int], list[int], list[list[int]]]
Batch = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Word pieces, the word that each belongs to (-1 for padding), and each word's label for each output."""


class Pools(torch.utils.data.Dataset):
    """Item i is a few batches that depend on the seed and on i alone, whichever process makes them."""

    def __init__(self, tokenizer: Tokenizer, *, seed: int, batch_size: int, count: int, held_out_count: int) -> None:
        self._tokenizer, self._seed, self._batch_size = tokenizer, seed, batch_size
        (self._unknown,) = tokenizer.encode("[UNK]", add_special_tokens=False).ids
        self._count, self._held_out_count = count, held_out_count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> list[Batch]:
        voice = Voice(random.Random(f"train {self._seed} {index}"), hold_out=index < self._held_out_count)
        size = self._batch_size
        examples = [self._example(noisy_sentence(voice), voice.rng) for _ in range(size * BATCHES_A_POOL)]
        # Like lengths share a batch, to save padding; the jitter keeps each batch mixed in kind.
        examples.sort(key=lambda example: len(example[0]) + voice.rng.uniform(0, 4))
        batches = [_padded(examples[start : start + size]) for start in range(0, len(examples), size)]
        voice.rng.shuffle(batches)
        return batches

    def _example(self, tagging: Tagging, rng: random.Random) -> Example:
        matches = list(WORD.finditer(tagging.text))
        ids, sizes = pieces(self._tokenizer, [match[0] for match in matches])
        if len(ids) > 8:
            ids[1:-1] = [self._unknown if rng.random() < MASKED_SHARE else piece for piece in ids[1:-1]]
        word_of_piece = [word for word, size in enumerate(sizes) for _ in range(size)]
        return ids, word_of_piece, labels(tagging, [match.start() for match in matches])


def labels(tagging: Tagging, word_starts: list[int]) -> list[list[int]]:
    """A row for the start mark, each word and the end mark; a column for each output."""
    # A pointer goes to a span's last word, and every word of a span carries the span's labels.
    last_row: dict[int | None, int] = {i: bisect_left(word_starts, span.end) for i, span in enumerate(tagging.spans)}
    last_row[None] = 0
    start = {"act": _INDICES["act"][tagging.act], "reply": _INDICES["reply"][tagging.reply]}
    rows = [_row(start | {"argument": last_row[tagging.target]})]
    for index, span in enumerate(tagging.spans):
        values = {name: _INDICES[name][getattr(span, name)] for name in ("tag", "mention")}
        if span.tag.role is not Role.OTHER:
            values |= {name: _INDICES[name][getattr(span, name)] for name in ("link", "logic", "use")}
            values |= {name: last_row[getattr(span, name)] for name in POINTERS}
        for position in range(last_row[index] + 1 - len(rows)):
            rows.append(_row(values | {"joins": int(position > 0)}))
    return [*rows, _row({})]


def _row(values: dict[str, int]) -> list[int]:
    return [values.get(name, IGNORED) for name in OUTPUTS]


def _padded(examples: list[Example]) -> Batch:
    length, words = max(len(example[0]) for example in examples), max(len(example[2]) for example in examples)
    ids = np.zeros((len(examples), length), np.int16)
    word_of_piece = np.full_like(ids, -1)
    targets = np.full((len(examples), words, len(OUTPUTS)), IGNORED, np.int16)
    for row, (its_ids, its_words, its_labels) in enumerate(examples):
        ids[row, : len(its_ids)], word_of_piece[row, : len(its_ids)] = its_ids, its_words
        targets[row, : len(its_labels)] = its_labels
    return ids, word_of_piece, targets
