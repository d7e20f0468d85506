"""Word for word, what the tagger is shown in place of small words and numbers that its grammar lacks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from whichone.language import idioms
from whichone.language.nouns import singular

EVERYTHING = frozenset({"everything", "all"})

_WHOLES = EVERYTHING | {"every", "each", "any", "anything", "something", "whatever", "rest", "others"}
_EXCEPTING: dict[tuple[str, ...], tuple[str, ...]] = {
    **{(word,): ("except",) for word in ("but", "except", "besides", "minus", "excluding")},
    **dict.fromkeys([("apart", "from"), ("aside", "from"), ("save", "for"), ("except", "for")], ("except", "for")),
    ("other", "than"): ("other", "than"),
}
_DEMONSTRATIVES = frozenset({"that", "this", "those", "these"})
DETERMINERS = _DEMONSTRATIVES | {"the", "a", "an", "my", "your"}
_CLAUSE_WORDS = frozenset({"is", "are", "was", "were", "has", "have", "not", ".", ";", "?", "!"})
_TEENS = ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS = (
    {word: number for number, word in enumerate(_TEENS, 13)}
    | {word: 10 * tens for tens, word in enumerate(_TENS, 2)}
    | {"hundred": 100, "thousand": 1000}
)
UNIT = re.compile(r"[cm]?[ml]|k?g|oz|lbs?|(milli|centi)?(met|lit)(re|er)s?|inch(es)?|grams?|ounces?|degrees?")


def substituted(words: Sequence[str]) -> list[str]:
    """The words are `tags.plain`."""
    shown = list(words)
    for index, word in enumerate(words):
        if word in _WHOLES:
            _show_exception(shown, index)
        elif word in ("other", "another") and words[index + 1 : index + 2] == ["one"]:
            _show_thing(shown, index)
        elif large_number(word) and word.endswith("teenth"):
            shown[index] = "twelfth"
        elif large_number(word) and not word.endswith(("st", "nd", "rd", "th")):
            shown[index] = "twelve" if _are_counted(words[index + 1 : index + 4]) else word
    return shown


def _show_exception(words: list[str], whole: int) -> None:
    """Passed over, the small words of "everything but the knife" would leave the one thing that is not wanted."""
    for start in range(whole + 1, len(words)):
        if words[start] in _CLAUSE_WORDS:
            return
        known = _EXCEPTING.get(tuple(words[start : start + 2])) or _EXCEPTING.get((words[start],), ())
        excepted = words[(stop := start + len(known)) :]
        if words[start] == "but" and words[start - 1] in ("colour", "color"):
            words[start] = "not"
        elif known and excepted and (start == whole + 1 or _is_noun_phrase(excepted)):
            words[start:stop] = known
            if excepted[0] in _DEMONSTRATIVES and excepted[1:2] not in ([], ["one"]):
                words[stop] = "the"
            if words[whole] == "everything" or (words[whole] == "all" and start == whole + 1):
                words[whole] = "anything"
            return


def _show_thing(words: list[str], other: int) -> None:
    """The grammar has "the other one" as a whole reply, and not as the object of a verb."""
    start = other - (words[other - 1 : other] == ["the"])
    is_reply = idioms.consists_of(idioms.bare(words[:start]), "replies", "mentions", "courtesy")
    if not is_reply and not {*DETERMINERS, "not"} & set(words[:start]):
        words[start : other + 2] = ["the", "same", "thing"][start - other - 2 :]


def _is_noun_phrase(words: list[str]) -> bool:
    """And no new clause, as in "I like all the mugs but the red one is mine"."""
    return words[0] in DETERMINERS and not any(
        word in ("is", "are") and before not in ("that", "which") for before, word in pairwise(words)
    )


def large_number(word: str) -> int | None:
    """The value of a count or ordinal above twelve, which is as far as the tagger's own numbers go."""
    if digits := re.fullmatch(r"(\d{1,12})(st|nd|rd|th)?", word):
        return int(digits[1]) if int(digits[1]) > 12 else None
    return _NUMBERS.get(word) or _NUMBERS.get(word.removesuffix("th"))


def _are_counted(words: Sequence[str]) -> bool:
    """ "40 red mugs", but not "40 ml bottles" or "409 spray"."""
    return any(singular(word) != word for word in words) and not UNIT.fullmatch(words[0])
