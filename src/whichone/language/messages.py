"""Every sentence that the robot says, but for its questions."""

import re
from collections.abc import Sequence
from dataclasses import replace

from whichone.language.program import Asked, Condition, Goal, Person, Phrase, Quantifier, Related, is_plural
from whichone.language.wording import listed, number_word, say, say_constraint, say_number_of, with_article, with_the

FORBIDDEN = "I will not do that."
STOPPED = "All right, stopping."
CANCELLED = "All right, never mind."
OUT_OF_QUESTIONS = "I cannot tell which one you mean."
STILL_RIGHT = "Is my choice still right?"
WELCOME, NOTED = "You are welcome.", "All right."
NO_OBJECT_THERE = "I see no object there."
NOTHING_LIKE_THAT = "I see nothing like that."
NOT_THE_ONE = "Then I do not see the one you mean."
UNCLEAR_REPLY = "I did not understand that."
UNCLEAR_PLACE = "I did not understand where to put it."
UNCLEAR_CORRECTION = "I did not understand what to change."
NO_DESTINATION = "I cannot tell where to put it."
ONLY_ENGLISH = "I understand only English."
NOTHING_TO_DO = "I will do nothing."
FIXED = "It stays where it is, so I will not move it."
NO_COLOUR, NO_NAME = "of no plain colour", "thing that I cannot name"
NONE_OF_THEM, NOT_THAT_ONE = "answer: none of them", "answer: not that one"
YES, EITHER, POINTED_AT = "answer: yes", "answer: either", "pointed at"
"""Replies, as the trace shows them."""


def joined(*sentences: str) -> str:
    """The sentences as the robot says them, in which a taught "my mug" is "your mug"."""
    text = " ".join(filter(None, sentences))
    text = re.sub(r"\bI see no (?=(my|our) )", "I do not see the ", text, flags=re.IGNORECASE)
    return re.sub(r"\b(the|an?) (my|our) ", "your ", text, flags=re.IGNORECASE)


def found(described: Phrase | None, count: int) -> str:
    return f"Found {say(described, voice=Person.ROBOT) if described else 'it' if count == 1 else 'them'}."


def fixture_called(kind: str) -> str:
    return f"the {kind}"


def not_seen(phrase: Phrase) -> str:
    return f"I do not see {say(phrase, voice=Person.ROBOT)}."


def out_of_view(place: Phrase) -> str:
    return f"I cannot tell, because {say(place, voice=Person.ROBOT)} is not in view."


def not_in_view(place: Phrase) -> str:
    said = say(replace(place, quantifier=Quantifier.THE) if not is_plural(place) else place, voice=Person.ROBOT)
    return f"{said[0].upper()}{said[1:]} {'are' if is_plural(place) else 'is'} not in view."


def cannot_put(goal: Goal) -> str:
    return f"I cannot put things {say_constraint(goal, voice=Person.ROBOT)}."


def no_room(place: str) -> str:
    return f"I see no room for it {place}."


def waiting(cue: str) -> str:
    return f'I will wait until you say "{cue}".'


def planned(count: int) -> str:
    return f"That makes {number_word(count)} steps."


def condition_judged(condition: Condition, holds: bool | None) -> str:
    """`holds` is None where that cannot be told."""
    subject = say(condition.subject, voice=Person.ROBOT)
    claim = " and ".join(say_constraint(one, voice=Person.ROBOT) for one in condition.claim)
    if holds is None:
        return f"I cannot tell whether {subject} is {claim}."
    if claim:
        return f"I {'see' if holds else 'do not see'} that {subject} is {claim}."
    return f"I see {subject}." if holds else not_seen(condition.subject)


def may_be_hidden(place: Related) -> str:
    return f"I do not see it, but it may be hidden {say_constraint(place, voice=Person.ROBOT)}."


def no_depth_at(place: Related) -> str:
    return (
        f"I do not see it, but I have too little depth to be sure what is {say_constraint(place, voice=Person.ROBOT)}."
    )


def unsure_which(phrase: Phrase) -> str:
    return f"I am not sure which is {say(phrase, voice=Person.ROBOT)}."


def not_understood(stretches: Sequence[str], *, withholds: bool = False) -> str:
    return f"I did not understand {_quoted(stretches) or 'the question'}{', so I will not act' * withholds}."


def part_not_seen(parts: Sequence[str]) -> str:
    return f"I do not see {_quoted(parts)} on it, so I will not act."


def counted(phrase: Phrase, count: int, *, enough: bool | None = None) -> str:
    """`enough` makes it the answer to a yes/no question."""
    lead = "" if enough is None else "Yes, " if enough else "No, "
    return f"{lead}I see {say_number_of(phrase, count)}."


def yes_or_no(holds: bool) -> str:
    return "Yes." if holds else "No."


def stated(asked: Asked | None, values: Sequence[str], count: int) -> str:
    """The names, colours or places of `count` objects."""
    subject = "It is" if count == 1 else "There is" if asked is Asked.WHAT else "They are"
    return f"{subject} {listed([with_article(one) for one in values] if asked is Asked.WHAT else values)}."


def guessed(noun: str) -> str:
    return f'I take this for the {noun}; say "yes" and I will remember it.'


def learned(words: str, *, is_adjective: bool) -> str:
    return f"I will remember that this is {words}." if is_adjective else f"I will remember {with_the(words)}."


def not_learned(reason: object) -> str:
    return f"I cannot learn that: {reason}."


def is_synonym(words: str) -> str:
    return f'"{words}" already stands for another word.'


def reply_step(reply: Phrase) -> str:
    return f"answer: {say(reply, noun='one')}"


def novel_noun_step(noun: str) -> str:
    return f'unknown objects, for "{noun}"'


def _quoted(stretches: Sequence[str]) -> str:
    return " or ".join(f'"{words}"' for words in stretches)
