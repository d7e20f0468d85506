"""The everyday things that every crop is weighed against, and the words that fit each."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from whichone.base.arrays import Floats
from whichone.language.adjectives import FAMILIES
from whichone.language.dictionary import dictionary

LOOSE_FIT = 0.35
_MOST_NOUNS = 12

Fits = dict[str, float]


class FitsOfWords(Mapping[str, Floats]):
    """For each word, how well it fits each of the things. Most fit few, so a row is spelt out only when asked for."""

    def __init__(self, rows: dict[str, dict[int, float]], things: int) -> None:
        self.rows, self._things = rows, things

    def __getitem__(self, word: str) -> Floats:
        fits = np.zeros(self._things, np.float32)
        fits[list(self.rows[word])] = list(self.rows[word].values())
        return fits

    def __contains__(self, word: object) -> bool:
        return word in self.rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


class Vocabulary:
    def __init__(self) -> None:
        things = _read_things(Path(__file__).with_name("vocabulary.txt"))
        self.things = list(things)
        rows: dict[str, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
        for index, words in enumerate(things.values()):
            for word, fit in words.items():
                kind = word.split()[0] if word.startswith(("for ", "is ")) else "noun"
                rows[kind][word.removeprefix("is ")][index] = fit
        self.fit_of_purpose, self.fit_of_adjective, self.fit_of_noun = (
            FitsOfWords(dict(rows[kind]), len(things)) for kind in ("for", "is", "noun")
        )
        # What a person would call a thing: its name or that name's head, not its class or its contents.
        names = [name for name, words in things.items() if "background" not in words and name.count(" ") < 2]
        self._sayable = sorted({*names, *map(_head, names)})

    def known_noun(self, words: str) -> str | None:
        """The vocabulary's spelling of a noun, allowing for plurals, spacing, word order and a slip of the keys."""
        container, _, contents = words.partition(" of ")
        forms = [words, words.replace(" ", ""), words.removesuffix("s"), words.removesuffix("es"), f"{words}s"]
        for form in (*forms, f"{contents} {container}", f"{contents.removesuffix('s')} {container}"):
            if form in self.fit_of_noun:
                return form
        # Short words are one slip away from too many others.
        if len(words) < 5 or " " in words:
            return None
        alike = [noun for noun in self.fit_of_noun if noun[:2] == words[:2] and " " not in noun]
        close = difflib.get_close_matches(words, alike, n=1, cutoff=0.87)
        return close[0] if close and words not in dictionary() else None

    def nouns_for(self, belief: Floats) -> list[tuple[str, float]]:
        """Nouns with the share of a belief over `things` that each covers; likely, narrow and short ones first."""
        fits, merit = self._of_sayable
        shares = fits @ belief
        order = np.argsort(-shares * merit, kind="stable")[:_MOST_NOUNS]
        return [(self._sayable[index], float(shares[index])) for index in order]

    @cached_property
    def _of_sayable(self) -> tuple[csr_array, Floats]:
        rows = (self.fit_of_noun.rows[noun].items() for noun in self._sayable)
        values, *at = zip(*((fit, row, column) for row, own in enumerate(rows) for column, fit in own), strict=True)
        fits = csr_array((values, tuple(at)), shape=(len(self._sayable), len(self.things)))
        return fits, fits.sum(axis=1) ** -0.2 * 0.75 ** np.array([noun.count(" ") for noun in self._sayable])


def _read_things(path: Path) -> dict[str, Fits]:
    things: dict[str, Fits] = defaultdict(dict)
    group: Fits = {}
    contents: dict[str, str] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            group = _words_and_fits(line.strip("[]"))
        elif line and not line.startswith("#"):
            pattern, _, entries = line.rpartition(" = ")
            for entry in entries.split(" | "):
                said, _, others = entry.partition(":")
                name, own = (pattern or "*").replace("*", said), _words_and_fits(others)
                replaced = {f"is {word}" for some in FAMILIES if any(f"is {w}" in own for w in some) for word in some}
                shared = {word: fit for word, fit in group.items() if word not in replaced}
                things[name] |= shared | {_head(name): 1.0} | own | {said: 1.0, name: 1.0}
                contents |= {name: said} if pattern else {}
    for name, said in contents.items():
        if said in things:
            things[name][said] = LOOSE_FIT  # A can of tomatoes is hardly "the tomato".
    return things


def _head(name: str) -> str:
    return name.partition(" of ")[0].partition(" with ")[0].split()[-1]


def _words_and_fits(text: str) -> Fits:
    words = filter(None, map(str.strip, text.split(",")))
    return {word.lstrip("~"): LOOSE_FIT if word.startswith("~") else 1.0 for word in words}
