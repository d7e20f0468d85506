"""The words that the tagger met in training without a meaning of their own, and so may pass over."""

import difflib
from collections import defaultdict
from collections.abc import Iterable

MIN_LIKENESS = 0.8


class PlainWords:
    def __init__(self, words: Iterable[str]) -> None:
        self._by_initial: dict[str, set[str]] = defaultdict(set)
        for word in words:
            self._by_initial[word[0]].add(word)

    def __contains__(self, word: object) -> bool:
        """A word of five letters or more may be slightly misspelt."""
        word = str(word)
        known = self._by_initial.get(word[0], set())
        return word in known or (len(word) > 4 and bool(difflib.get_close_matches(word, known, 1, MIN_LIKENESS)))
