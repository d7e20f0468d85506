"""Chooses the question whose answer is expected to tell the most, for the effort that it takes."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from whichone.arrays import Floats
from whichone.dialogue.about_looks import colour_questions, kind_questions
from whichone.dialogue.about_places import order_questions, region_questions, relation_questions
from whichone.dialogue.doubt import Doubt
from whichone.dialogue.question import Question, Topic, information_gain
from whichone.language.program import Phrase
from whichone.reasoning.looks import is_visual

YES_OR_NO = ("yes", "no")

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


def best_question(doubt: Doubt, asked: Collection[object]) -> Question | None:
    """None when nothing is left that is worth asking. `asked` holds the keys and texts of earlier questions."""
    best, most = None, _LEAST_BITS
    everything = information_gain(_prior(doubt), np.eye(len(doubt.probabilities) + 1))
    # Cheapest first: a kind of question is not even drawn up once it could not win.
    for topic, draw_up, at_most in (
        (Topic.COLOUR, colour_questions, everything),
        (Topic.LOCATION, order_questions, everything),
        (Topic.LOCATION, region_questions, min(np.log2(3), everything)),
        (Topic.KIND, kind_questions, 0.85 * everything),
        (Topic.DESCRIBE, lambda doubt: [describe_question(doubt)], everything),
        (
            Topic.CONFIRM,
            lambda doubt: confirm_questions(doubt, asked),
            min(0.9 if doubt.scene.pointing else 0.65, everything),
        ),
        (Topic.RELATION, relation_questions, 0.45 * everything),
    ):
        if at_most * (1 - _EFFORT[topic]) > most:
            for question in draw_up(doubt):
                if (
                    question.key not in asked
                    and question.text not in asked
                    and (worth := _worth(question, doubt)) > most
                ):
                    best, most = question, worth
    return best and with_contenders(best, doubt)


def with_contenders(question: Question, doubt: Doubt) -> Question:
    return replace(question, objects=tuple(doubt.scene.objects[index] for index in doubt.contenders))


def describe_question(doubt: Doubt) -> Question:
    or_point = ", or point at it" if doubt.scene.pointing else ""
    return Question(f"Which one do you mean? Tell me what it looks like or where it is{or_point}.", Topic.DESCRIBE)


def confirm_questions(doubt: Doubt, asked: Collection[object]) -> Iterator[Question]:
    """About the likeliest object that was not yet asked about. The words stand alone, in case nothing is shown."""
    scene = doubt.scene
    fresh = (index for index in doubt.contenders if (Topic.CONFIRM, scene.objects[index].id) not in asked)
    if (index := next(fresh, None)) is None:
        return
    description = next(doubt.describer.descriptions(index))
    if scene.pointing:
        text, truths = f"Do you mean this one, {description.text}?", np.eye(len(scene.objects))[index]
    else:
        followed = _LOOKS_FOLLOWED if all(map(is_visual, description.phrase.constraints)) else _PLACE_FOLLOWED
        text, truths = f"Do you mean {description.text}?", followed * scene.likelihood(description.phrase)
    meanings: tuple[Phrase, ...] = (description.phrase,)
    yield Question(text, Topic.CONFIRM, YES_OR_NO, scene.objects[index], meanings=meanings, truths=truths[:, None])


def _worth(question: Question, doubt: Doubt) -> float:
    if question.topic is Topic.DESCRIBE:
        settles = _DESCRIPTION_SETTLES * np.diag(np.append(doubt.contending, False))
        likelihoods = settles + (1 - settles.sum(axis=1, keepdims=True)) * _prior(doubt)
    else:
        likelihoods = question.likelihoods()
    return information_gain(_prior(doubt), likelihoods) * (1 - _EFFORT[question.topic])


def _prior(doubt: Doubt) -> Floats:
    return np.append(doubt.probabilities, max(0.0, 1 - doubt.probabilities.sum()))
