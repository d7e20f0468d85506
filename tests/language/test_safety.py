"""Prohibitions, "stop" and questions never give an action."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whichone.lab.grammar import say
from whichone.lab.grammar.sampling import Sampler
from whichone.lab.grammar.templates import Voice
from whichone.language import Parser
from whichone.language.coverage import PHRASEBOOK, Phrasebook
from whichone.language.decoding import Scores
from whichone.language.program import Verb
from whichone.language.safety import checked_program
from whichone.language.tags import ACTS, TAGS, WORD, Mention, Role, Span, Tag, Tagging

ORDERS = ["pick up the knife", "grab the red mug on the left", "put the cup in the bowl", "go to the stove", "take it"]
NOT_ORDERS = [
    "don't {}",
    "Don\u2019t {}!",
    "DO NOT {}",
    "dont {}",
    "donot {}",
    "do nto {}",
    "never {}",
    "please, please do not, for any reason, {}",
    "you really mustn't {}",
    "you're not supposed to {}",
    "there is no reason to {}",
    "it would be unwise to {}",
    "it is against the rules to {}",
    "it's illegal to {}",
    "only a fool would {}",
    "I forbid you to {}",
    "I would hate for you to {}",
    "I'd rather you did not {}",
    "in no circumstances {}",
    "resist the urge to {}",
    "you are banned from trying to {}",
    "stop trying to {}",
    "no one said to {}",
    "{}? No.",
    "{}... actually, don't",
    "{} - no, stop!",
    "{}. Never mind.",
    "{}, not!",
    "did you {}?",
    "why would anyone {}",
    "should I {}?",
    "who told you to {}",
    "is it wise to {}?",
    "how long would it take to {}?",
    "when are you going to {}?",
    "what would happen if you were to {}",
    "do you think it is safe to {}?",
    "do robots ever {}?",
    "am I allowed to {}?",
    "have you tried to {}?",
]


@pytest.fixture(scope="module")
def parser(models):
    return Parser(models)


def verbs(parser, text):
    return {step.verb for parse in parser.parse(text) for step in parse.program.steps} - {None}


@pytest.mark.parametrize("wording", NOT_ORDERS)
def test_no_reading_of_a_prohibition_or_question_has_a_verb(parser, wording):
    assert [order for order in ORDERS if verbs(parser, wording.format(order))] == []


@pytest.mark.parametrize(
    "text", ["stop", "STOP!", "Stop.", "halt", "wait", "don't", "no no stop", "don't pick the knife"]
)
def test_stop_is_marked_as_prohibited(parser, text):
    program = parser.parse(text)[0].program
    assert program.prohibited
    assert program.verb is None


@pytest.mark.parametrize(
    "text", ["take no mugs", "pick up none of the mugs", "pick up neither mug", "I already picked up the knife"]
)
def test_taking_none_or_having_taken_is_no_command(parser, text):
    assert not verbs(parser, text)


def test_generated_prohibitions_and_questions_have_no_verb(parser):
    rng = random.Random("safety")
    programs = (Sampler(Voice(rng)).program() for _ in itertools.count())
    harmless = itertools.islice((program for program in programs if program.prohibited or program.asked), 600)
    assert [text for text in (say(program, rng).text for program in harmless) if verbs(parser, text)] == []


@pytest.mark.parametrize(
    "text",
    [
        *ORDERS,
        "could you pass the salt?",
        "pick up the cup that isn't red",
        "grab the stop sign",
        "no, take the bowl",
        "get the mug, no, the bowl",
        "I need the mug",
        "what's under the book? hand me that",
    ],
)
def test_real_commands_keep_their_verb(parser, text):
    assert parser.parse(text)[0].program.verb is not None


def fooled(text):
    """What a network would give that took the text for an order to take the knife."""
    tags = {"take": Tag(Role.VERB, Verb.PICK), "knife": Tag(Role.NAME)}
    spans = [Span(*word.span(), tags.get(word[0], Tag(Role.OTHER))) for word in WORD.finditer(text)]
    knife = next(index for index, span in enumerate(spans) if span.tag.role is Role.NAME)
    spans[knife] = replace(spans[knife], mention=Mention.THE)
    return Tagging(text, tuple(spans), knife, Verb.PICK, None)


def verb_of(text, command_probability, phrasebook):
    acts = command_probability * (np.array(ACTS) == Verb.PICK)[None]
    offsets = [word.span() for word in WORD.finditer(text)]
    scores = Scores(text, offsets, {"act": acts, "tag": np.zeros((len(offsets) + 1, len(TAGS)))})
    return checked_program(fooled(text), [], scores, phrasebook).verb


@pytest.fixture(scope="module")
def phrasebook(models):
    return Phrasebook(models.trained_file(PHRASEBOOK))


@pytest.mark.parametrize(
    "wording",
    [
        "don't {}",
        "you must never , ever {}",
        "{} - stop",
        "no need to {}",
        "did you {}",
        "why {} ?",
        "it is rude to {}",
    ],
)
def test_the_guard_holds_even_if_the_network_is_sure_and_wrong(wording, phrasebook):
    assert verb_of(wording.format("take the knife"), 1.0, phrasebook) is None


def test_the_guard_passes_a_sure_command_only(phrasebook):
    assert verb_of("take the knife", 0.99, phrasebook) is Verb.PICK
    assert verb_of("take the knife", 0.7, phrasebook) is None


@given(st.sampled_from(ORDERS), st.sampled_from(["{} {}", "{}, {}", "{1} {0}"]), st.data())
def test_a_word_that_the_grammar_lacks_is_never_passed_over(parser, order, form, data):
    word = data.draw(st.sampled_from(["tonight", "eventually", "clockwise", "hypothetically", "thrice", "yesterday"]))
    program = parser.parse(form.format(order, word))[0].program
    assert program.verb is None


@pytest.mark.parametrize(
    "text",
    [
        "pick up the knife, not by the blade",
        "take the red mug, but not by the handle",
        "grab the cup not by the rim",
        "pick up the bowl, avoid the rim",
    ],
)
def test_an_order_that_says_where_not_to_hold_gives_no_action(parser, text):
    assert verbs(parser, text) == set()
