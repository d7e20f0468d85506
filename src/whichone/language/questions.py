"""The wording of the robot's questions, and the short ways to take one of their options."""

from collections.abc import Sequence

from whichone.language.program import Person, Phrase, Scale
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


def which_in_row(
    kind: Phrase, options: Sequence[str], ends: tuple[Scale, Scale], *, like_that: bool, speakers_side: bool
) -> str:
    """A row of more than three is counted, and not listed."""
    counting = f"Which is it, counting from {'your' if speakers_side else 'the'} {ends[0]} or {ends[1]}?"
    seen = f"I see {say_number_of(kind, len(options))}{' like that' * like_that}."
    return f"{seen} {counting if len(options) > 3 else which_of(options)}"


def describe_it(*, pointing: bool) -> str:
    return f"Which one do you mean? Tell me what it looks like or where it is{', or point at it' * pointing}."


def confirm(description: str, *, pointing: bool) -> str:
    return f"Do you mean {'this one, ' * pointing}{description}?"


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
