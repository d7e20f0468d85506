"""A second opinion on every command. It can only take a verb away, so a slip of the network moves no robot."""

import re
from collections.abc import Container
from dataclasses import replace
from itertools import takewhile

from whichone.language.program import Relation, Verb
from whichone.language.tags import CONCEPT_ROLES, FORBIDDEN, WORD, Logic, Mention, Role, Span, Tagging, plain

MIN_COMMAND_PROBABILITY = 0.9

_NEGATIVE = frozenset(
    {"not", "never", "cannot", "dont", "cant", "wont", "shouldnt", "mustnt", "didnt", "nor", "nobody"}
)
_HALTING = frozenset({"stop", "halt", "abort", "cancel", "avoid", "refrain", "forbid", "forbidden", "prohibited"})
_WARY = frozenset({"no", "without", "nothing", "none", "neither", "except", "unless"})
_MODAL = frozenset({"would", "could", "might", "may", "can", "must"})
_ASKING = frozenset(
    {"who", "why", "how", "what", "where", "did", "does", "should", "shall", "was", "were", "is", "are"}
)
_NONE = re.compile(r"((up|me|us|to|at) )*(none|neither|no( (?!the\b|a\b|wait|sorry|actually|no\b|i\b)\w|$))")
_PAST = re.compile(
    r"(i|we|you|he|she|they)('ve| have)? (already |just )?"
    r"(picked|grabbed|lifted|fetched|moved|placed|handed|passed|took|taken|brought|gave|given)( up)?"
)


def guarded(tagging: Tagging, command_probability: float, command_words: Container[str]) -> Tagging:
    """The tagging, with no verb unless it is plainly a command.

    No list holds every way to forbid, so the words that lead up to the verb must all be known from commands.
    """
    if not isinstance(tagging.act, Verb):
        return tagging
    spans = tagging.spans
    verbs = [index for index, span in enumerate(spans) if span.tag.role is Role.VERB]
    if any(span.tag.role is Role.PROHIBITION for span in spans) or any(_takes_none(tagging, verb) for verb in verbs):
        return replace(tagging, act=FORBIDDEN)
    doubtful = (
        command_probability < MIN_COMMAND_PROBABILITY
        or not verbs
        or any(_refuses(tagging, span) and not _is_explained(tagging, span) for span in spans)
        or any(_is_undone(_lead_in(tagging, verb), command_words) for verb in verbs)
        or all(_is_reported(tagging, verb) for verb in verbs)
        or [word for span in spans for word in _words(tagging, span) if word.isalpha()][-1:] == ["no"]
    )
    return replace(tagging, act=None) if doubtful else tagging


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


def _lead_in(tagging: Tagging, verb: int) -> list[str]:
    """The words before the verb, back to the last punctuation mark or noun."""
    words: list[str] = []
    for span in tagging.spans[:verb]:
        said = _words(tagging, span)
        if span.mention is not Mention.NONE or not "".join(said)[:1].isalnum():
            words = []
        elif span.tag.role is Role.OTHER or _refuses(tagging, span):
            words += said
    return words


def _takes_none(tagging: Tagging, verb: int) -> bool:
    """ "Take no mugs" and "pick up neither", but not "get, no, the mug"."""
    passed_over = takewhile(lambda span: span.tag.role not in CONCEPT_ROLES, tagging.spans[verb + 1 :])
    return bool(_NONE.match(" ".join(word for span in passed_over for word in _words(tagging, span))))


def _is_reported(tagging: Tagging, verb: int) -> bool:
    """ "I already picked up the knife" orders nothing."""
    return bool(_PAST.fullmatch(" ".join([*_lead_in(tagging, verb), tagging.words(verb)])))


def _is_undone(lead_in: list[str], command_words: Container[str]) -> bool:
    """Whether the words before a verb may forbid it or ask about it."""
    asks = bool(lead_in) and lead_in[0] in _ASKING and not {"the", "about"} & set(lead_in[1:2])
    of_others = bool(lead_in) and lead_in[-1] in _MODAL and not {"i", "you", "we"} & set(lead_in)
    return asks or of_others or any(_is_refusal(word) or word in _WARY or word not in command_words for word in lead_in)
