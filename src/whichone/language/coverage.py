"""Whether a reading accounts for every word of its sentence.

The tagger passes over words that it has no label for, and gives a new word the label of a similar one, which may be
its opposite. So no list of dangerous words could be complete. Here the burden is reversed: each word must be an idiom,
or be used as the grammar uses it. A *usage* is one such fact about a word, and the phrasebook holds the grammar's.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from whichone.language import idioms
from whichone.language.dictionary import dictionary
from whichone.language.program import Verb
from whichone.language.quantities import number_in
from whichone.language.tags import CONCEPT_ROLES, WORD, Logic, Role, Span, Tagging, Use, plain

PHRASEBOOK = "phrasebook.txt"
LEAD_IN = "LEAD-IN "
"""Marks what is left before a verb. It may end the clause before, but the grammar is no authority on lead-ins."""
GOAL = "GOAL "
"""Marks a relation or place that says where something is to go, and the words before it: "out of" begins no goal."""
_START, _END = "^", "$"

_OPEN_ROLES = CONCEPT_ROLES | {Role.RETRACTED, Role.TAUGHT, Role.UNKNOWN, Role.CAVEAT, Role.CUE, Role.DISTANCE}
_COMPARING = re.compile(r"\w{2,}(est|most|er than)\b")
"""The ending says that such a word compares, even if the grammar lacks it."""

Characters = tuple[int, int]


@dataclass(frozen=True)
class Token:
    word: str
    place: Characters
    span: Span


Usage = tuple[str, Sequence[Token]]
"""A key of the phrasebook, and the words to quote if it is not there."""


class Phrasebook:
    """How the grammar uses each word in commands, answers and lessons."""

    def __init__(self, path: Path) -> None:
        self._usages = frozenset(path.read_text(encoding="utf-8").splitlines())
        self.words = idioms.words_of_idioms() | idioms.ARTICLES | set(re.findall(r"\b[a-z]+\b", " ".join(self._usages)))

    def unaccounted(self, tagging: Tagging) -> list[Characters]:
        """The stretches of the text that are neither idioms nor used as the grammar uses them."""
        tokens = [Token(self._respelt(token), token.place, token.span) for token in tokens_of(tagging)]
        tokens = [token for token in tokens if token.word not in idioms.ARTICLES]
        unknown = (quoted for key, quoted in usages(tagging, tokens) if key.removeprefix(LEAD_IN) not in self._usages)
        return [(quoted[0].place[0], quoted[-1].place[1]) for quoted in unknown]

    def _respelt(self, token: Token) -> str:
        """Only what is no English word can be a typo: "later" must not become "latter"."""
        word = token.word
        if word in self.words or token.span.tag.role in _OPEN_ROLES or not word.isalpha():
            return word
        if word in dictionary():
            return word
        return max(sorted(dictionary().edit_distance_1(word) & self.words), key=dictionary().__getitem__, default=word)


def tokens_of(tagging: Tagging) -> list[Token]:
    """But for articles and punctuation."""
    return [
        Token(word, match.span(), span)
        for span in tagging.spans
        for match in WORD.finditer(tagging.text, span.start, span.end)
        for word in idioms.bare([plain(match[0])])
    ]


def usages(tagging: Tagging, tokens: Sequence[Token]) -> Iterator[Usage]:
    """Each span with a meaning, and the run of words that were passed over before it."""
    spans = [list(group) for _, group in groupby(tokens, key=lambda token: id(token.span))]
    only_describes = not tagging.act and not _teaches(tagging)
    before, run = _START, []
    for words in [*spans, []]:
        role = words[0].span.tag.role if words else None
        if role is Role.OTHER:
            run += words
            continue
        if before == _START and words:
            run = _without_reply(tagging, run, is_command=role is Role.VERB)
        elif before == Role.RETRACTED.name:
            run = _without_idioms(run, "retractions", "corrections")
        is_wish = False
        if role is Role.VERB:
            run, is_wish = _without_lead_in(run, words)
        run = _without_idioms(run, "courtesy", *["mentions"] * (before == _START and only_describes))
        if role in (Role.NAME, Role.ONE, Role.ATTRIBUTE) and _said(run[-1:]) in (["other"], ["another"]):
            run = run[:-1]
        after = role.name if role else _END
        quoted = run + words if role in (Role.PART, Role.PURPOSE) else run
        if words and _is_goal(tagging, words[0].span):
            yield from _before_goal(run, after)
        else:
            yield from ((key, quoted) for key in _of_run(tagging, before, run, after))
        if words and not is_wish:
            yield from _of_span(tagging, words)
        before, run = after, []


def _of_run(tagging: Tagging, before: str, run: list[Token], after: str) -> list[str]:
    """Words that were passed over are known by their neighbours. Those that end a clause are kept apart, since times
    and conditions come there and are made of harmless words: "when I say go".
    """
    if after == _END:
        run = run[: next(end for end in range(len(run) + 1) if idioms.consists_of(_said(run[end:]), "tags"))]
    if not run:
        return []
    said, mark = _said(run), LEAD_IN * (after == Role.VERB.name)
    if before == _START and after == _END and tagging.reply:
        keys = [f"REPLY:{tagging.reply.name} {word}" for word in said]
    elif before == _START and (mark or after == _END):
        keys = [" ".join([_START, *said])]
    elif mark or after == _END:
        ending = "END:PLACE" if tagging.act is Verb.PLACE else "END"
        keys = [f"{ending} {first} {second}" for first, second in pairwise([_START, *said, _END])]
    elif before == _START:
        keys = [" ".join(pair) for pair in pairwise([*said, after])]
    else:
        place = Role.VERB.name if before == Role.VERB.name else "AMID"
        keys = [f"{place} {' '.join(some)}" for some in (pairwise(said) if said[1:] else [said])]
    lesson = "LESSON " * _teaches(tagging)
    return [mark + lesson + key for key in keys]


def _before_goal(run: list[Token], goal: str) -> Iterator[Usage]:
    """These words are known only as a whole, but for the verb's own "down"."""
    said = _said(run)
    if rest := " ".join(said[1:] if said[:1] == ["down"] else said):
        yield f"{GOAL}{rest} {goal}", run


