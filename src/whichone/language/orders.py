"""Words that the tagger labelled, but that change an order in a way which one verb, object and place cannot hold."""

import re
from collections.abc import Iterator
from itertools import pairwise

from whichone.language import idioms
from whichone.language.coverage import Characters
from whichone.language.program import Person, Program, Related, Relation, Scale, Verb
from whichone.language.tags import CONCEPT_ROLES, DIRECTED_ROLES, Link, Logic, Role, Span, Tagging, Use, plain

_CARRYING = re.compile(r"bring|carry|take|get|lift|raise|hold|pull|pass|hand|give|toss")
_GOAL = re.compile(
    r"(a \w+ )?(\w+er (to|from|away|back|up)\b(?!.* than )|(higher|lower) than|above|over the|towards?\b)"
    r"|to (the|my|your) \w+\W*$|(away|out|back|down|off)\b(?! of| the| from)|.*\bthere\W*$"
)
"""After the object of a carrying verb, these say where it is to go, and not where it is."""
_WITH_THE_ROBOTS = re.compile(r"\b(with|using) (your|both|one|two|the) (\w+ )?(hand|arm|gripper|finger)s?\b", re.I)
_ALSO = re.compile(r"\b(together|along) with\b", re.I)
_PLACEABLE = frozenset(
    {Relation.ON, Relation.INSIDE, Relation.LEFT_OF, Relation.RIGHT_OF, Relation.BEHIND, Relation.IN_FRONT_OF}
    | {Relation.NEXT_TO, Relation.TOUCHING, Relation.BETWEEN, Relation.FAR_FROM}
)
_NOUN_ROLES = frozenset({Role.NAME, Role.ONE, Role.THING})


def changes_of_order(tagging: Tagging, program: Program) -> Iterator[Characters]:
    """The stretches of a command that its program would carry out only in part, or wrongly."""
    yield from _adverbs(tagging)
    yield from _further_objects(tagging)
    yield from (match.span() for match in _WITH_THE_ROBOTS.finditer(tagging.text))
    verbs = [span for span in tagging.spans if span.tag.role is Role.VERB]
    if verbs and tagging.target is not None:
        verb, head = verbs[-1], tagging.spans[tagging.target]
        if not _is_one_place(tagging, program) if program.verb is Verb.PLACE else _carries_off(tagging, verb, head):
            yield max(head.end, verb.end), len(tagging.text)


def _adverbs(tagging: Tagging) -> Iterator[Characters]:
    """A bare word after a noun may say how, where to or when: "put it upside down", "bring it closer", "on three"."""
    labelled = [span for span in tagging.spans if span.tag.role is not Role.OTHER]
    for noun, word in pairwise(labelled):
        role, said = word.tag.role, plain(tagging.text[word.start : word.end])
        if noun.tag.role not in _NOUN_ROLES:
            continue
        if role is Role.COUNT:
            is_adverb = word is labelled[-1]
        elif any(map(str.isalpha, tagging.text[noun.end : word.start])):
            is_adverb = False
        elif role is Role.NAME:
            is_adverb = noun.tag.role is Role.NAME and "," in tagging.text[noun.end : word.start]
        elif role is Role.ATTRIBUTE:
            is_adverb = noun.tag.role is Role.NAME or tagging.act is Verb.PLACE  # not in "something red"
        else:
            is_bare = word.argument is None and word.use is not Use.DESTINATION and not said.endswith(("est", "most"))
            is_adverb = is_bare and role in (Role.PLACE, Role.RANK, Role.ALONE)
        if is_adverb:
            yield word.start, word.end


def _further_objects(tagging: Tagging) -> Iterator[Characters]:
    """The tagger reads "the mug and the ball" as one description, and "together with" as a place."""
    yield from (match.span() for match in _ALSO.finditer(tagging.text))
    labelled = [span for span in tagging.spans if span.tag.role is not Role.OTHER]
    for before, span in pairwise(labelled):
        as_alternative = span.logic is Logic.OR and "or" not in plain(tagging.text[before.end : span.start]).split()
        if as_alternative or (span.link is Link.AND and span.antecedent == tagging.target):
            yield before.end, span.end


def _carries_off(tagging: Tagging, verb: Span, head: Span) -> bool:
    text = tagging.text
    if tagging.act is not Verb.PICK or not _CARRYING.fullmatch(plain(text[verb.start : verb.end])):
        return False
    to_speaker = {"me", "us"} & set(idioms.bare_words(text[verb.end : head.start]))
    return not to_speaker and verb.end <= head.start and bool(_GOAL.match(plain(text[head.end :])))


def _is_one_place(tagging: Tagging, program: Program) -> bool:
    place, spans = program.destination, tagging.spans
    goals = [span for span in spans if span.use is Use.DESTINATION and span.tag.role in DIRECTED_ROLES | CONCEPT_ROLES]
    if place is None or len(goals) != 1:
        return False
    if "some" in idioms.bare_words(tagging.text[: goals[0].start]):  # "put some mustard on the crackers"
        return False
    after_part = False  # "with its handle facing me"
    for span in (span for span in spans if span.start > goals[0].start):
        after_part |= span.tag.role is Role.PART
        if span.tag.role in DIRECTED_ROLES and (after_part or span.logic is Logic.OR or span.owner == goals[0].owner):
            return False
    if not isinstance(place, Related):
        return {Scale.TOP, Scale.BOTTOM}.isdisjoint(place.scales)  # "on top of the table", "beneath the table"
    if place.relation in (Relation.ON, Relation.INSIDE) and any(isinstance(one, Person) for one in place.landmarks):
        return False
    several = any(span.link is Link.AND and span.antecedent == goals[0].argument for span in spans)
    return place.relation in _PLACEABLE and (place.relation is Relation.BETWEEN or not several)
