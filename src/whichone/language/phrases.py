"""Builds the noun phrases of a tagging.

The tagging is a graph: noun phrases that mean the same object form one node, and relations are its edges. A walk from
the target turns it into a tree, reading an edge backwards where it arrives at the landmark first.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from whichone.base.errors import InputError
from whichone.language.concepts import Aspect, Concept
from whichone.language.constraints import Landmarks, SpanReader
from whichone.language.nouns import singular
from whichone.language.program import (
    AnyOf,
    Arrangement,
    Constraint,
    Is,
    MemberOf,
    Not,
    Person,
    Phrase,
    Quantifier,
    Related,
    Relation,
    noun_of,
)
from whichone.language.tags import (
    CONSTRAINT_ROLES,
    DESCRIBING_ROLES,
    Link,
    Logic,
    Mention,
    Role,
    Tagging,
    Use,
)

MAX_DEPTH = 12
"""How many landmarks may hang one from another."""

_QUANTIFIERS = {Mention.ANY: Quantifier.ANY, Mention.ONE_OF: Quantifier.ANY, Mention.ALL: Quantifier.ALL}


class PhraseBuilder:
    """A node is known by the index of its first mention."""

    def __init__(self, tagging: Tagging) -> None:
        self._tagging, self._spans, self._reader = tagging, tagging.spans, SpanReader(tagging)
        self._node: dict[int, int] = {}
        """For each head, the first mention of the same object."""
        self._mentions: dict[int, list[int]] = defaultdict(list)
        self._conjunct: dict[int, int] = {}
        for index, span in enumerate(self._spans):
            if span.mention is not Mention.NONE:
                same = span.antecedent if span.link is Link.SAME else None
                self._node[index] = index if same is None else self._node[same]
                self._mentions[self._node[index]].append(index)
                if span.link is Link.AND and span.antecedent is not None:
                    self._conjunct[span.antecedent] = index
        self._describing: dict[int, list[int]] = defaultdict(list)
        self._pointing_at: dict[int, list[int]] = defaultdict(list)
        for index, span in enumerate(self._spans):
            if (subject := self._subject(index)) is not None:
                self._describing[subject].append(index)
                if span.tag.role is Role.RELATION and span.use is Use.DESCRIPTION:
                    for landmark in self._landmark_heads(index):
                        self._pointing_at[self._node[landmark]].append(index)
        self._built: dict[int, Phrase] = {}
        self._open: list[int] = []
        self._read: set[int] = set()
        self.roots: set[int] = set()
        """The nodes that steps and conditions are about."""
        self.has_several_steps = False
        """Whether phrases need a `referent`."""

    def node(self, head: int) -> int:
        return self._node[head]

    def conjuncts(self, head: int | None) -> list[int]:
        """The head, and those that "and" joins to it."""
        return [] if head is None else [head, *self.conjuncts(self._conjunct.get(head))]

    def phrase(self, head: int, after: int | None = None) -> Phrase:
        """`after` is the head of the step before, whose noun "one" would stand for."""
        return self._phrase(
            head, self._earlier_name(head) if after is None else noun_of(self._built[self._node[after]])
        )

    def spans_about(self, head: int, use: Use) -> list[int]:
        return [index for index in self._describing[self._node[head]] if self._spans[index].use is use]

    def constraints(self, head: int, spans: Sequence[int]) -> list[Constraint]:
        """What these spans say of the head."""
        self._open.append(node := self._node[head])
        constraints = self._own(spans, self._name(node))
        self._open.pop()
        return constraints

    def _subject(self, index: int) -> int | None:
        """The node that a span describes."""
        span = self._spans[index]
        owner = index if index in self._node else span.owner
        if span.tag.role not in DESCRIBING_ROLES or owner not in self._node:
            return None
        refines_rank = span.tag.role is Role.ORDINAL and self._spans[owner].tag.role is Role.RANK
        return None if refines_rank else self._node[owner]

    def _phrase(self, head: int, inherited: str | None) -> Phrase:
        """`inherited` is the noun that "one" would stand for."""
        node = self._node[head]
        if node in self._built:
            return self._built[node]
        if len(self._open) > MAX_DEPTH:
            raise InputError(f"the description nests more than {MAX_DEPTH} landmarks deep; say it with fewer")
        self._open.append(node)
        own_name = self._name(node)
        filled = None if own_name or not self._wants_noun(node) else self._neighbour_name(node) or inherited
        name = own_name or filled
        constraints = [Is(Concept(Aspect.NAME, filled))] if filled else []
        described = [
            *constraints,
            *self._own(self.spans_about(head, Use.DESCRIPTION), name),
            *self._implied(node, name),
        ]
        self._open.pop()
        count, group, owner = (self._with_role(node, role) for role in (Role.COUNT, Role.GROUP, Role.OWNER))
        number = next((number for number in map(self._reader.number, count) if number > 1), None)
        is_it = self._spans[head].tag.role is Role.THING and self._spans[node].mention is Mention.ANY
        quantifier = _QUANTIFIERS.get(self._spans[node if is_it else head].mention, Quantifier.THE)
        if group and group[0] > head and quantifier is Quantifier.THE and not count:  # "the third jar in the row"
            arrangement = Arrangement(self._spans[group.pop()].tag.meaning)
            described.append(MemberOf(Phrase((), Quantifier.ALL, None, arrangement)))
        self._built[node] = Phrase(
            tuple(dict.fromkeys(map(_excepting_any, described) if quantifier is Quantifier.ALL else described)),
            Quantifier.ALL if number or group else quantifier,
            number,
            next((Arrangement(self._spans[index].tag.meaning) for index in group), None),
            next((Person(self._spans[index].tag.meaning) for index in owner), None),
            node if self.has_several_steps and len(self._mentions[node]) > 1 else None,
        )
        return self._built[node]

    def _own(self, spans: Sequence[int], name: str | None) -> list[Constraint]:
        constraints: list[Constraint] = []
        for index in spans:
            span, heads = self._spans[index], self._landmark_heads(index)
            if span.tag.role in (Role.COUNT, Role.GROUP, Role.OWNER):
                continue
            if any(self._node[head] in self._open for head in heads) or self._is_second_noun(index):
                continue
            self._read.add(index)
            for constraint in self._constraints(index, tuple(self._landmark(head, name) for head in heads)):
                if span.logic is Logic.OR and constraints:
                    constraints.append(_either(constraints.pop(), constraint))
                else:
                    constraints.append(Not(constraint) if span.logic is Logic.NOT else constraint)
        return constraints

    def _is_second_noun(self, index: int) -> bool:
        """ "The cup with the fork" is no fork. Only "is" or a comma gives a thing another name."""
        span = self._spans[index]
        if (
            span.tag.role is not Role.NAME
            or span.owner is None
            or (span.logic, span.use) != (Logic.PLAIN, Use.DESCRIPTION)
        ):
            return False
        first, last = sorted((index, span.owner))
        between = set(map(self._tagging.words, range(first + 1, last)))
        return (
            self._spans[span.owner].tag.role is Role.NAME and bool(between) and between.isdisjoint(("is", "are", ","))
        )

    def _constraints(self, index: int, landmarks: Landmarks) -> list[Constraint]:
        if self._spans[index].tag.role is Role.NAME:
            return [Is(Concept(Aspect.NAME, self._noun(index)))]
        return self._reader.constraints(index, landmarks)

    def _implied(self, node: int, name: str | None) -> list[Constraint]:
        """What the sentence says of the node without making it the subject."""
        constraints: list[Constraint] = []
        for head in self._mentions[node]:
            group = self._spans[head].antecedent
            if self._spans[head].link is Link.MEMBER and group is not None and self._node[group] not in self._open:
                constraints.append(MemberOf(self._phrase(group, name)))
        for index in self._pointing_at[node]:
            span, subject = self._spans[index], self._subject(index)
            if (
                index in self._read
                or subject is None
                or subject in (*self._open, *self.roots)
                or span.tag.meaning == Relation.OTHER_THAN
            ):
                continue
            self._read.add(index)
            converse = self._reader.converse(index, self._phrase(subject, name))
            constraints.append(Not(converse) if span.logic is Logic.NOT else converse)
        return constraints

    def _landmark_heads(self, index: int) -> list[int]:
        return self.conjuncts(self._spans[index].argument)

    def _landmark(self, head: int, name: str | None) -> Phrase | Person:
        tag = self._spans[head].tag
        return Person(tag.meaning) if tag.role is Role.PERSON else self._phrase(head, name)

    def _with_role(self, node: int, role: Role) -> list[int]:
        return [index for index in self._describing[node] if self._spans[index].tag.role is role]

    def _noun(self, index: int) -> str:
        words = self._tagging.words(index)
        if any(span.argument == index or span.use is Use.GRIP for span in self._spans[index + 1 : index + 3]):
            words = words.removesuffix("'s")  # "to the plate's left", "the mug's handle"
        return singular(words) if self._spans[index].mention in (Mention.ALL, Mention.ONE_OF) else words

    def _name(self, node: int) -> str | None:
        names = [index for index in self._with_role(node, Role.NAME) if index in self._node]
        return next((self._noun(index) for index in names if self._spans[index].logic is Logic.PLAIN), None)

    def _wants_noun(self, node: int) -> bool:
        return self._spans[node].tag.role not in (Role.THING, Role.GROUP)

    def _neighbour_name(self, node: int) -> str | None:
        """The noun of the group that the node is one of, or of its partner in "a red and a blue mug"."""
        groups = [self._spans[index].argument for index in self._with_role(node, Role.MEMBER)]
        linked = [self._spans[head].antecedent for head in self._mentions[node]]
        others = [other for other in (*groups, *linked, self._conjunct.get(node)) if other is not None]
        return next(filter(None, (self._name(self._node[other]) for other in others)), None)

    def _earlier_name(self, target: int) -> str | None:
        """The noun of "the blue one" after "there is a red mug": that of a phrase that is not its landmark."""
        node = self._node[target]
        faced = (head for head in self._mentions if self._spans[head].use is Use.SETTING)
        if name := next((self._name(head) for head in faced if self._spans[head].mention is Mention.ALL), None):
            return name  # "facing the windows, the left one"
        if self._pointing_at[node] or any(self._spans[i].argument in self._node for i in self._describing[node]):
            return None
        landmarks = {
            self._node[span.argument]
            for span in self._spans
            if span.argument is not None and span.tag.role is not Role.VERB
        }
        earlier = [other for other in self._mentions if other < node and other not in landmarks]
        return next(filter(None, map(self._name, reversed(earlier))), None)

    def unread(self) -> list[str]:
        """Words that describe something, yet reached no part of the program and say nothing that it does not."""
        said = {singular(self._tagging.words(index)) for index in self._read}
        said |= {c.concept.words for phrase in self._built.values() for c in phrase.constraints if isinstance(c, Is)}
        loose: dict[int | None, list[int]] = defaultdict(list)
        negates = any(span.logic is Logic.NOT for span in self._spans)
        for index, span in enumerate(self._spans):
            unread = span.tag.role in CONSTRAINT_ROLES and index not in self._read
            unread |= span.tag.role in (Role.GROUP, Role.COUNT) and self._subject(index) not in self._built
            if unread or (span.tag.role is Role.NEGATION and not negates):
                loose[self._subject(index)].append(index)
        return [
            self._tagging.text[self._spans[indices[0]].start : self._spans[indices[-1]].end]
            for indices in loose.values()
            if any(singular(self._tagging.words(index)) not in said for index in indices)
        ]


def _excepting_any(constraint: Constraint) -> Constraint:
    """Where several knives fit "everything but the knife", none is taken."""
    match constraint:
        case Related(Relation.OTHER_THAN, (Phrase(looks, Quantifier.THE) as excepted,)) if all(
            isinstance(one, Is) for one in looks
        ):
            return replace(constraint, landmarks=(replace(excepted, quantifier=Quantifier.ANY),))
    return constraint


def _either(earlier: Constraint, option: Constraint) -> AnyOf:
    return AnyOf((*(earlier.constraints if isinstance(earlier, AnyOf) else (earlier,)), option))
