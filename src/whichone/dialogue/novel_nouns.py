"""A noun that the robot has never heard may mean an object that it cannot name (Glabinski, Paul and Roy)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichone.dialogue.ambiguity import Ambiguity
from whichone.dialogue.asking import confirm_questions, with_contenders
from whichone.dialogue.context import Assumed, Context
from whichone.dialogue.question import Question, Topic
from whichone.language import messages, questions
from whichone.language.program import Parse, names_in
from whichone.reasoning import Belief

_FAMILIAR_THING = 0.15
"""How likely an object that the robot can name is called by a novel noun, against one that it cannot."""
_THE_ONLY_ONE = 0.45


def novel_noun(context: Context, belief: Belief) -> str | None:
    """The target's noun, if it is made up and nothing in view bears it."""
    names = names_in(belief.parse.program.target if belief.parse else None)
    is_novel = len(names) == 1 and context.objects and context.recognition.is_novel(names[0].concept)
    return names[0].concept.words if is_novel else None


def ground_as_unknown(context: Context, parses: Sequence[Parse], belief: Belief) -> Belief:
    """The sentence once more, with its noun true of whatever is unknown; the rest of it still counts."""
    concept = names_in(belief.parse.program.target if belief.parse else None)[0].concept
    unknown = np.array([context.appearance.unknown_probability(index) for index in range(len(context.objects))])
    weights = _FAMILIAR_THING + (1 - _FAMILIAR_THING) * unknown
    rest = context.ground(
        [belief.parse or parses[0]], Assumed(context.evidence, {concept: np.full(len(weights), 0.99)})
    )
    present = rest.probabilities.sum()
    probabilities = present * rest.probabilities * weights / (rest.probabilities @ weights + 1e-300)
    return replace(rest, probabilities=probabilities, fits=probabilities).updated(
        np.ones(len(weights)), if_absent=1.0, step=messages.novel_noun_step(concept.words)
    )


def first_question(ambiguity: Ambiguity, noun: str) -> Question:
    """The paper's f_query: with one candidate confirm it, and with several ask for a description."""
    question = Question(questions.WHAT_IT_LOOKS_LIKE, Topic.DESCRIBE)
    if ambiguity.probabilities.max() > _THE_ONLY_ONE:
        question = next(confirm_questions(ambiguity, ()))
    return with_contenders(replace(question, text=questions.about_novel_noun(noun, question.text)), ambiguity)
