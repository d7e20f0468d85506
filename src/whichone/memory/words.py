"""A taught word, and the examples that it was taught from."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum, auto

from whichone.errors import InputError

MAX_CHARACTERS = 80
MAX_TOKENS = 8
MAX_EXAMPLES = 64
"""Of one word."""

TOKEN = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*")
_ARTICLES = ("the", "a", "an")


class Kind(StrEnum):
    NAME = auto()
    ATTRIBUTE = auto()
    SYNONYM = auto()


@dataclass(frozen=True)
class Word:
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


def folded(token: str) -> str:
    """One spelling whatever the case, accents and apostrophes."""
    letters = unicodedata.normalize("NFKD", token).casefold()
    return "".join(letter for letter in letters if letter.isalnum())


def key_of(text: str) -> str:
    """What two spellings of one name share: "The Travel-Mug." gives "travel mug"."""
    tokens = [folded(token) for token in TOKEN.findall(unicodedata.normalize("NFC", text))]
    return " ".join(tokens[1:] if len(tokens) > 1 and tokens[0] in _ARTICLES else tokens)


def checked_text(text: str) -> str:
    """The words with their spacing tidied."""
    if not isinstance(text, str):
        raise InputError(f"the words to teach are a {type(text).__name__}; pass a str")
    text = " ".join(text.split())
    if len(text) > MAX_CHARACTERS or len(key_of(text).split()) > MAX_TOKENS:
        raise InputError(
            f"{text[:30]!r}... is too long; use at most {MAX_TOKENS} words and {MAX_CHARACTERS} characters"
        )
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError(f"{text!r} holds control characters or invalid UTF-8; use plain words")
    if key_of(text) in ("", *_ARTICLES):
        raise InputError(f"{text!r} has no word to remember; give a name such as 'my travel mug'")
    return text
