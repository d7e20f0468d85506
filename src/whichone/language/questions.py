"""The wording of the robot's questions, and the short ways to take one of their options."""

from collections.abc import Sequence
from dataclasses import replace

from whichone.language.program import Person, Phrase, Quantifier
from whichone.language.spelling import words_of
from whichone.language.wording import listed, say, say_number_of

YES_OR_NO = ("yes", "no")
WHAT_IT_LOOKS_LIKE = "What does it look like?"
MIDDLE_ONE = "the middle one"
_PLACES = {"first": 1, "former": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1, "latter": -1}


def option(meaning: Phrase) -> str:
    return say(meaning, voice=Person.ROBOT, noun="one")


def which_of(options: Sequence[str]) -> str:
    return f"Do you mean {listed(options, 'or')}?"


def which_colour(options: Sequence[str]) -> str:
    return f"What colour is it: {listed(options, 'or')}?"


def which_region(options: Sequence[str]) -> str:
    return f"Among all the things here, is it {listed(options, 'or')}?"


def which_in_row(kind: Phrase, count: int, options: Sequence[str], *, like_that: bool) -> str:
    return f"I see {say_number_of(kind, count)}{' like that' * like_that}. {which_of(options)}"


def describe_it(*, pointing: bool) -> str:
    return f"Which one do you mean? Tell me what it looks like or where it is{', or point at it' * pointing}."


def confirm(description: str, doubted: Phrase | None, *, pointing: bool) -> str:
    """`doubted` is what the person asked for, where the robot would not call the object that."""
    this = f"{'this one, ' * pointing}{description}"
    if doubted is None:
        return f"Do you mean {this}?"
    return f"I am not sure that I see {say(replace(doubted, quantifier=Quantifier.ANY))}. Is it {this}?"


def about_novel_noun(noun: str, question: str) -> str:
    return f'I do not know the word "{noun}". {question}'


def about_landmark(landmark: Phrase, question: str) -> str:
    return f"As for {say(landmark, voice=Person.ROBOT)}: {question}"


def option_named(text: str, options: Sequence[str]) -> int | None:
    """The index of the option that the text repeats, or gives the place of: "2", "the latter"."""
    said, keys = words_of(text), [words_of(one) for one in options]
    if said in keys:
        return keys.index(said)
    place = int(said) if said.isdecimal() and len(said) < 3 else _PLACES.get(said.removesuffix(" one"), 0)
    return range(len(keys))[place - (place > 0)] if 0 < abs(place) <= len(keys) else None
