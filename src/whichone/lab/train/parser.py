"""Trains the parser's tagger on the grammar's sentences alone."""

import os
import random
import tempfile
from collections.abc import Iterable
from pathlib import Path

import torch
from torch.nn import functional
from tqdm import tqdm

from whichone.lab.grammar.corpus import noisy_sentence
from whichone.lab.grammar.templates import Voice
from whichone.lab.train.parser_checks import accuracy, free_sentences, generated
from whichone.lab.train.parser_data import BATCHES_A_POOL, IGNORED, Batch, Pools
from whichone.lab.train.parser_network import Encoder, Head, export
from whichone.lab.train.phrasebook import PROGRAMS, write_phrasebook
from whichone.language import Parser
from whichone.language.tagger import OUTPUTS, WEIGHTS
from whichone.language.tags import Role
from whichone.models.minilm import CHECKPOINT, MiniLM
from whichone.models.store import Models

SENTENCES = 480_000
BATCH_SIZE = 64
LEARNING_RATE = 3e-3
HELD_OUT_SHARE = 0.6
"""The share of training that goes without the held-out constructions and words; they are measured at its end."""


def train(
    out: Path, *, seed: int = 0, quick: bool = False, sentences: int = SENTENCES, device: str = "cpu"
) -> dict[str, float]:
    """Write `parser.onnx` into `out`, and return exact-program accuracies. `device` is PyTorch's name for one."""
    models = Models()
    batch_size, tests = (2, 8) if quick else (BATCH_SIZE, 400)
    count = 2 if quick else max(2, sentences // (batch_size * BATCHES_A_POOL))
    held_out_count = int(count * HELD_OUT_SHARE)
    pools = Pools(
        models.get(MiniLM).tokenizer, seed=seed, batch_size=batch_size, count=count, held_out_count=held_out_count
    )
    workers = 0 if device == "cpu" else min(7, (os.cpu_count() or 1) - 1)
    vocabularies = _vocabularies(seed, 200 if quick else 20_000)
    out.mkdir(parents=True, exist_ok=True)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        learner = _Learner(Encoder(models.source(CHECKPOINT)), torch.device(device), steps=count * BATCHES_A_POOL)
        loader = torch.utils.data.DataLoader(pools, batch_size=None, num_workers=workers, collate_fn=list)
        for index, batches in enumerate(tqdm(loader, desc="parser", unit="pool", disable=None), 1):
            learner.learn(batches)
            if index == held_out_count:
                figures = _held_out_figures(learner.head, vocabularies, seed, tests)
    export(learner.head, vocabularies, out / WEIGHTS)
    write_phrasebook(out, seed=seed, programs=200 if quick else PROGRAMS)
    parser, free = Parser(Models(weights=out)), free_sentences()[: tests if quick else None]
    return figures | {
        "generated_exact": accuracy(parser, generated(tests, seed=seed)),
        "free_exact": accuracy(parser, free),
        "free_in_best_three": accuracy(parser, free, readings=3),
    }


class _Learner:
    def __init__(self, encoder: Encoder, device: torch.device, *, steps: int) -> None:
        self._device, self._encoder, self.head = device, encoder.to(device), Head().to(device)
        # Muon needs far fewer sentences than Adam does, but serves only the hidden matrices.
        matrices = [weight for weight in self.head.parameters() if weight.ndim == 2 and min(weight.shape) > 64]
        others = [weight for weight in self.head.parameters() if all(weight is not matrix for matrix in matrices)]
        self._optimisers = (
            torch.optim.Muon(matrices, LEARNING_RATE, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, LEARNING_RATE, (0.9, 0.98), weight_decay=0),
        )
        self._schedules = [
            torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 40, 1, (1 - step / steps) / 0.8))
            for optimiser in self._optimisers
        ]
        # Halves the time on processors that have the instructions, and would multiply it on others.
        self._bfloat16 = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()

    def learn(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            self.head.zero_grad()
            self._loss(*(torch.from_numpy(array).to(self._device).long() for array in batch)).backward()
            torch.nn.utils.clip_grad_norm_(self.head.parameters(), 1.0)
            for optimiser, schedule in zip(self._optimisers, self._schedules, strict=True):
                optimiser.step()
                schedule.step()

    def _loss(self, ids: torch.Tensor, word_of_piece: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        words = targets.shape[1]
        padding = torch.arange(words, device=ids.device) > word_of_piece.amax(dim=1, keepdim=True)
        with torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16):
            outputs = self.head(self._encoder(ids, word_of_piece, words), padding)
        losses = [
            functional.cross_entropy(
                logits.float().flatten(0, 1), targets[..., index].flatten(), ignore_index=IGNORED, reduction="sum"
            )
            * (2 if name == "act" else 1)
            for index, (name, logits) in enumerate(zip(OUTPUTS, outputs, strict=True))
        ]
        return torch.stack(losses).sum() / len(ids)


def _vocabularies(seed: int, count: int) -> dict[str, str]:
    """The words that the grammar uses without meaning."""
    voice = Voice(random.Random(f"plain {seed}"))
    seen: set[str] = set()
    for tagging in (noisy_sentence(voice, typos=False) for _ in range(count)):
        seen |= {tagging.text[span.start : span.end].lower() for span in tagging.spans if span.tag.role is Role.OTHER}
    return {"plain_words": " ".join(sorted(seen))}


def _held_out_figures(head: Head, vocabularies: dict[str, str], seed: int, tests: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        export(head, vocabularies, Path(folder) / WEIGHTS)
        parser = Parser(Models(weights=folder))
    return {
        f"unseen_{kind}s_exact": accuracy(parser, generated(tests, seed=seed, needing=kind))
        for kind in ("construction", "word")
    }
