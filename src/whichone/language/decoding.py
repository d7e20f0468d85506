"""Turns the network's probabilities into well-formed taggings: the likeliest, and its nearest rivals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.agreement import agree
from whichone.language.program import Scale
from whichone.language.tags import (
    CLASSES,
    CONSTRAINT_ROLES,
    DESCRIBING_ROLES,
    DIRECTED_ROLES,
    POINTERS,
    TAGS,
    Link,
    Mention,
    Role,
    Span,
    Tag,
    Tagging,
    plain,
)

MAX_RIVALS, MAX_REPAIRS = 5, 12
MIN_ODDS = 0.03
MIN_SHARE_OF_MEANING = 0.7

_NOUNS = frozenset({Role.THING, Role.ONE, Role.PERSON})
_HEADS = _NOUNS | CONSTRAINT_ROLES | {Role.ORDINAL, Role.COUNT, Role.GROUP}
_REFINING = {
    Role.DEGREE: DIRECTED_ROLES,
    Role.DISTANCE: frozenset({Role.RELATION, Role.MOVE}),
    Role.VIEWPOINT: DIRECTED_ROLES,
    Role.SCALE: frozenset({Role.PLACE, Role.RANK}),
    Role.ORDINAL: frozenset({Role.RANK}),
}
_INSTEAD_OF_GUESSING = {Role.RELATION: Role.UNKNOWN, Role.RANK: Role.ATTRIBUTE}
_TAG_ROLES = np.array([tag.role for tag in TAGS])

Decision = tuple[str, int]
"""A network output, and the first word of the span that it is read at."""


@dataclass(frozen=True)
class Scores:
    text: str
    offsets: Sequence[tuple[int, int]]
    """Each word's characters."""
    probabilities: dict[str, Floats]
    """For each output, a row for the start of the sentence and then one for each word."""
    _pooled: dict[tuple[int, ...], dict[str, Floats]] = field(default_factory=dict)

    def pooled(self, edges: tuple[int, ...]) -> dict[str, Floats]:
        """Averaged over the spans that start at these rows. A pointer's columns are summed over them too."""
        if edges not in self._pooled:
            sizes = np.diff([*edges, len(self.offsets) + 1])[:, None]
            pooled = {name: np.add.reduceat(rows, edges) / sizes for name, rows in self.probabilities.items()}
            _withdraw_guesses(pooled["tag"][1:])
            self._pooled[edges] = pooled | {name: np.add.reduceat(pooled[name], edges, axis=1) for name in POINTERS}
        return self._pooled[edges]


def taggings(scores: Scores, is_whole: Callable[[Tagging], bool] = lambda _: True) -> list[tuple[Tagging, float]]:
    """The best tagging with odds 1, then those that differ from it in one close decision.

    Each decision is made alone, so together they may leave words loose. If so, the best is the likeliest tagging that
    `is_whole`, among the few that differ in one or more close decisions.
    """
    _withdraw_routes_into_names(scores.probabilities)
    first = best = _Decoder(scores, {})
    waiting: list[tuple[float, dict[Decision, int]]] = []
    odds = 1.0
    for _ in range(MAX_REPAIRS):
        if is_whole(best.tagging):
            break
        waiting += [(odds * own, best.forced | {decision: choice}) for own, decision, choice in best.rivals]
        waiting.sort(key=lambda pair: pair[0])
        if not waiting or waiting[-1][0] < MIN_ODDS:
            best = first
            break
        odds, forced = waiting.pop()
        best = _Decoder(scores, forced)
    else:
        best = first
    rivals = sorted(best.rivals, reverse=True)[:MAX_RIVALS]
    return [
        (best.tagging, 1.0),
        *((_Decoder(scores, best.forced | {at: choice}).tagging, odds) for odds, at, choice in rivals),
    ]


