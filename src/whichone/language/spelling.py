"""Which spellings are one name.

Case, spacing, punctuation, Unicode forms and the accents of Latin and Greek letters make no difference. Signs do
("A+", "C#"), and so do the marks of other scripts, which are often their vowels.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

ARTICLES = ("the", "a", "an")

_APOSTROPHES = "'\u2019"
_HYPHENS = "-\u2010\u2013\u2212"
_SIGNS_AMONG_PUNCTUATION = "#%&*@\u00a7\u2030\u2032"
_TOKEN = re.compile(
    r"""(?P<word> [a0][a0m]* (?: '[a0][a0m]* )* )
    | \+m*
    | (?<=0) \. (?=0)                   # 1.2 is not 1/2
    | (?<=[a0m+]) -+ (?![-a0])          # a hyphen that joins no words is a minus: A-, -20
    | (?<![-a0m]) - (?=0|$)""",
    re.VERBOSE,
)
"""Matches the `_class_of` each character, since `re` knows no Unicode categories."""


class Token(NamedTuple):
    key: str
    start: int
    end: int
    is_sign: bool


def tokens_of(text: str) -> list[Token]:
    """The words and signs of a text, each in the one spelling that its variants share."""
    found = _TOKEN.finditer("".join(map(_class_of, text)))
    return [Token(_folded(text[one.start() : one.end()]), *one.span(), not one["word"]) for one in found]


def key_of(text: str) -> str:
    """What two spellings of one name share: "The Travel-Mug." gives "travel mug", and "Sample A+" "sample a +"."""
    tokens = tokens_of(text)
    if len(tokens) > 1 and tokens[0].key in ARTICLES and not (tokens[1].is_sign and tokens[1].start == tokens[0].end):
        del tokens[0]
    return " ".join(token.key for token in tokens)


def words_of(text: str) -> str:
    """As `key_of` without the signs, for what is not a name: "#2" gives "2"."""
    return key_of(" ".join(token.key for token in tokens_of(text) if not token.is_sign))


def accents_of(text: str) -> list[str]:
    """Each accented letter whose accent `key_of` leaves out."""
    letters = unicodedata.normalize("NFKC", text).casefold()
    return [letter for letter in letters if _has_optional_accents(letter) and unicodedata.decomposition(letter)]


@lru_cache(maxsize=4096)
def _class_of(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)[0]
    category = unicodedata.category(plain)
    if plain.isalnum():
        return "0" if plain.isdecimal() else "a"
    if category.startswith("M") or category == "Cf":
        return "m"
    if plain in _APOSTROPHES:
        return "'"
    if plain in _HYPHENS:
        return "-"
    if category in ("Sm", "Sc", "So") or plain in _SIGNS_AMONG_PUNCTUATION:
        return "+"
    return "." if category == "Po" else " "


@lru_cache(maxsize=4096)
def _folded(token: str) -> str:
    kept = ""
    for character in unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", token).casefold()):
        kind = _class_of(character)
        is_accent = kind == "m" and _has_optional_accents(kept[-1:] or " ")
        is_invisible = unicodedata.category(character) == "Cf" or "VARIATION" in unicodedata.name(character, "")
        if not (is_accent or is_invisible or kind == "'"):
            kept += "-" if kind == "-" else character
    return unicodedata.normalize("NFC", kept)


def _has_optional_accents(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith(("LATIN", "GREEK"))
