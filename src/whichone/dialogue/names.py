"""Finds taught names in a sentence, however odd their wording.

The parser has never met "Mr. Left Behind". So each taught name is swapped for a plain word, the sentence is parsed,
and the name is put back into the program.
"""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from whichone.appearance.lexicon import Lexicon
from whichone.appearance.taught import is_attribute, is_ordinary, word_called
from whichone.appearance.teachings import Teachings
from whichone.language import Parser
from whichone.language.nouns import plural, singular
from whichone.language.parser import MAX_CHARACTERS
from whichone.language.program import Parse
from whichone.language.program import Word as SaidWord
from whichone.memory import Word
from whichone.memory.spelling import Token, tokens_of

_NOUNS = ("stapler", "kettle", "wallet", "candle", "spatula", "sponge", "teapot", "whisk")
_ADJECTIVES = ("striped", "shiny", "fluffy", "dotted", "glossy", "rusty", "dusty", "furry")
_DETERMINERS = frozenset({"the", "a", "an", "my", "your", "our", "his", "her", "their", "this", "that"})


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    word: Word
    stand_in: str
    wording: str
    """What the parser gets in its place: the stand-in, perhaps with an article or as a plural."""


def parse_with_names(text: str, parser: Parser, teachings: Teachings) -> tuple[Parse, ...]:
    usable = isinstance(text, str) and len(text) <= MAX_CHARACTERS
    if not usable or not (mentions := list(_mentions(text, teachings))):
        return parser.parse(text)
    plain = text
    for mention in reversed(mentions):
        plain = plain[: mention.start] + mention.wording + plain[mention.end :]
    names = {mention.stand_in: mention.word.text for mention in mentions}
    return tuple(
        Parse(_restored(parse.program, names), parse.probability, tuple(_original_words(parse, text, mentions)))
        for parse in parser.parse(plain)
    )


def in_robots_words(text: str) -> str:
    """A name such as "my mug" brings its own determiner, and is "your mug" when the robot says it."""
    text = re.sub(r"\bI see no (?=(my|our) )", "I do not see the ", text, flags=re.IGNORECASE)
    return re.sub(r"\b(the|an?) (my|our) ", "your ", text, flags=re.IGNORECASE)


def _mentions(text: str, teachings: Teachings) -> Iterator[_Mention]:
    """From left to right, the longest name first."""
    if not (words := teachings.words()):
        return
    tokens = tokens_of(text)
    keys, most = [token.key for token in tokens], 1 + max(key.count(" ") for key in words)
    unused = {
        kind: (one for one in pool if one not in text.lower()) for kind, pool in ((False, _NOUNS), (True, _ADJECTIVES))
    }
    first, taken, lexicon = 0, 0, teachings.appearance.lexicon
    while first < len(keys):
        length, word, many = _longest_name(keys[first : first + most], words, lexicon)
        adjective = word is not None and is_attribute(word, words, lexicon)
        if word and (stand_in := next(unused[adjective], None)):
            wording = plural(stand_in) if many else stand_in
            opening = text[tokens[first].start : tokens[first].end]
            has_own_determiner = keys[first] in _DETERMINERS or "'" in opening.replace("\u2019", "'")
            bare = not adjective and (not first or keys[first - 1] not in _DETERMINERS)
            wording = f"the {wording}" if has_own_determiner and bare else wording
            low, taken = _with_signs(tokens, first, first + length, taken)
            start, end = tokens[low].start, tokens[taken - 1].end
            # With further signs it is another name: "C++" is not the taught "C".
            yield _Mention(start, end, word if taken - low == length else Word(text[start:end]), stand_in, wording)
        first = max(first + length, taken)


def _with_signs(tokens: list[Token], low: int, high: int, lowest: int) -> tuple[int, int]:
    """The slice of tokens, widened by the signs that touch it."""
    while low > lowest and tokens[low - 1].is_sign and tokens[low - 1].end == tokens[low].start:
        low -= 1
    while high < len(tokens) and tokens[high].is_sign and tokens[high].start == tokens[high - 1].end:
        high += 1
    return low, high


def _longest_name(keys: list[str], words: Mapping[str, Word], lexicon: Lexicon) -> tuple[int, Word | None, bool]:
    """How many of the tokens it takes, the word, and whether it is in the plural."""
    for length in range(len(keys), 0, -1):
        said = " ".join(keys[:length])
        for key in dict.fromkeys((said, singular(said))):
            # Ordinary words need no stand-in, unless they are a whole name that the parser might take apart.
            if (word := word_called(key, words, lexicon)) and (
                not is_ordinary(key, lexicon) or (length > 1 and key in words)
            ):
                return length, word, key != said
    return 1, None, False


def _restored(node: Any, names: Mapping[str, str]) -> Any:
    """The tree with each stand-in replaced by its name."""
    if type(node) is str:
        return re.sub(rf"\b({'|'.join(names)})(e?s)?\b", lambda match: _without_article(names[match[1]]), node)
    if isinstance(node, tuple):
        return tuple(_restored(part, names) for part in node)
    if dataclasses.is_dataclass(node) and not isinstance(node, type):
        parts = {field.name: _restored(getattr(node, field.name), names) for field in dataclasses.fields(node)}
        return replace(node, **parts)
    return node


def _without_article(name: str) -> str:
    return re.sub(r"^(the|an?) ", "", name, flags=re.IGNORECASE)


def _original_words(parse: Parse, text: str, mentions: list[_Mention]) -> Iterator[SaidWord]:
    """The parse's words at their places in the sentence as it was said; a name is one word."""
    for word in parse.words:
        shift = 0
        for mention in mentions:
            start, end = mention.start - shift, mention.start - shift + len(mention.wording)
            if start <= word.start < end:
                if word.end >= end:
                    yield SaidWord(text[mention.start : mention.end], word.role, mention.start, mention.end)
                break
            if word.start >= end:
                shift += mention.end - mention.start - len(mention.wording)
        else:
            yield replace(word, start=word.start + shift, end=word.end + shift)
