"""Questions about colour and kind."""

from collections.abc import Iterator, Sequence

import numpy as np

from whichone.appearance.adjectives import COLOURS
from whichone.arrays import Floats
from whichone.concepts import Aspect, Concept
from whichone.dialogue.doubt import Doubt, just, names_in
from whichone.dialogue.question import Question, Topic
from whichone.language.program import Is
from whichone.reasoning import say
from whichone.reasoning.wording import listed

_MOST_COLOURS, _MOST_KINDS = 6, 4
_SOME_OTHER_WORD = 0.08
"""The weight of the words that are not offered, against that of one which is surely true."""


def colour_questions(doubt: Doubt) -> Iterator[Question]:
    concepts = [Concept(Aspect.ATTRIBUTE, colour) for colour in COLOURS]
    # Two objects that a person would call the same colour get the same answer, whatever shadow lies on one.
    alike = doubt.scene.evidence.colour_likeness() ** 2 * doubt.contending + 1e-9
    fits = _fits(concepts, doubt)
    fits[doubt.contenders] = (alike @ fits / alike.sum(axis=1, keepdims=True))[doubt.contenders]
    if len(offered := _likeliest_words(fits, doubt)) > 1:
        options = tuple(COLOURS[column] for column in offered)
        meanings = tuple(just(Is(concepts[column])) for column in offered)
        text = f"What colour is it: {listed(options, 'or')}?"
        yield Question(text, Topic.COLOUR, options, meanings=meanings, truths=_chances(fits[:, offered]))


def kind_questions(doubt: Doubt) -> Iterator[Question]:
    if doubt.nameless:
        return
    said = {name.concept.words for name in names_in(doubt.said)}
    nouns = [[noun for noun in doubt.scene.evidence.names(index) if noun not in said] for index in doubt.contenders]
    shared = set.intersection(*map(set, nouns))
    telling = dict.fromkeys(next((noun for noun in own if noun not in shared), None) for own in nouns)
    concepts = [Concept(Aspect.NAME, noun) for noun in telling if noun][:_MOST_KINDS]
    if len(concepts) < 2:
        return
    fits = _fits(concepts, doubt)
    if len(offered := _likeliest_words(fits, doubt)) > 1:
        meanings = tuple(just(Is(concepts[column])) for column in offered)
        options = tuple(map(say, meanings))
        yield Question(
            f"Do you mean {listed(options, 'or')}?",
            Topic.KIND,
            options,
            meanings=meanings,
            truths=_chances(fits[:, offered]),
        )


def _fits(concepts: Sequence[Concept], doubt: Doubt) -> Floats:
    """(objects, concepts). Only contenders are looked at; the others are taken to fit some word that is not here."""
    fits = np.stack([doubt.scene.evidence.probability(concept, doubt.contending) for concept in concepts], axis=1)
    fits[~doubt.contending] = _SOME_OTHER_WORD / 4
    return fits


def _chances(fits: Floats) -> Floats:
    """Of each option being taken: people choose the one that fits best, unless none does."""
    return fits / (fits.sum(axis=1, keepdims=True) + _SOME_OTHER_WORD)


def _likeliest_words(fits: Floats, doubt: Doubt) -> list[int]:
    """The column of each contender's likeliest word."""
    return list(dict.fromkeys(fits[doubt.contenders].argmax(axis=1).tolist()))[:_MOST_COLOURS]
