"""The words of English."""

from functools import cache

from spellchecker import SpellChecker

_RARE_USES = 100
"""In the dictionary's corpus of 1.6 billion words."""


@cache
def dictionary() -> SpellChecker:
    """Supports `word in dictionary()`. Loaded at the first use."""
    return SpellChecker(language="en")


def is_rare(word: str) -> bool:
    """True of brands, breeds and made-up words."""
    return word.isalpha() and dictionary()[word] < _RARE_USES