def _withdraw_routes_into_names(probabilities: dict[str, Floats]) -> None:
    """No route runs straight into a noun: "go to the left tote" does not say to go to the left."""
    tags, joins = probabilities["tag"], probabilities["joins"]
    roles = _TAG_ROLES[tags.argmax(axis=1)]
    for row in range(len(tags) - 2, 0, -1):
        if roles[row] == Role.ROUTE and roles[row + 1] in (Role.NAME, Role.ATTRIBUTE):
            tags[row, _TAG_ROLES == Role.ROUTE], joins[row], roles[row] = 0, (1, 0), Role.NAME


def _withdraw_guesses(tags: Floats) -> None:
    """A word that is surely a relation or a rank, but not surely which, is not understood: "athwart", "darkest"."""
    for row in tags:
        role = TAGS[row.argmax()].role
        if role in _INSTEAD_OF_GUESSING and row.max() < MIN_SHARE_OF_MEANING * row[role == _TAG_ROLES].sum():
            row[:] = 0
            row[TAGS.index(Tag(_INSTEAD_OF_GUESSING[role]))] = 1


class _Decoder:
    def __init__(self, scores: Scores, forced: dict[Decision, int]) -> None:
        self._scores, self.forced = scores, forced
        self.rivals: list[tuple[float, Decision, int]] = []
        joins = scores.probabilities["joins"]
        self._starts = [1, *(row for row in range(2, len(joins)) if not self._joins(row))]
        # Row and column 0 stay the start of the sentence, so span i is at i + 1.
        self._edges = (0, *self._starts)
        self._pooled = scores.pooled(self._edges)
        self._spans = [
            Span(scores.offsets[first - 1][0], scores.offsets[after - 2][1], TAGS[self._choose("tag", index)])
            for index, (first, after) in enumerate(zip(self._starts, [*self._starts[1:], len(joins)], strict=True))
        ]
        said = [span for index, span in enumerate(self._spans) if any(map(str.isalpha, self._words(index)))]
        if [span.tag.role for span in said] == [Role.TAUGHT]:
            said[0].tag = Tag(Role.NAME)  # A name alone teaches nothing, even in quotes.
        self.tagging = self._linked()

    def _linked(self) -> Tagging:
        spans = self._spans
        roles = {span.tag.role for span in spans}
        names_one = Role.NAME in roles and Role.TAUGHT not in roles
        target = self._point("argument", -1, self._with_role(_HEADS - {Role.PERSON}), optional=not names_one)
        for index in self._with_role(_HEADS):
            sure = index == target or spans[index].tag.role in _NOUNS
            spans[index].mention = CLASSES["mention"][self._choose("mention", index, first=int(sure))]
            if spans[index].tag.role is Role.PART and spans[index].mention is not Mention.NONE and index != target:
                spans[index].tag = Tag(Role.NAME)  # "with a lemon in it"
        heads = [index for index, span in enumerate(spans) if span.mention is not Mention.NONE]
        things = [index for index in heads if spans[index].tag.role is not Role.PERSON]
        for index, span in enumerate(spans):
            if span.tag.role is not Role.OTHER:
                self._attach(index, heads, things)
        agree(spans, self._words)
        # What is asked for is decided once: a rival reading must not turn a question into a command.
        act, reply = (CLASSES[name][self._pooled[name][0].argmax()] for name in ("act", "reply"))
        return Tagging(self._scores.text, tuple(spans), target, act, reply)

    def _words(self, index: int) -> str:
        return plain(self._scores.text[self._spans[index].start : self._spans[index].end])

    def _joins(self, row: int) -> bool:
        """Whether a word continues the span before it. A hyphen never splits a name: "R2-D2", "cheez-its"."""
        scores = self._scores
        if scores.text[scores.offsets[row - 2][1] : scores.offsets[row - 1][0]] == "-":
            roles = {TAGS[tag].role for tag in scores.probabilities["tag"][row - 1 : row + 1].argmax(axis=1)}
            if Role.NAME in roles and not roles & DIRECTED_ROLES:
                return True
        return bool(self._decide(("joins", row), scores.probabilities["joins"][row], range(2)))

    def _attach(self, index: int, heads: list[int], things: list[int]) -> None:
        span = self._spans[index]
        role, is_head = span.tag.role, span.mention is not Mention.NONE
        if not is_head and (role in DESCRIBING_ROLES or role in _REFINING):
            owners = (things if role in DESCRIBING_ROLES else []) + self._with_role(_REFINING.get(role, frozenset()))
            owners = self._without_surer_landmark(index, owners)
            span.owner = self._point("owner", index, sorted(set(owners)), optional=role is Role.VIEWPOINT)
        if role in (Role.VERB, Role.CONDITION, Role.OTHERWISE):
            span.argument = self._point("argument", index, things, optional=role is not Role.VERB)
        if role in CONSTRAINT_ROLES or role is Role.CONDITION:
            span.logic = CLASSES["logic"][self._choose("logic", index)]
            span.use = CLASSES["use"][self._choose("use", index)]
        measures = role in (Role.RANK, Role.MOVE) and span.tag.meaning in (Scale.NEAR, Scale.FAR)
        if measures or role in (Role.RELATION, Role.MEMBER, Role.BEARING):
            landmarks = [
                head for head in (heads if measures or role is Role.RELATION else things) if head != span.owner
            ]
            span.argument = self._point("argument", index, landmarks, optional=True)
        earlier = [head for head in heads if head < index]
        if is_head and earlier:
            span.link = CLASSES["link"][self._choose("link", index)]
            if span.link is not Link.NEW:
                options = earlier if span.link is Link.AND else [head for head in things if head < index]
                span.antecedent = self._point("antecedent", index, options, optional=False)
            if span.link is Link.SAME and span.antecedent is not None and role is not Role.THING:
                one_of_many = self._spans[span.antecedent].mention is Mention.ALL and span.mention is not Mention.ALL
                span.link = Link.MEMBER if one_of_many else Link.SAME

    def _without_surer_landmark(self, index: int, owners: list[int]) -> list[int]:
        """No phrase is both ends of a relation: it goes to the end that claims it more surely."""
        if self._spans[index].tag.role is not Role.RELATION:
            return owners
        as_owner, as_landmark = (self._pooled[name][index + 1] for name in ("owner", "argument"))
        return [owner for owner in owners if as_landmark[owner + 1] < max(0.5, as_owner[owner + 1])] or owners

    def _with_role(self, roles: frozenset[Role]) -> list[int]:
        return [index for index, span in enumerate(self._spans) if span.tag.role in roles]

    def _point(self, name: str, index: int, options: list[int], *, optional: bool) -> int | None:
        choices: list[int | None] = [option for option in options if option != index]
        if optional or not choices:
            choices.append(None)
        by_span = self._pooled[name][index + 1]
        columns = [0 if choice is None else choice + 1 for choice in choices]
        words = [self._edges[column] for column in columns]
        return choices[words.index(self._decide((name, self._edges[index + 1]), by_span[columns], words))]

    def _choose(self, name: str, index: int, first: int = 0) -> int:
        probabilities = self._pooled[name][index + 1]
        return self._decide((name, self._starts[index]), probabilities[first:], range(first, len(probabilities)))

    def _decide(self, decision: Decision, probabilities: Floats, options: Sequence[int]) -> int:
        """The options are classes or words, which stay the same when other decisions change."""
        if self.forced.get(decision) in options:
            return self.forced[decision]
        best = int(probabilities.argmax())
        if probabilities[best] < 1 - MIN_ODDS / 2:
            odds = probabilities / max(probabilities[best], 1e-9)
            self.rivals += [
                (float(odds[i]), decision, options[i]) for i in np.flatnonzero(odds > MIN_ODDS).tolist() if i != best
            ]
        return options[best]
