"""The notation of the files in `wordings/`, and its expansion into labelled chunks of text.

Each key holds one wording a line, the most usual first. Within a line:

    {a|b|}      one of the alternatives, the most usual first
    <key>       a wording of another key
    $slot       words that the caller supplies
    *word       the word that carries the caller's label; a bare * keeps the caller's own word
    word=tag    a word with a label of its own, such as `don't=prohibition` or `corner=scale:corner`
    two_words   several words under one label
    ~ (first)   a construction that can be held out of training, to measure generalisation
"""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import TypeVar

import tomli

from whichone.language.tags import Link, Logic, Mention, Role, Tag, Use

Item = TypeVar("Item")
Template = list["str | list[Template]"]
PLAIN_WORD = Tag(Role.OTHER)
_UNOWNED = (Role.VERB, Role.RECIPIENT)


@dataclass(eq=False, slots=True)
class Chunk:
    """A span before it has a place in the text; it points at other chunks."""

    text: str = ""
    tag: Tag = PLAIN_WORD
    owner: Chunk | None = None
    argument: Chunk | None = None
    antecedent: Chunk | None = None
    mention: Mention = Mention.NONE
    link: Link = Link.NEW
    logic: Logic = Logic.PLAIN
    use: Use = Use.DESCRIPTION


Chunks = list[Chunk]
Slot = Chunks | Callable[[], Chunks]


@dataclass
class Voice:
    """Makes the random choices of one sentence. A plain voice always takes the first."""

    rng: random.Random
    plain: bool = False
    hold_out: bool = False
    conformity: float = 1.6
    """At 1 all wordings are equally likely; above it the usual ones are favoured."""
    used_held_out: set[str] = field(default_factory=set)
    """Which of "construction" and "word" the sentence drew from those that can be held out."""

    def chance(self, probability: float) -> bool:
        return not self.plain and self.rng.random() < probability

    def choose(self, options: Sequence[Item]) -> Item:
        return options[0 if self.plain else int(len(options) * self.rng.random() ** self.conformity)]

    def weighted(self, weights: Mapping[Item, float]) -> Item:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def fill(self, key: str, anchor: Chunk | None = None, **slots: Slot) -> Chunks:
        """A wording of `key`. Its starred word becomes the text of `anchor`."""
        chunks: Chunks = []
        for token in self._tokens(key):
            if token[0] == "$":
                slot = slots.get(token[1:], [])
                chunks += slot() if callable(slot) else slot
            elif token[0] == "*" and anchor:
                anchor.text = token[1:].replace("_", " ") or anchor.text
                chunks.append(anchor)
            else:
                text, tag = _labelled(token)
                chunks.append(Chunk(text, tag, anchor if tag.meaning and tag.role not in _UNOWNED else None))
        return chunks

    def text(self, key: str, **slots: Slot) -> str:
        return " ".join(chunk.text for chunk in self.fill(key, None, **slots))

    def _tokens(self, key: str) -> Iterator[str]:
        held_out, template = self.choose(wordings()[key])
        while held_out and self.hold_out:
            held_out, template = self.choose(wordings()[key])
        if held_out:
            self.used_held_out.add("construction")
        return self._expand(template)

    def _expand(self, template: Template) -> Iterator[str]:
        for item in template:
            if not isinstance(item, str):
                yield from self._expand(self.choose(item))
            elif item[0] == "<":
                yield from self._tokens(item[1:-1])
            else:
                yield item


@cache
def _labelled(token: str) -> tuple[str, Tag]:
    text, _, label = token.lstrip("*").partition("=")
    role, _, meaning = label.partition(":")
    return text.replace("_", " "), Tag(Role(role or Role.OTHER), meaning)


def read_tables(name: str) -> dict[str, str]:
    return tomli.loads((files(__package__) / "wordings" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def wordings() -> dict[str, list[tuple[bool, Template]]]:
    """For each key, its templates and whether each can be held out."""
    files_of_wordings = map(read_tables, ("space", "phrases", "sentences", "orders", "talk"))
    tables = {key: lines for table in files_of_wordings for key, lines in table.items()}
    return {
        key: [(line.startswith("~"), _compile(line.lstrip("~"))) for line in lines.strip().splitlines()]
        for key, lines in tables.items()
    }


def _compile(line: str) -> Template:
    open_choices: list[list[Template]] = [[[]]]
    for token in re.findall(r"[{|}]|[^\s{|}]+", line):
        if token == "{":
            open_choices.append([[]])
        elif token == "|":
            open_choices[-1].append([])
        elif token == "}":
            choice = open_choices.pop()
            open_choices[-1][-1].append(choice)
        else:
            open_choices[-1][-1].append(token)
    (template,) = open_choices.pop()
    return template
