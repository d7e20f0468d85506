"""A second opinion on every reading. It can only take a verb or a lesson away, so a slip moves no robot."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from whichone.language import idioms
from whichone.language.assembly import assemble
from whichone.language.concepts import Aspect, Concept
from whichone.language.coverage import Characters, Phrasebook
from whichone.language.decoding import Scores
from whichone.language.dictionary import dictionary
from whichone.language.orders import changes_of_order
from whichone.language.program import Is, Program, Relation, Unparsed, Verb, walk
from whichone.language.substitutions import UNIT
from whichone.language.tags import (
    ACTS,
    CONCEPT_ROLES,
    FORBIDDEN,
    TAGS,
    WORD,
    Logic,
    Role,
    Span,
    Tagging,
    plain,
)

MIN_COMMAND_PROBABILITY = 0.9
"""Of the sentence being some command, and of the last word of a name being part of it."""

_NEGATIVE = frozenset(
    {"not", "never", "cannot", "dont", "cant", "wont", "shouldnt", "mustnt", "didnt", "nor", "nobody"}
)
_HALTING = frozenset({"stop", "halt", "abort", "cancel", "avoid", "refrain", "forbid", "forbidden", "prohibited"})
_MEASURE = re.compile(rf"\w \d+ ?({UNIT.pattern})$")
_NONE = re.compile(r"((up|me|us|to|at) )*(none|neither|no( (?!the\b|a\b|wait|sorry|actually|no\b|i\b)\w|$))")


def checked_program(tagging: Tagging, unknown: list[str], scores: Scores, book: Phrasebook) -> Program:
    """The tagging's program, with a verb or a lesson only if every word of the sentence is accounted for.

    Args:
        unknown: words beside the description that the tagger passed over without having met them.
        scores: the network's probabilities, of which the tagging is one reading.
    """
    verbs = [index for index, span in enumerate(tagging.spans) if span.tag.role is Role.VERB]
    forbids = any(span.tag.role is Role.PROHIBITION for span in tagging.spans)
    if isinstance(tagging.act, Verb) and (forbids or any(_takes_none(tagging, verb) for verb in verbs)):
        tagging = replace(tagging, act=FORBIDDEN)
    program = assemble(tagging, unknown)
    if program.asked or program.prohibited:
        return _as_claim(program)
    if not (program.target or program.taught or program.reply):
        return program
    stretches = [*book.unaccounted(tagging), *_refusals(tagging)]
    if program.verb:
        stretches += [*changes_of_order(tagging, program), *_doubtful_names(tagging, scores)]
    if verbs and not program.verb and program.reply:  # it must not pass for a bare reply to the last command
        stretches.append((0, len(tagging.text)))
    if program.target and not program.taught:
        stretches += _statements(tagging)
    if program.verb or program.taught:
        stretches += _unparsed(tagging.text, program)
        commands = sum(scores.probabilities["act"][0, ACTS.index(verb)] for verb in Verb)
        unsure = commands < MIN_COMMAND_PROBABILITY or not verbs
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


def _doubtful_names(tagging: Tagging, scores: Scores) -> Iterator[Characters]:
    """A name is open to any word, so it may swallow more: "the banana home", "the ball 10 cm", "the mug's handle"."""
    rows = {end: row for row, (_, end) in enumerate(scores.offsets, 1)}
    for span in tagging.spans:
        words = plain(tagging.text[span.start : span.end]).split()
        if span.tag.role is not Role.NAME or len(words) < 2:
            continue
        is_sure = scores.probabilities["tag"][rows[span.end], TAGS.index(span.tag)] >= MIN_COMMAND_PROBABILITY
        is_measure = _MEASURE.search(" ".join(words))
        is_part = words[-2].endswith("'s") and tagging.text[span.start].islower() and words[-2][:-2] in dictionary()
        if is_measure or is_part or (not is_sure and all(word in dictionary() for word in words)):
            yield span.start, span.end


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
