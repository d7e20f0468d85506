"""A second opinion on every reading. It can only take a verb or a lesson away, so a slip moves no robot."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from whichone.language import idioms
from whichone.language.adjectives import POSTURES, REPORTED, plain_adjective
from whichone.language.assembly import assemble
from whichone.language.colour_words import colour_words
from whichone.language.concepts import Aspect, Concept
from whichone.language.coverage import Characters, Phrasebook
from whichone.language.decoding import Scores
from whichone.language.object_parts import part_called
from whichone.language.program import (
    Is,
    Move,
    Not,
    Phrase,
    Program,
    Related,
    Relation,
    Unparsed,
    Verb,
    is_name,
    names_in,
)
from whichone.language.tags import ACTS, CONCEPT_ROLES, FORBIDDEN, TAGS, Role, Tag, Tagging, Use, plain
from whichone.language.trees import Node, rewritten, walk

MIN_COMMAND_PROBABILITY = 0.9
"""Of the sentence being some command, and of each of its words being no caveat or prohibition."""
_WARNINGS = [TAGS.index(Tag(role)) for role in (Role.CAVEAT, Role.PROHIBITION)]


def checked_program(tagging: Tagging, unknown: list[str], scores: Scores, book: Phrasebook) -> Program:
    """The tagging's program, with verbs or a lesson only if every word of the sentence is accounted for.

    Args:
        unknown: words beside the description that the tagger passed over without having met them.
        scores: the network's probabilities, of which the tagging is one reading.
    """
    if isinstance(tagging.act, Verb) and tagging.with_role(Role.PROHIBITION):
        tagging = replace(tagging, act=FORBIDDEN)
    program = assemble(tagging, unknown)
    if program.asked or program.prohibited:
        return _as_claim(program)
    if not (program.target or program.taught or program.reply):
        return program
    orders, whole = any(step.verb for step in program.steps), (0, len(tagging.text))
    stretches = [*book.unaccounted(tagging), *_unused(tagging, program)]
    if orders:
        stretches += [
            *_warnings(scores),
            *_manners(tagging),
            *_denied_grips(tagging),
            *_unsaid_search(tagging, program),
        ]
    elif tagging.with_role(Role.VERB) and program.reply:  # it must not pass for a bare reply to the last command
        stretches.append(whole)
    if program.target and not program.taught:
        stretches += _statements(tagging)
    if orders or program.taught:
        stretches += _quoted(tagging.text, [*_unparsed(program), *_invisible(program), *_parts_to_avoid(program)])
        commands = sum(scores.probabilities["act"][0, ACTS.index(verb)] for verb in Verb)
        if not stretches and (commands < MIN_COMMAND_PROBABILITY if orders else _is_question(tagging.text)):
            stretches.append(whole)
    quotes = _quotes(tagging.text, stretches)
    return withheld(program, quotes) if quotes else program


def withheld(program: Program, unexplained: tuple[str, ...]) -> Program:
    def without_verb(node: Any) -> Any:
        return replace(node, verb=None, withheld=node.verb or node.withheld) if isinstance(node, Program) else node

    return replace(rewritten(program, without_verb), taught=None, unexplained=unexplained)


def _as_claim(program: Program) -> Program:
    """ "Is the banana my snack?" asks whether it bears that name."""
    named = (Is(Concept(Aspect.NAME, program.taught)),) if program.taught and program.asked else ()
    return replace(program, taught=None, claim=program.claim + named)


def _is_question(text: str) -> bool:
    words = idioms.bare_words(text)
    return words[:1] in (["is"], ["are"]) or ("?" in plain(text) and idioms.opening_length(words, "orders") < 2)


def _steps(program: Program) -> tuple[Program, ...]:
    return (*program.steps, *(program.otherwise.steps if program.otherwise else ()))


def _nodes(program: Program) -> list[Node]:
    condition = (program.condition.subject, *program.condition.claim) if program.condition else ()
    roots = [*condition, *(root for step in _steps(program) for root in (step.target, *step.goals))]
    return [node for root in roots for node in walk(root)]


def _unused(tagging: Tagging, program: Program) -> Iterator[Characters]:
    """Words whose role found no place in the program."""
    steps, verbs = _steps(program), tagging.with_role(Role.VERB)
    distances = {id(node) for node in _nodes(program) if isinstance(node, Related | Move) and node.distance}
    conditions = tagging.with_role(Role.CONDITION)
    # A condition is on all of the steps, so it cannot stand between them, or after several.
    is_on_all = len(conditions) == 1 and (len(program.steps) == 1 or conditions[0] < min(verbs, default=0))
    is_used = {
        Role.CAVEAT: False,
        Role.PROHIBITION: False,
        Role.DISTANCE: len(distances) >= len(tagging.with_role(Role.DISTANCE)),
        Role.ROUTE: any(step.route for step in steps),
        Role.RECIPIENT: all(step.verb is Verb.PICK for step in steps if step.recipient),
        Role.CONDITION: program.condition is not None and is_on_all,
        Role.OTHERWISE: bool(program.condition and program.otherwise) and len(tagging.with_role(Role.OTHERWISE)) == 1,
        Role.CUE: program.cue is not None and len(tagging.with_role(Role.CUE)) == 1,
    }
    return ((span.start, span.end) for span in tagging.spans if not is_used.get(span.tag.role, True))


def _warnings(scores: Scores) -> Iterator[Characters]:
    """Words that may be a caveat or a prohibition, even if they are more likely something else."""
    chances = scores.probabilities["tag"][1:, _WARNINGS].sum(axis=1)
    return (scores.offsets[word] for word in np.flatnonzero(chances > 1 - MIN_COMMAND_PROBABILITY).tolist())


def _unparsed(program: Program) -> Iterator[str]:
    return (node.words for node in _nodes(program) if isinstance(node, Unparsed))


def _invisible(program: Program) -> Iterator[str]:
    """Claims of a condition that a camera cannot judge: "if it is ripe"."""
    for node in walk(Phrase(program.condition.claim)) if program.condition else ():
        if isinstance(node, Is) and node.concept.aspect is not Aspect.NAME:
            words = plain_adjective(node.concept.words)
            if not {words, *colour_words(words)[-1:]} & {*REPORTED, *POSTURES}:
                yield node.concept.words


def _parts_to_avoid(program: Program) -> Iterator[str]:
    """ "Not by the blade" says how to hold a knife. Read as a landmark that is missing, it would count for nothing."""
    for phrase in (node for node in _nodes(program) if isinstance(node, Phrase) and names_in(node)):
        for constraint in phrase.constraints:
            match constraint:
                case Not(Related(Relation.NEXT_TO | Relation.AT, others)) | Related(Relation.OTHER_THAN, others):
                    names = filter(is_name, (node for one in others for node in walk(one)))
                    yield from filter(part_called, (name.concept.words for name in names))


def _quoted(text: str, stretches: list[str]) -> Iterator[Characters]:
    for words in stretches:
        start = text.lower().find(words.lower())
        yield (start, start + len(words)) if start >= 0 else (0, len(text))


def _manners(tagging: Tagging) -> Iterator[Characters]:
    """An adjective may say how it is to be done: "put the mug upside down", "clockwise take it"."""
    for index, (first, second) in enumerate(pairwise(tagging.spans)):
        roles = first.tag.role, second.tag.role
        if roles == (Role.NAME, Role.ATTRIBUTE) and tagging.act is Verb.PLACE:
            yield second.start, second.end
        elif roles == (Role.ATTRIBUTE, Role.VERB) and (first.owner is None or first.owner > index):
            yield first.start, first.end


def _denied_grips(tagging: Tagging) -> Iterator[Characters]:
    """ "Not by the rim" has no place in a program."""
    for first, second in pairwise(span for span in tagging.spans if span.tag.role is not Role.OTHER):
        if first.tag.role is not Role.NEGATION:
            continue
        between = idioms.bare_words(tagging.text[first.end : second.start])
        if second.use is Use.GRIP or (second.tag.role is Role.PART and "by" in between):
            yield first.start, second.end


def _unsaid_search(tagging: Tagging, program: Program) -> Iterator[Characters]:
    """A last step without a verb must be a search: "go to the kitchen and find the apple"."""
    if program.verb is None and tagging.target is not None:
        start, head = tagging.spans[tagging.with_role(Role.VERB)[-1]].end, tagging.spans[tagging.target]
        said = idioms.bare_words(tagging.text[start : head.start])
        if not any(idioms.opening_length(said[at:], "mentions") for at in range(len(said))):
            yield head.start, head.end


def _statements(tagging: Tagging) -> Iterator[Characters]:
    """ "The red one is hot" says something of an object, where "the one that is hot" would choose it."""
    spans = tagging.spans
    for index, head in enumerate(spans[:-2]):
        is_described = any(span.owner == index for span in spans[:index])
        if index == tagging.target and is_described and tagging.words(index + 1) in ("is", "are", "was", "looks"):
            said = next((span for span in spans[index + 1 :] if span.tag.role is not Role.OTHER), None)
            if said and said.tag.role in CONCEPT_ROLES and not tagging.act:
                yield head.end, said.end


def _quotes(text: str, stretches: list[Characters]) -> tuple[str, ...]:
    """Stretches that overlap, or have only small words between them, are quoted as one."""
    merged: list[list[int]] = []
    for start, end in sorted(stretches):
        if merged and len(idioms.bare_words(text[merged[-1][1] : start])) < 2:
            merged[-1][1] = max(end, merged[-1][1])
        else:
            merged.append([start, end])
    return tuple(dict.fromkeys(text[start:end].strip(" ,.;!") or text for start, end in merged))
