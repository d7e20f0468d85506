"""A second opinion on every sentence. It can only take a verb or a lesson away, so a slip of the network does nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from whichone.concepts import Aspect, Concept
from whichone.english import dictionary
from whichone.language import idioms
from whichone.language.assembly import assemble
from whichone.language.coverage import Characters, Phrasebook
from whichone.language.program import Is, Person, Program, Related, Relation, Unparsed, Verb, walk
from whichone.language.stand_ins import UNIT
from whichone.language.tags import (
    CONCEPT_ROLES,
    DIRECTED_ROLES,
    FORBIDDEN,
    WORD,
    Link,
    Logic,
    Role,
    Span,
    Tagging,
    Use,
    plain,
)

MIN_COMMAND_PROBABILITY = 0.9

_NEGATIVE = frozenset(
    {"not", "never", "cannot", "dont", "cant", "wont", "shouldnt", "mustnt", "didnt", "nor", "nobody"}
)
_HALTING = frozenset({"stop", "halt", "abort", "cancel", "avoid", "refrain", "forbid", "forbidden", "prohibited"})
_NONE = re.compile(r"((up|me|us|to|at) )*(none|neither|no( (?!the\b|a\b|wait|sorry|actually|no\b|i\b)\w|$))")
_CARRYING = frozenset({"bring", "carry", "take", "get", "lift", "raise", "hold", "pull", "pass", "hand", "give", "toss"})
"""A place that follows the object of these verbs may be where it is to go."""
_GOAL = re.compile(
    r"(a \w+ )?(\w+er (to|from|away|back|up)\b(?!.* than )|(higher|lower) than|above|over the|towards?\b)"
    r"|to (the|my|your) \w+\W*$|.*\bthere\W*$"
)
_WITH_THE_ROBOTS = re.compile(r"\b(with|using) (your|both|one|two|the) (\w+ )?(hand|arm|gripper|finger)s?\b", re.I)
_PLACEABLE = frozenset(
    {Relation.ON, Relation.INSIDE, Relation.LEFT_OF, Relation.RIGHT_OF, Relation.BEHIND, Relation.IN_FRONT_OF}
    | {Relation.NEXT_TO, Relation.TOUCHING, Relation.BETWEEN, Relation.FAR_FROM}
)
_NOUN_ROLES = frozenset({Role.NAME, Role.ONE, Role.THING})


def checked_program(tagging: Tagging, strange: list[str], command_probability: float, book: Phrasebook) -> Program:
    """The tagging's program, with a verb or a lesson only if every word of the sentence is accounted for.

    Args:
        strange: words beside the description that the tagger passed over without having met them.
        command_probability: the network's, that the sentence is some command.
    """
    verbs = [index for index, span in enumerate(tagging.spans) if span.tag.role is Role.VERB]
    forbids = any(span.tag.role is Role.PROHIBITION for span in tagging.spans)
    if isinstance(tagging.act, Verb) and (forbids or any(_takes_none(tagging, verb) for verb in verbs)):
        tagging = replace(tagging, act=FORBIDDEN)
    program = assemble(tagging, strange)
    if program.asked or program.prohibited:
        return _as_claim(program)
    if not (program.target or program.taught or program.reply):
        return program
    stretches = [*book.unaccounted(tagging), *_refusals(tagging)]
    if program.verb:
        stretches += _changes_of_order(tagging, program, verbs)
    if verbs and not program.verb and program.reply:  # it must not pass for a bare reply to the last command
        stretches.append((0, len(tagging.text)))
    if program.target and not program.taught:
        stretches += _statements(tagging)
    if program.verb or program.taught:
        stretches += _unparsed(tagging.text, program)
        unsure = command_probability < MIN_COMMAND_PROBABILITY or not verbs
        if not stretches and (unsure if program.verb else _is_question(tagging.text)):
            stretches.append((0, len(tagging.text)))
    if not (quotes := _quotes(tagging.text, stretches)):
        return program
    return replace(program, verb=None, withheld=program.verb, taught=None, unexplained=quotes)


def _as_claim(program: Program) -> Program:
    """ "Is the banana my snack?" asks whether it bears that name."""
    named = (Is(Concept(Aspect.NAME, program.taught)),) if program.taught and program.asked else ()
    return replace(program, taught=None, claim=program.claim + named)


def _is_question(text: str) -> bool:
    return "?" in plain(text) and idioms.opening_length(idioms.bare_words(text), "orders") < 2


def _unparsed(text: str, program: Program) -> Iterator[Characters]:
    for node in (*walk(program.target), *walk(program.destination)):
        if isinstance(node, Unparsed):
            start = text.lower().find(node.words.lower())
            yield (start, start + len(node.words)) if start >= 0 else (0, len(text))


def _changes_of_order(tagging: Tagging, program: Program, verbs: list[int]) -> Iterator[Characters]:
    """What the tagger labelled, but one verb with one object and one place cannot hold."""
    spans, text = tagging.spans, tagging.text
    for one, other in pairwise(span for span in spans if span.tag.role is not Role.OTHER):
        between = plain(text[one.end : other.start]).split()
        if one.tag.role in _NOUN_ROLES and not between and _is_adverb(tagging, one, other):
            yield other.start, other.end
        elif other.logic is Logic.OR and "or" not in between:  # "the mug and the ball"
            yield one.end, other.end
    for index, span in enumerate(spans):
        counts_times = span.tag.role is Role.COUNT and index > (tagging.target or 0) and index != tagging.target
        if counts_times and all(one.tag.role in (Role.OTHER, Role.VERB) for one in spans[index + 1 :]):
            yield span.start, span.end
        elif span.tag.role is Role.NAME and _is_more_than_a_name(tagging, span):
            yield span.start, span.end
        elif span.link is Link.AND and span.antecedent is not None and span.antecedent == tagging.target:
            yield spans[span.antecedent].end, span.end
    yield from (match.span() for match in _WITH_THE_ROBOTS.finditer(text))
    if verbs and tagging.target is not None:
        verb, head = spans[verbs[-1]], spans[tagging.target]
        goals = [one for one in spans if one.use is Use.DESTINATION and one.tag.role in DIRECTED_ROLES | CONCEPT_ROLES]
        rest = max(head.end, verb.end), len(text)
        if program.verb is Verb.PLACE and not _is_one_place(tagging, program, goals):
            yield rest
        to_speaker = {"me", "us"} & set(idioms.bare_words(text[verb.end : head.start]))
        carries = program.verb is Verb.PICK and tagging.words(verbs[-1]) in _CARRYING and not to_speaker
        if carries and verb.end <= head.start and _GOAL.match(plain(text[head.end :])):
            yield rest


def _is_adverb(tagging: Tagging, noun: Span, word: Span) -> bool:
    """A bare word after a noun may say how or where to: "put it upside down", "bring the ball closer"."""
    if word.tag.role is Role.ATTRIBUTE:
        return noun.tag.role is Role.NAME or tagging.act is Verb.PLACE  # but "something red"
    is_superlative = word.tag.role is Role.RANK and tagging.text[word.start : word.end].endswith(("est", "most"))
    is_bare = word.argument is None and word.use is not Use.DESTINATION and not is_superlative
    return is_bare and word.tag.role in (Role.PLACE, Role.RANK, Role.ALONE)


def _is_more_than_a_name(tagging: Tagging, span: Span) -> bool:
    """ "The ball 10 cm" ends in a measure, and "the mug's handle" is a part."""
    *front, last = _words(tagging, span)
    owners = [word.removesuffix("'s") for word in front if word.endswith("'s")]
    is_part = any(owner in dictionary() for owner in owners) and tagging.text[span.start].islower()
    return is_part or (len(front) > 1 and front[-1].isdecimal() and bool(UNIT.fullmatch(last)))


def _is_one_place(tagging: Tagging, program: Program, goals: list[Span]) -> bool:
    place, spans = program.destination, tagging.spans
    if len(goals) != 1:
        return False
    later = (span for span in spans if span.start > goals[0].start and span.tag.role in DIRECTED_ROLES)
    if any(span.logic is Logic.OR or span.owner == goals[0].owner for span in later):
        return False
    if not isinstance(place, Related):
        return place is not None
    if place.relation in (Relation.ON, Relation.INSIDE) and any(isinstance(one, Person) for one in place.landmarks):
        return False
    several = any(span.link is Link.AND and span.antecedent == goals[0].argument for span in spans)
    return place.relation in _PLACEABLE and (place.relation is Relation.BETWEEN or not several)


def _statements(tagging: Tagging) -> Iterator[Characters]:
    """ "The red one is hot" says something of an object, where "the one that is hot" would choose it."""
    spans = tagging.spans
    for index, head in enumerate(spans[:-2]):
        is_described = any(span.owner == index for span in spans[:index])
        if index == tagging.target and is_described and tagging.words(index + 1) in ("is", "are", "was", "looks"):
            said = next((span for span in spans[index + 1 :] if span.tag.role is not Role.OTHER), None)
            if said and said.tag.role in CONCEPT_ROLES and not tagging.act:
                yield head.end, said.end


def _refusals(tagging: Tagging) -> Iterator[Characters]:
    """Negative words that were given a label, though not one that negates anything."""
    for span in tagging.spans:
        if span.tag.role is not Role.OTHER and _refuses(tagging, span) and not _is_explained(tagging, span):
            yield span.start, span.end


def _quotes(text: str, stretches: list[Characters]) -> tuple[str, ...]:
    """Stretches that overlap, or have only small words between them, are quoted as one."""
    merged: list[list[int]] = []
    for start, end in sorted(stretches):
        if merged and len(idioms.bare_words(text[merged[-1][1] : start])) < 2:
            merged[-1][1] = max(end, merged[-1][1])
        else:
            merged.append([start, end])
    return tuple(dict.fromkeys(text[start:end].strip(" ,.;!") or text for start, end in merged))


def _words(tagging: Tagging, span: Span) -> list[str]:
    return WORD.findall(plain(tagging.text[span.start : span.end]))


def _is_refusal(word: str) -> bool:
    return word in _NEGATIVE or word in _HALTING or word.endswith("n't")


def _refuses(tagging: Tagging, span: Span) -> bool:
    return any(map(_is_refusal, _words(tagging, span)))


def _is_explained(tagging: Tagging, span: Span) -> bool:
    """Whether a negative word is part of the description: "the stop sign", "the cup that isn't red"."""
    role = span.tag.role
    if role is Role.NEGATION:
        return any(other.logic is Logic.NOT for other in tagging.spans)
    if role is Role.RELATION:
        return span.tag.meaning in (Relation.OTHER_THAN, Relation.NEXT_TO) and span.argument is not None
    return role is Role.ALONE or role is Role.PRINT or (role in CONCEPT_ROLES and len(_words(tagging, span)) > 1)


def _takes_none(tagging: Tagging, verb: int) -> bool:
    """ "Take no mugs" and "pick up neither", but not "get, no, the mug"."""
    passed_over = takewhile(lambda span: span.tag.role not in CONCEPT_ROLES, tagging.spans[verb + 1 :])
    return bool(_NONE.match(" ".join(word for span in passed_over for word in _words(tagging, span))))
