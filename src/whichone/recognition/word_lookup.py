"""Which taught word some words of a sentence mean, if any."""

from collections.abc import Mapping

from whichone.language.adjectives import REPORTED, plain_adjective
from whichone.language.concepts import Aspect
from whichone.language.names import OWNERS
from whichone.language.spelling import key_of
from whichone.recognition.colour import colour_named
from whichone.recognition.lexicon import Lexicon
from whichone.recognition.memory import Kind, Word


def word_called(key: str, words: Mapping[str, Word], lexicon: Lexicon) -> Word | None:
    """ "The travel mug" may stand for "my travel mug", but "the mug" is still any mug after "my mug" was taught."""
    if key in words or (" " not in key and is_ordinary(key, lexicon)):
        return words.get(key)
    return next((words[owned] for owner in OWNERS if (owned := f"{owner} {key}") in words), None)


def is_ordinary(words: str, lexicon: Lexicon) -> bool:
    """Whether the words meant something before any teaching: "mug", "red", "soup can"."""
    key, nouns = key_of(words), lexicon.vocabulary.fit_of_noun
    return key in nouns or all(word in nouns or _is_adjective(word) for word in key.split())


def is_attribute(word: Word, words: Mapping[str, Word], lexicon: Lexicon) -> bool:
    """Also true of a synonym for an adjective, taught or ordinary."""
    meant = words.get(key_of(word.means), word) if word.means else word
    if meant.means:
        return aspect_of(meant.means, lexicon, Aspect.NAME) is Aspect.ATTRIBUTE
    return meant.kind is Kind.ATTRIBUTE


def _is_adjective(words: str) -> bool:
    return colour_named(words) is not None or plain_adjective(words) in REPORTED


def aspect_of(words: str, lexicon: Lexicon, otherwise: Aspect) -> Aspect:
    if lexicon.known_noun(words.lower()) and not _is_adjective(words.lower()):
        return Aspect.NAME
    return Aspect.ATTRIBUTE if _is_adjective(words.lower()) and not lexicon.known_noun(words.lower()) else otherwise
