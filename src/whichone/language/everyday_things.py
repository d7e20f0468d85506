"""The everyday things that every crop is weighed against, and the words that fit each."""

import difflib
from collections import defaultdict
from pathlib import Path

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.adjectives import FAMILIES

LOOSE_FIT = 0.35


class Vocabulary:
    def __init__(self) -> None:
        things = _read_things(Path(__file__).with_name("vocabulary.txt"))
        self.things = list(things)
        fits: dict[str, Floats] = defaultdict(lambda: np.zeros(len(things), np.float32))
        for index, words in enumerate(things.values()):
            for word, fit in words.items():
                fits[word][index] = fit
        self.fit_of_purpose = {word: fit for word, fit in fits.items() if word.startswith("for ")}
        self.fit_of_adjective = {word[3:]: fit for word, fit in fits.items() if word.startswith("is ")}
        self.fit_of_noun = {word: fit for word, fit in fits.items() if not word.startswith(("for ", "is "))}
        # What a person would call a thing: its name or that name's last word, not its class or its contents.
        names = [name for name, words in things.items() if "background" not in words and name.count(" ") < 2]
        self._sayable = sorted({*names, *(name.split()[-1] for name in names)} & self.fit_of_noun.keys())
        self._fits_of_sayable = np.array([self.fit_of_noun[noun] for noun in self._sayable])
        lengths = np.array([noun.count(" ") for noun in self._sayable])
        self._merit_of_sayable = self._fits_of_sayable.sum(axis=1) ** -0.2 * 0.75**lengths

    def known_noun(self, words: str) -> str | None:
        """The vocabulary's spelling of a noun, allowing for plurals, spacing and a slip of the keys."""
        forms = [words, words.replace(" ", ""), words.removesuffix("s"), words.removesuffix("es"), f"{words}s"]
        for form in forms:
            if form in self.fit_of_noun:
                return form
        # Short words are one slip away from too many others.
        if len(words) < 5 or " " in words:
            return None
        alike = [noun for noun in self.fit_of_noun if noun[:2] == words[:2] and " " not in noun]
        return next(iter(difflib.get_close_matches(words, alike, n=1, cutoff=0.87)), None)

    def nouns_for(self, belief: Floats) -> list[tuple[str, float]]:
        """Nouns with the share of a belief over `things` that each covers; likely, narrow and short ones first."""
        shares = self._fits_of_sayable @ belief
        order = np.argsort(-shares * self._merit_of_sayable, kind="stable")
        return [(self._sayable[index], float(shares[index])) for index in order]


def _read_things(path: Path) -> dict[str, dict[str, float]]:
    things = {}
    group: dict[str, float] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            group = _words_and_fits(line.strip("[]"))
        elif line and not line.startswith("#"):
            name, _, others = line.partition(":")
            own = _words_and_fits(others)
            replaced = {f"is {word}" for words in FAMILIES if any(f"is {w}" in own for w in words) for word in words}
            things[name] = {word: fit for word, fit in group.items() if word not in replaced} | own | {name: 1.0}
    return things


def _words_and_fits(text: str) -> dict[str, float]:
    words = filter(None, map(str.strip, text.split(",")))
    return {word.lstrip("~"): LOOSE_FIT if word.startswith("~") else 1.0 for word in words}
