"""Trains the parser's tagger on the grammar's sentences alone."""

import os
import random
import tempfile
from itertools import chain
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from whichone.lab.grammar.corpus import noisy_sentence
from whichone.lab.grammar.templates import Voice
from whichone.lab.train.loop import Schedule, fast_precision, fit
from whichone.lab.train.muon import muon_and_adamw
from whichone.lab.train.parser_checks import accuracy, free_sentences, generated
from whichone.lab.train.parser_data import BATCHES_A_POOL, IGNORED, Pools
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
        encoder, head = Encoder(models.source(CHECKPOINT)).to(device), Head().to(device)
        loader = torch.utils.data.DataLoader(pools, batch_size=None, num_workers=workers, collate_fn=list)
        batches, figures = chain.from_iterable(loader), {}

        def measure(done: int) -> None:
            if done == held_out_count * BATCHES_A_POOL:
                figures.update(_held_out_figures(head, vocabularies, seed, tests))

        matrices = [weight for weight in head.parameters() if weight.ndim == 2 and min(weight.shape) > 64]
        fit(
            head,
            lambda _: _loss(encoder, head, *(torch.from_numpy(array).to(device).long() for array in next(batches))),
            Schedule(count * BATCHES_A_POOL, LEARNING_RATE, warm_up=40, decay_share=0.8),
            optimisers=muon_and_adamw(head, matrices, weight_decay=0.05),
            max_gradient_norm=1.0,
            after_step=measure,
        )
    export(head, vocabularies, out / WEIGHTS)
    write_phrasebook(out, seed=seed, programs=200 if quick else PROGRAMS)
    parser, free = Parser(Models(weights=out)), free_sentences()[: tests if quick else None]
    return figures | {
        "generated_exact": accuracy(parser, generated(tests, seed=seed)),
        "free_exact": accuracy(parser, free),
        "free_in_best_three": accuracy(parser, free, readings=3),
    }


def _loss(encoder: Encoder, head: Head, ids: Tensor, word_of_piece: Tensor, targets: Tensor) -> Tensor:
    words = targets.shape[1]
    padding = torch.arange(words, device=ids.device) > word_of_piece.amax(dim=1, keepdim=True)
    with fast_precision():
        outputs = head(encoder(ids, word_of_piece, words), padding)
    losses = [
        cross_entropy(logits.float().flatten(0, 1), truth.flatten(), ignore_index=IGNORED, reduction="sum")
        for logits, truth in zip(outputs, targets.unbind(2), strict=True)
    ]
    return (torch.stack(losses).sum() + losses[OUTPUTS.index("act")]) / len(ids)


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
