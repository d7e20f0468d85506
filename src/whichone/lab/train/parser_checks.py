"""How often a trained parser gives exactly the right program."""

import random
from collections.abc import Sequence
from importlib.resources import files

from whichone.lab.grammar.corpus import noisy_sentence
from whichone.lab.grammar.outline import outline
from whichone.lab.grammar.templates import Voice
from whichone.language import Parser
from whichone.language.assembly import assemble
from whichone.language.fixtures import without_background
from whichone.language.program import Program

Case = tuple[str, str]
"""A sentence, and the outline of its program."""


def on_a_table(program: Program) -> str:
    """Its outline for a scene in which everything stands on one table."""
    return outline(without_background(program, lambda _: False))


def generated(count: int, *, seed: int, needing: str | None = None) -> list[Case]:
    """Fresh noisy sentences; `needing` keeps those with a held-out "construction" or "word", and not the other."""
    voice = Voice(random.Random(f"test {seed} {needing}"))
    cases: list[Case] = []
    while len(cases) < count:
        tagging = noisy_sentence(voice)
        if needing is None or voice.used_held_out == {needing}:
            cases.append((tagging.text, on_a_table(assemble(tagging))))
    return cases


def free_sentences() -> list[Case]:
    """Model-written sentences that do not come from the grammar."""
    lines = (files("whichone.lab.grammar") / "free_sentences.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split(" => ") for line in lines if line and not line.startswith("#"))
    return [(text, program) for text, program in pairs]


def accuracy(parser: Parser, cases: Sequence[Case], *, readings: int = 1) -> float:
    """The share of cases whose program is among the parser's first readings."""
    hits = (
        expected in [on_a_table(parse.program) for parse in parser.parse(text)[:readings]] for text, expected in cases
    )
    return sum(hits) / len(cases)
