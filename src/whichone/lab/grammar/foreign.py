"""Text that is not English: requests in a few languages, and their commonest words in any order."""

from functools import cache

from spellchecker import SpellChecker

from whichone.lab.grammar.templates import Voice

_LANGUAGES = ("es", "de", "fr", "pt", "it", "nl", "lv", "eu")
_WORDS = 3000


def foreign_text(voice: Voice) -> str:
    if not voice.chance(0.6):
        return voice.text("foreign")
    common = _common_words(voice.rng.choice(_LANGUAGES))
    return " ".join(common[int(len(common) ** voice.rng.random()) - 1] for _ in range(voice.rng.randint(3, 9)))


@cache
def _common_words(language: str) -> list[str]:
    counts = SpellChecker(language=language).word_frequency.dictionary
    return sorted(counts, key=counts.__getitem__, reverse=True)[:_WORDS]
