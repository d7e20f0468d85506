"""Trains the parser's tagger on the grammar's sentences and, where they are at hand, on people's."""

import random
import tempfile
from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.optim import AdamW

from whichone.lab.grammar.corpus import noisy_sentence
from whichone.lab.grammar.templates import Voice
from whichone.lab.train.loop import Schedule, fast_precision, fit
from whichone.lab.train.parser_checks import accuracy, free_sentences, generated
from whichone.lab.train.parser_data import BATCHES_A_POOL, IGNORED, Pools
from whichone.lab.train.parser_network import Network, export
from whichone.lab.train.parser_people import partial_loss, training_commands
from whichone.lab.train.phrasebook import PROGRAMS, write_phrasebook
from whichone.language import Parser
from whichone.language.tagger import OUTPUTS, WEIGHTS
from whichone.language.tags import Role
from whichone.models.minilm import CHECKPOINT, MiniLM
from whichone.models.store import Models

SENTENCES = 320_000
BATCH_SIZE = 32
LEARNING_RATE, HEAD_RATE = 2.5e-4, 6
"""The encoder's, and the head's as a multiple of it."""
HELD_OUT_SHARE = 0.85
"""The share of training that goes without the held-out constructions and words; they are measured at its end."""


def train(
    out: Path, *, seed: int = 0, quick: bool = False, sentences: int = SENTENCES, commands: Path | None = None
) -> dict[str, float]:
    """Write `parser.onnx` and the phrasebook into `out`, and return exact-program accuracies.

    Args:
        commands: a folder with the corpora of `parser_people.CORPORA`.
    """
    models = Models()
    steps, tests = (4, 8) if quick else (max(4, sentences // BATCH_SIZE), 400)
    held_out_steps, checkpoint = int(steps * HELD_OUT_SHARE), out / f"parser-{seed}-{steps}.partial"
    people = training_commands(commands) if commands else []
    pools = Pools(models.get(MiniLM).tokenizer, people, seed, 2 if quick else BATCH_SIZE)
    pool = lru_cache(1)(pools.pool)
    vocabularies, figures = _vocabularies(seed, 200 if quick else 20_000), {}
    out.mkdir(parents=True, exist_ok=True)

    def loss(step: int) -> Tensor:
        batch = pool(step // BATCHES_A_POOL, hold_out=step < held_out_steps)[step % BATCHES_A_POOL]
        return _loss(network, *(torch.from_numpy(array).long() for array in batch))

    def measure(done: int) -> None:
        if done == held_out_steps:
            figures.update(_held_out_figures(network, vocabularies, seed, tests))

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Network(models.source(CHECKPOINT))
        optimisers = [AdamW(part.parameters(), betas=(0.9, 0.98), fused=True) for part in (network.bert, network.head)]
        optimisers[1].param_groups[0]["scale"] = HEAD_RATE
        schedule = Schedule(steps, LEARNING_RATE, warm_up=150, decay_share=0.7)
        fit(
            network,
            loss,
            schedule,
            optimisers=optimisers,
            max_gradient_norm=1,
            checkpoint=checkpoint,
            after_step=measure,
        )
    export(network, vocabularies, out / WEIGHTS)
    write_phrasebook(out, seed=seed, programs=200 if quick else PROGRAMS)
    parser, free = Parser(Models(weights=out)), free_sentences()[: tests if quick else None]
    figures |= {
        "generated_exact": accuracy(parser, generated(tests, seed=seed)),
        "free_exact": accuracy(parser, free),
        "free_in_best_three": accuracy(parser, free, readings=3),
    }
    checkpoint.unlink()
    return figures


def _loss(network: Network, ids: Tensor, word_of_piece: Tensor, targets: Tensor) -> Tensor:
    with fast_precision():
        outputs = network(network.table[ids], word_of_piece)
    if targets.shape[2] != len(OUTPUTS):
        return partial_loss(outputs, targets) / len(ids)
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


def _held_out_figures(network: Network, vocabularies: dict[str, str], seed: int, tests: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        export(network, vocabularies, Path(folder) / WEIGHTS)
        parser = Parser(Models(weights=folder))
    return {
        f"unseen_{kind}s_exact": accuracy(parser, generated(tests, seed=seed, needing=kind))
        for kind in ("construction", "word")
    }
