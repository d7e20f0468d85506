"""The words of English."""

from functools import cache

from spellchecker import SpellChecker


@cache
def dictionary() -> SpellChecker:
    """Supports `word in dictionary()`. Loaded at the first use."""
    return SpellChecker(language="en")
