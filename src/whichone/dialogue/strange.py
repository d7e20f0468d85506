"""A noun that the robot has never heard may mean an object that it cannot name (Glabinski, Paul and Roy)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichone.appearance.unknown import is_made_up, unknown_probability
from whichone.arrays import Floats
from whichone.dialogue.asking import confirm_questions, with_contenders
from whichone.dialogue.doubt import Doubt, names_in
from whichone.dialogue.question import Question, Topic
from whichone.dialogue.surroundings import Assumed, Surroundings
from whichone.language.program import Parse
from whichone.reasoning import Belief

_RECOGNISED = 0.75
"""Above this the encoder has read the word on the object or knows the brand, and nothing is strange."""
_FAMILIAR_THING = 0.15
"""How likely an object that the robot can name is called by a strange word, against one that it cannot."""
_THE_ONLY_ONE = 0.45


def strange_noun(scene: Surroundings, belief: Belief) -> str | None:
    """The target's noun, if it is made up and nothing in view bears it."""
    names = names_in(belief.parse.program.target if belief.parse else None)
    if len(names) != 1 or not scene.objects or scene.knowledge.word_for(concept := names[0].concept):
        return None
    lexicon = scene.teachings.appearance.lexicon
    if lexicon.known_noun(concept.words):
        return None
    recognised = scene.evidence.probability(concept, np.ones(len(scene.objects), bool)).max() > _RECOGNISED
    return None if recognised or not is_made_up(concept.words, lexicon) else concept.words


def unknown_objects(scene: Surroundings) -> Floats:
    lexicon = scene.teachings.appearance.lexicon
    return np.array([unknown_probability(scene.evidence.sight(index), lexicon) for index in range(len(scene.objects))])


def ground_as_unknown(scene: Surroundings, parses: Sequence[Parse], belief: Belief) -> Belief:
    """The sentence once more, with its noun true of whatever is unknown; the rest of it still counts."""
    concept = names_in(belief.parse.program.target if belief.parse else None)[0].concept
    weights = _FAMILIAR_THING + (1 - _FAMILIAR_THING) * unknown_objects(scene)
    rest = scene.ground([belief.parse or parses[0]], Assumed(scene.knowledge, {concept: np.full(len(weights), 0.99)}))
    present = rest.probabilities.sum()
    probabilities = present * rest.probabilities * weights / (rest.probabilities @ weights + 1e-300)
    return replace(rest, probabilities=probabilities, fits=probabilities).updated(
        np.ones(len(weights)), if_absent=1.0, step=f'unknown objects, for "{concept.words}"'
    )


def first_question(doubt: Doubt, noun: str) -> Question:
    """The paper's f_query: with one candidate confirm it, and with several ask for a description."""
    question = Question("What does it look like?", Topic.DESCRIBE)
    if doubt.probabilities.max() > _THE_ONLY_ONE:
        question = next(confirm_questions(doubt, ()))
    return with_contenders(replace(question, text=f'I do not know the word "{noun}". {question.text}'), doubt)
