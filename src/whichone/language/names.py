"""Finds taught names in a sentence, however odd their wording.

The parser has never met "Mr. Left Behind". So each taught name is swapped for a plain word, the sentence is parsed,
and the name is put back into the program.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from whichone.language.nouns import plural, singular
from whichone.language.parser import MAX_CHARACTERS, SentenceParser
from whichone.language.program import Parse, Program, Word
from whichone.language.spelling import Token, tokens_of
from whichone.language.trees import rewritten

_NOUNS = ("stapler", "kettle", "wallet", "candle", "spatula", "sponge", "teapot", "whisk")
_ADJECTIVES = ("striped", "shiny", "fluffy", "dotted", "glossy", "rusty", "dusty", "furry")
OWNERS = ("my", "our", "your", "his", "her", "their")
NameFor = Callable[[str], tuple[str, bool] | None]
"""From a key to the taught name that it means, and whether that is an adjective."""
_DETERMINERS = frozenset({"the", "a", "an", "this", "that", *OWNERS})


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    name: str
    placeholder: str
    wording: str
    """What the parser gets in its place: the placeholder, perhaps with an article or as a plural."""


def parse_with_names(text: str, parser: SentenceParser, keys: Collection[str], name_for: NameFor) -> tuple[Parse, ...]:
    """The readings of a text that may hold taught names, of which `keys` are the spellings."""
    if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
        return parser.parse(text)
    unused = {
        kind: (one for one in pool if one not in text.lower()) for kind, pool in ((False, _NOUNS), (True, _ADJECTIVES))
    }
    mentions = list(_mentions(text, 1 + max(key.count(" ") for key in keys), name_for, unused)) if keys else []
    if not mentions:
        return parser.parse(text)
    plain = text
    for mention in reversed(mentions):
        plain = plain[: mention.start] + mention.wording + plain[mention.end :]
    names = {mention.placeholder: mention for mention in mentions}
    return tuple(
        Parse(_restored(parse.program, names), parse.probability, tuple(_original_words(parse, text, mentions)))
        for parse in parser.parse(plain)
    )


def _mentions(text: str, most: int, name_for: NameFor, unused: Mapping[bool, Iterator[str]]) -> Iterator[_Mention]:
    """From left to right, the longest name first, of at most `most` tokens."""
    tokens = tokens_of(text)
    keys = [token.key for token in tokens]
    first = taken = 0
    while first < len(keys):
        length, name, adjective, many = _longest_name(keys[first : first + most], name_for)
        if name and (placeholder := next(unused[adjective], None)):
            wording = plural(placeholder) if many else placeholder
            opening = text[tokens[first].start : tokens[first].end]
            has_own_determiner = keys[first] in _DETERMINERS or "'" in opening.replace("\u2019", "'")
            bare = not adjective and (not first or keys[first - 1] not in _DETERMINERS)
            wording = f"the {wording}" if has_own_determiner and bare else wording
            low, taken = _with_signs(tokens, first, first + length, taken)
            start, end = tokens[low].start, tokens[taken - 1].end
            # With further signs it is another name: "C++" is not the taught "C".
            yield _Mention(start, end, name if taken - low == length else text[start:end], placeholder, wording)
        first = max(first + length, taken)


def _with_signs(tokens: list[Token], low: int, high: int, lowest: int) -> tuple[int, int]:
    """The slice of tokens, widened by the signs that touch it."""
    while low > lowest and tokens[low - 1].is_sign and tokens[low - 1].end == tokens[low].start:
        low -= 1
    while high < len(tokens) and tokens[high].is_sign and tokens[high].start == tokens[high - 1].end:
        high += 1
    return low, high


def _longest_name(keys: list[str], name_for: NameFor) -> tuple[int, str, bool, bool]:
    """How many of the tokens it takes, the name, whether it is an adjective, and whether it is in the plural."""
    for length in range(len(keys), 0, -1):
        said = " ".join(keys[:length])
        for key in dict.fromkeys((said, singular(said))):
            if found := name_for(key):
                return length, *found, key != said
    return 1, "", False, False


def _restored(program: Program, names: Mapping[str, _Mention]) -> Program:
    """With each placeholder replaced by its name."""

    def restored(node: Any) -> Any:
        if type(node) is not str:
            return node
        return re.sub(rf"\b({'|'.join(names)})(e?s)?\b", lambda match: _without_article(names[match[1]].name), node)

    return rewritten(program, restored)


def _without_article(name: str) -> str:
    return re.sub(r"^(the|an?) ", "", name, flags=re.IGNORECASE)


def _original_words(parse: Parse, text: str, mentions: list[_Mention]) -> Iterator[Word]:
    """The parse's words at their places in the sentence as it was said; a name is one word."""
    for word in parse.words:
        shift = 0
        for mention in mentions:
            start, end = mention.start - shift, mention.start - shift + len(mention.wording)
            if start <= word.start < end:
                if word.end >= end:
                    yield Word(text[mention.start : mention.end], word.role, mention.start, mention.end)
                break
            if word.start >= end:
                shift += mention.end - mention.start - len(mention.wording)
        else:
            yield replace(word, start=word.start + shift, end=word.end + shift)
