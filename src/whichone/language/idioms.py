"""Politeness, the lead-ins of requests, and other set phrases, as patterns over plain words."""

import re
from collections.abc import Iterable
from importlib.resources import files

import tomli

from whichone.language.tags import WORD, plain

ARTICLES = frozenset({"the", "a", "an"})

_TABLE = tomli.loads(files("whichone.language").joinpath("idioms.toml").read_text(encoding="utf-8"))
_PHRASES = {name: re.compile("|".join(lines.strip().splitlines())) for name, lines in _TABLE.items()}
_LONGEST = 9


def bare(words: Iterable[str]) -> list[str]:
    """Lower-case words as the patterns are written: without apostrophes, articles or punctuation."""
    return [word.replace("'", "") for word in words if word[:1].isalnum() and word not in ARTICLES]


def bare_words(text: str) -> list[str]:
    return bare(WORD.findall(plain(text)))


def words_of_idioms() -> set[str]:
    return set(re.findall(r"[a-z]+", " ".join(_TABLE.values())))


def opening_length(words: list[str], *kinds: str) -> int:
    """How many of the first words are the longest idiom of one of these kinds; 0 if there is none."""
    lengths = range(min(len(words), _LONGEST), 0, -1)
    return next((n for n in lengths for kind in kinds if _PHRASES[kind].fullmatch(" ".join(words[:n]))), 0)


def consists_of(words: list[str], *kinds: str) -> bool:
    """Whether the words are nothing but idioms of these kinds, one after another."""
    ends = {0}
    for end in range(1, len(words) + 1):
        starts = (start for start in ends if end - start <= _LONGEST)
        if any(_PHRASES[kind].fullmatch(" ".join(words[start:end])) for start in starts for kind in kinds):
            ends.add(end)
    return len(words) in ends