def _of_span(tagging: Tagging, words: list[Token]) -> Iterator[Usage]:
    span, said = words[0].span, " ".join(_said(words))
    role, meaning = span.tag
    if role in (Role.ROUTE, Role.RECIPIENT):
        yield from [(f"{role.name} {words[0].word}", words)] * (role is Role.ROUTE or bool(meaning))
    elif (
        role not in _OPEN_ROLES and number_in(said) is None and not _COMPARING.match(plain(tagging.text[span.start :]))
    ):
        mark = GOAL * _is_goal(tagging, span) + "NOT " * (_is_goal(tagging, span) and span.logic is Logic.NOT)
        yield f"{mark}{role.name}:{meaning.upper()} {said}", words


def _is_goal(tagging: Tagging, span: Span) -> bool:
    return (
        span.tag.role in (Role.RELATION, Role.PLACE) and span.use is Use.DESTINATION and isinstance(tagging.act, Verb)
    )


def _teaches(tagging: Tagging) -> bool:
    return any(span.tag.role is Role.TAUGHT for span in tagging.spans)


def _without_reply(tagging: Tagging, run: list[Token], *, is_command: bool) -> list[Token]:
    """ "No, take the bowl" is a correction; without its comma it might forbid."""
    for end in range(len(run), 0, -1):
        set_off = not tagging.text[run[end - 1].place[1] :].lstrip()[:1].isalnum()
        if (set_off or (tagging.reply and not is_command)) and idioms.consists_of(
            _said(run[:end]), "replies", "courtesy"
        ):
            return run[end:]
    return run


def _without_lead_in(run: list[Token], verb: list[Token]) -> tuple[list[Token], bool]:
    """The run less the idioms that end it, and whether they make a wish of the verb."""
    for start in range(len(run)):
        if idioms.consists_of(_said(_without_idioms(run[start:], "courtesy") + verb), "wishes"):
            return run[:start], True
    ordering = (start for start in range(len(run)) if idioms.consists_of(_said(run[start:]), "orders", "courtesy"))
    start = next(ordering, len(run))
    return run[:start], False


def _without_idioms(run: list[Token], *kinds: str) -> list[Token]:
    kept, start = [], 0
    while start < len(run):
        rest = _said(run[start:])
        length = 0 if rest[:2] == ["instead", "of"] else idioms.opening_length(rest, *kinds)
        kept += [] if length else [run[start]]
        start += length or 1
    return kept


def _said(tokens: Sequence[Token]) -> list[str]:
    return [token.word for token in tokens]
