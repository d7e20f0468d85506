"""Text in, its likeliest readings out."""

import re
import unicodedata
from dataclasses import replace
from typing import Protocol

from whichone.base.errors import InputError
from whichone.language import idioms
from whichone.language.assembly import is_whole
from whichone.language.concepts import Aspect, Concept
from whichone.language.coverage import PHRASEBOOK, Phrasebook
from whichone.language.decoding import Scores, taggings
from whichone.language.dictionary import dictionary
from whichone.language.follow_ups import with_follow_up
from whichone.language.program import Is, Parse, Phrase, Program, Word
from whichone.language.safety import checked_program, withheld
from whichone.language.tagger import Tagger
from whichone.language.tags import WORD, Mention, Role, Tagging, plain
from whichone.models.store import Models

MAX_CHARACTERS = 1000
MAX_WORDS = 160
"""Punctuation marks count as words."""
MAX_READINGS = 6

_OPEN_ROLES = frozenset({Role.OTHER, Role.UNKNOWN, Role.NAME, Role.ATTRIBUTE, Role.PART, Role.PRINT, Role.PURPOSE})


class SentenceParser(Protocol):
    """Turns text into programs."""

    def parse(self, text: str) -> tuple[Parse, ...]:
        """At least one reading, best first; their probabilities sum to one. Raises InputError for too long a text."""


class Parser:
    """Holds no state between sentences, so threads may share one."""

    def __init__(self, models: Models) -> None:
        self._tagger = models.get(Tagger)
        self._phrasebook = Phrasebook(models.trained_file(PHRASEBOOK))

    def parse(self, text: str) -> tuple[Parse, ...]:
        """At least one reading, best first; their probabilities sum to one.

        Raises InputError if the text is no string, or is too long.
        """
        matches = list(WORD.finditer(_checked(text)))
        if len(matches) > MAX_WORDS:
            raise InputError(f"the text has {len(matches)} words; say it in at most {MAX_WORDS}")
        if not any(_is_latin(character) for character in text):
            words = tuple(Word(match[0], Role.OTHER.value, *match.span()) for match in matches)
            return (Parse(Program(None, foreign=any(map(str.isalpha, text))), 1.0, words),)
        probabilities = self._tagger.probabilities([plain(match[0]) for match in matches])
        odds: dict[Program, float] = {}
        labelled: dict[Program, Tagging] = {}
        scores = Scores(text, [match.span() for match in matches], probabilities)
        rivals = taggings(scores, is_whole)
        first = rivals[0][0]
        adjectives = map(first.words, first.with_role(Role.ATTRIBUTE))
        unknown = self._unknown_words(first) + [word for word in adjectives if word not in self._phrasebook.words]
        for tagging, weight in rivals:
            if weight < 1 and _guesses_at(unknown, tagging):
                continue
            program = checked_program(tagging, self._unknown_words(tagging), scores, self._phrasebook)
            program = with_follow_up(_or_a_product(program, text), tagging)
            odds[program] = odds.get(program, 0.0) + weight
            labelled.setdefault(program, tagging)
        best = sorted(odds, key=odds.__getitem__, reverse=True)[:MAX_READINGS]
        total = sum(odds[program] for program in best)
        readings: dict[Program, Parse] = {}
        for program in best:
            safe = _no_bolder_than(best[0], program)
            same = readings.get(safe) or Parse(safe, 0.0, _words(labelled[program]))
            readings[safe] = replace(same, probability=same.probability + odds[program] / total)
        return tuple(sorted(readings.values(), key=lambda parse: -parse.probability))

    def _unknown_words(self, tagging: Tagging) -> list[str]:
        """Words beside a description that the tagger passed over, though it never met them or their like."""
        describes = [span.mention is not Mention.NONE or span.owner is not None for span in tagging.spans]
        unknown: list[str] = []
        begun = False
        for span, here, following in zip(tagging.spans, describes, [*describes[1:], False], strict=True):
            said = plain(tagging.text[span.start : span.end])
            begun = said not in ".?!;" and (begun or here)
            if span.tag.role is Role.OTHER and (begun or following):
                long_words = (word for word in said.split() if word.isalpha() and len(word) > 3)
                unknown += [word for word in long_words if word not in self._tagger.plain_words]
        return unknown


def _or_a_product(program: Program, text: str) -> Program:
    """A lone name that is no English is a product's: "Cheez-Its, please", "Crème Fraîche"."""
    if program not in (Program(None), Program(None, foreign=True)):
        return program
    match [part for part in re.split(r"[,.!?]", text) if not idioms.consists_of(idioms.bare_words(part), "courtesy")]:
        case [name] if (name.istitle() or len(name.split()) == 1) and dictionary().unknown(idioms.bare_words(name)):
            return Program(Phrase((Is(Concept(Aspect.NAME, plain(name))),)))
    return program


def _no_bolder_than(best: Program, rival: Program) -> Program:
    """The scene chooses among the readings, and must not choose one that explains away what the best could not."""
    return withheld(rival, best.unexplained) if best.unexplained else rival


def _guesses_at(unknown: list[str], tagging: Tagging) -> bool:
    """Whether an unknown word is given a fixed meaning, where it could only be quoted or handed to the encoder."""
    return any(
        span.tag.role not in _OPEN_ROLES and tagging.words(index) in unknown for index, span in enumerate(tagging.spans)
    )


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"the text is a {type(text).__name__}; pass a str")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text has {len(text)} characters; say it in at most {MAX_CHARACTERS}")
    if any(unicodedata.category(character) == "Cs" for character in text):
        raise InputError("the text holds bytes that are not valid UTF-8; check the terminal's or the file's encoding")
    return text


def _is_latin(character: str) -> bool:
    return character.isalpha() and "LATIN" in unicodedata.name(character, "")


def _words(tagging: Tagging) -> tuple[Word, ...]:
    return tuple(
        Word(match[0], span.tag.role.value, *match.span())
        for span in tagging.spans
        for match in WORD.finditer(tagging.text, span.start, span.end)
    )
