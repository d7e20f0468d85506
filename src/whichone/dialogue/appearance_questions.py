"""Questions about colour and kind."""

from collections.abc import Iterator, Sequence

import numpy as np

from whichone.base.arrays import Floats
from whichone.dialogue.ambiguity import Ambiguity, just
from whichone.dialogue.question import MOST_OPTIONS, Question, Topic
from whichone.language import questions
from whichone.language.adjectives import COLOURS
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Is, names_in
from whichone.language.trees import walk
from whichone.language.wording import say
from whichone.reasoning.appearance import is_visual
from whichone.recognition.colour import colour_named

_SOME_OTHER_WORD = 0.08
"""The weight of the words that are not offered, against that of one which is surely true."""


def colour_questions(ambiguity: Ambiguity) -> Iterator[Question]:
    said = (one for constraint in ambiguity.said.constraints if is_visual(constraint) for one in walk(constraint))
    if any(isinstance(one, Is) and colour_named(one.concept.words) for one in said):
        return
    concepts = [Concept(Aspect.ATTRIBUTE, colour) for colour in COLOURS]
    # Two objects that a person would call the same colour get the same answer, whatever shadow lies on one.
    alike = ambiguity.context.appearance.colour_likeness() ** 2 * ambiguity.contending + 1e-9
    fits = _fits(concepts, ambiguity)
    fits[ambiguity.contenders] = (alike @ fits / alike.sum(axis=1, keepdims=True))[ambiguity.contenders]
    if len(offered := _likeliest_words(fits, ambiguity)) > 1:
        options = tuple(COLOURS[column] for column in offered)
        meanings = tuple(just(Is(concepts[column])) for column in offered)
        text = questions.which_colour(options)
        yield Question(text, Topic.COLOUR, options, meanings=meanings, truths=_chances(fits[:, offered]))


def kind_questions(ambiguity: Ambiguity) -> Iterator[Question]:
    if ambiguity.nameless:
        return
    said = {name.concept.words for name in names_in(ambiguity.said)}
    nouns = [
        [noun for noun in ambiguity.context.appearance.names(index) if noun not in said]
        for index in ambiguity.contenders
    ]
    shared = set.intersection(*map(set, nouns))
    telling = dict.fromkeys(next((noun for noun in own if noun not in shared), None) for own in nouns)
    concepts = [Concept(Aspect.NAME, noun) for noun in telling if noun][:MOST_OPTIONS]
    if len(concepts) < 2:
        return
    fits = _fits(concepts, ambiguity)
    if len(offered := _likeliest_words(fits, ambiguity)) > 1:
        meanings = tuple(just(Is(concepts[column])) for column in offered)
        options = tuple(map(say, meanings))
        text = questions.which_of(options)
        yield Question(text, Topic.KIND, options, meanings=meanings, truths=_chances(fits[:, offered]))


def _fits(concepts: Sequence[Concept], ambiguity: Ambiguity) -> Floats:
    """(objects, concepts). Only contenders are looked at; the others are taken to fit some word that is not here."""
    fits = np.stack(
        [ambiguity.context.appearance.probability(concept, ambiguity.contending) for concept in concepts], axis=1
    )
    fits[~ambiguity.contending] = _SOME_OTHER_WORD / 4
    return fits


def _chances(fits: Floats) -> Floats:
    """Of each option being taken: people choose the one that fits best, unless none does."""
    return fits / (fits.sum(axis=1, keepdims=True) + _SOME_OTHER_WORD)


def _likeliest_words(fits: Floats, ambiguity: Ambiguity) -> list[int]:
    """The column of each contender's likeliest word."""
    return list(dict.fromkeys(fits[ambiguity.contenders].argmax(axis=1).tolist()))[:MOST_OPTIONS]
