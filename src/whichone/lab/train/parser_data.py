"""Batches of freshly generated sentences, with some of sentences that people wrote."""

import random
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from whichone.lab.evaluation.commands import Command
from whichone.lab.grammar.corpus import noisy_sentence
from whichone.lab.grammar.templates import Voice
from whichone.lab.train.parser_people import partial_labels
from whichone.language.tagger import OUTPUTS, pieces
from whichone.language.tags import CLASSES, POINTERS, WORD, Role, Tagging

IGNORED = -100
BATCHES_A_POOL, BATCHES_OF_PEOPLE = 48, 7
MASKED_SHARE = 0.01

_INDICES = {name: {value: index for index, value in enumerate(classes)} for name, classes in CLASSES.items()}

Example = tuple[list[int], list[int], list[list[int]]]
Batch = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Word pieces, the word that each belongs to (-1 for padding), and each word's labels."""


@dataclass(frozen=True)
class Pools:
    """Each pool is a few batches that depend on the seed and on its index alone."""

    tokenizer: Tokenizer
    commands: Sequence[Command]
    seed: int
    batch_size: int

    def pool(self, index: int, *, hold_out: bool) -> list[Batch]:
        voice = Voice(random.Random(f"train {self.seed} {index}"), hold_out=hold_out)
        rng, of_people = voice.rng, BATCHES_OF_PEOPLE * bool(self.commands)
        taggings = [noisy_sentence(voice) for _ in range(self.batch_size * (BATCHES_A_POOL - of_people))]
        generated = [(one.text, labels(one, [word.start() for word in WORD.finditer(one.text)])) for one in taggings]
        written = [(one.text, partial_labels(one)) for one in rng.choices(self.commands, k=self.batch_size * of_people)]
        batches = [*self._batches(generated, rng), *self._batches(written, rng)]
        rng.shuffle(batches)
        return batches

    def _batches(self, sentences: list[tuple[str, list[list[int]]]], rng: random.Random) -> list[Batch]:
        examples = [(*self._pieces(text, rng), rows) for text, rows in sentences]
        # Like lengths share a batch, to save padding; the jitter keeps each batch mixed in kind.
        examples.sort(key=lambda example: len(example[0]) + rng.uniform(0, 2))
        return [
            _padded(examples[start : start + self.batch_size]) for start in range(0, len(examples), self.batch_size)
        ]

    def _pieces(self, text: str, rng: random.Random) -> tuple[list[int], list[int]]:
        ids, sizes = pieces(self.tokenizer, WORD.findall(text))
        if len(ids) > 8:
            (unknown,) = self.tokenizer.encode("[UNK]", add_special_tokens=False).ids
            ids[1:-1] = [unknown if rng.random() < MASKED_SHARE else piece for piece in ids[1:-1]]
        return ids, [word for word, size in enumerate(sizes) for _ in range(size)]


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
    targets = np.full((len(examples), words, len(examples[0][2][0])), IGNORED, np.int16)
    for row, (its_ids, its_words, its_labels) in enumerate(examples):
        ids[row, : len(its_ids)], word_of_piece[row, : len(its_ids)] = its_ids, its_words
        targets[row, : len(its_labels)] = its_labels
    return ids, word_of_piece, targets
