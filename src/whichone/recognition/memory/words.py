"""A taught word, and the examples that it was taught from."""

import hashlib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import auto

from whichone.base.enums import StrEnum
from whichone.base.errors import InputError
from whichone.language.spelling import ARTICLES, key_of

MAX_CHARACTERS = 80
MAX_WORDS = 8
MAX_EXAMPLES = 64
"""Of one word."""


class Kind(StrEnum):
    NAME = auto()
    ATTRIBUTE = auto()
    SYNONYM = auto()


@dataclass(frozen=True)
class Word:
    """A taught name, attribute or synonym."""

    text: str
    """As it was first taught."""
    kind: Kind = Kind.NAME
    means: str | None = None
    """What a synonym stands for."""
    views: int = 0
    """How many examples are kept."""


@dataclass(frozen=True)
class Example:
    """One view of an object, in a form that depends on no encoder."""

    picture: bytes = field(repr=False)
    """JPEG of the crop."""
    colours: bytes = field(repr=False)
    """Hue, saturation and value of some of the object's own pixels, a byte each."""
    length_m: float | None = None
    """Its longest side, where there was depth."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.picture + self.colours).hexdigest()


def meanings_of(text: str, means_of: Callable[[str], str | None]) -> list[str]:
    """The text, what it is a synonym of, and so on to the last meaning. `means_of` takes a key."""
    chain = {key_of(text): text}
    while (means := means_of(key_of(text))) and key_of(means) not in chain:
        chain[key_of(means)] = text = means
    return list(chain.values())


def has_controls(text: str) -> bool:
    return any(unicodedata.category(character) in ("Cc", "Cs") for character in text)


def checked_text(text: str) -> str:
    """The words with their spacing tidied."""
    if not isinstance(text, str):
        raise InputError(f"the words to teach are a {type(text).__name__}; pass a str")
    text = " ".join(text.split())
    words = [word for word in text.split() if any(map(str.isalnum, word))]
    if len(unicodedata.normalize("NFC", text)) > MAX_CHARACTERS or len(words) > MAX_WORDS:
        raise InputError(f"{text[:30]!r}... is too long; use at most {MAX_WORDS} words and {MAX_CHARACTERS} characters")
    if has_controls(text):
        raise InputError(f"{text!r} holds control characters or invalid UTF-8; use plain words")
    if key_of(text) in ARTICLES or not any(map(str.isalnum, key_of(text))):
        raise InputError(f"{text!r} has no word to remember; give a name such as 'my travel mug'")
    return text
