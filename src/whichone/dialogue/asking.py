"""Chooses the question whose answer is expected to tell the most, for the effort that it takes."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from whichone.base.arrays import Floats
from whichone.dialogue.ambiguity import Ambiguity, just
from whichone.dialogue.appearance_questions import colour_questions, kind_questions
from whichone.dialogue.place_questions import order_questions, region_questions, relation_questions
from whichone.dialogue.question import Question, Topic, information_gain
from whichone.language import questions
from whichone.language.program import names_in
from whichone.language.questions import YES_OR_NO
from whichone.reasoning.appearance import is_visual

_EFFORT = {
    Topic.COLOUR: 0.0,
    Topic.KIND: 0.12,
    Topic.LOCATION: 0.21,
    Topic.SIZE: 0.22,
    Topic.CONFIRM: 0.22,
    Topic.RELATION: 0.28,
    Topic.DESCRIBE: 0.25,
}
"""The share of its information that a question is marked down by, for being harder or less natural."""
_DESCRIPTION_SETTLES = 0.6
"""How often a free description tells the candidates apart."""
_LOOKS_FOLLOWED, _PLACE_FOLLOWED = 0.9, 0.75
"""How often people recognise their object from the robot's words for its looks, and for its place."""
_LEAST_BITS = 0.01


def best_question(ambiguity: Ambiguity, asked: Collection[object]) -> Question | None:
    """None when nothing is left that is worth asking. `asked` holds the keys and texts of earlier questions."""
    if ambiguity.is_in_doubt and (only := next(confirm_questions(ambiguity, asked), None)):
        return with_contenders(only, ambiguity)
    best, most = None, _LEAST_BITS
    everything = information_gain(_prior(ambiguity), np.eye(len(ambiguity.probabilities) + 1))
    # Cheapest first: a kind of question is not even drawn up once it could not win.
    for topic, draw_up, at_most in (
        (Topic.COLOUR, colour_questions, everything),
        (Topic.LOCATION, order_questions, everything),
        (Topic.LOCATION, region_questions, min(np.log2(3), everything)),
        (Topic.KIND, kind_questions, 0.85 * everything),
        (Topic.DESCRIBE, lambda ambiguity: [describe_question(ambiguity)], everything),
        (
            Topic.CONFIRM,
            lambda ambiguity: confirm_questions(ambiguity, asked),
            min(0.9 if ambiguity.context.pointing else 0.65, everything),
        ),
        (Topic.RELATION, relation_questions, 0.45 * everything),
    ):
        if at_most * (1 - _EFFORT[topic]) > most:
            for question in draw_up(ambiguity):
                if (
                    question.key not in asked
                    and question.text not in asked
                    and (worth := _worth(question, ambiguity)) > most
                ):
                    best, most = question, worth
    return best and with_contenders(best, ambiguity)


def with_contenders(question: Question, ambiguity: Ambiguity) -> Question:
    return replace(question, objects=tuple(ambiguity.context.objects[index] for index in ambiguity.contenders))


def describe_question(ambiguity: Ambiguity) -> Question:
    return Question(questions.describe_it(pointing=ambiguity.context.pointing), Topic.DESCRIBE)


def confirm_questions(ambiguity: Ambiguity, asked: Collection[object]) -> Iterator[Question]:
    """About the likeliest object that was not yet asked about. The words stand alone, in case nothing is shown."""
    context = ambiguity.context
    fresh = (index for index in ambiguity.contenders if (Topic.CONFIRM, context.objects[index].id) not in asked)
    if (index := next(fresh, None)) is None:
        return
    description = next(ambiguity.describer.descriptions(index))
    if context.pointing:
        truths: Floats = np.eye(len(context.objects))[index]
    else:
        followed = _LOOKS_FOLLOWED if all(map(is_visual, description.phrase.constraints)) else _PLACE_FOLLOWED
        truths = followed * context.likelihood(description.phrase)
    doubted = None if ambiguity.bears_the_name[index] else just(*names_in(ambiguity.said))
    text, meanings = questions.confirm(description.text, doubted, pointing=context.pointing), (description.phrase,)
    yield Question(text, Topic.CONFIRM, YES_OR_NO, context.objects[index], meanings=meanings, truths=truths[:, None])


def _worth(question: Question, ambiguity: Ambiguity) -> float:
    if question.topic is Topic.DESCRIBE:
        settles = _DESCRIPTION_SETTLES * np.diag(np.append(ambiguity.contending, False))
        likelihoods = settles + (1 - settles.sum(axis=1, keepdims=True)) * _prior(ambiguity)
    else:
        likelihoods = question.likelihoods()
    return information_gain(_prior(ambiguity), likelihoods) * (1 - _EFFORT[question.topic])


def _prior(ambiguity: Ambiguity) -> Floats:
    return np.append(ambiguity.probabilities, np.maximum(0.0, 1 - ambiguity.probabilities.sum()))
