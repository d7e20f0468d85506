"""Reads one tagged span, with the words that refine it, as a constraint."""

from collections import defaultdict
from dataclasses import replace

from whichone.language.concepts import Aspect, Concept
from whichone.language.nouns import singular
from whichone.language.program import (
    CONVERSE,
    Alone,
    Bearing,
    Constraint,
    Degree,
    Distance,
    Is,
    MemberOf,
    Move,
    Person,
    Phrase,
    Quantifier,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
)
from whichone.language.quantities import distance_in, number_in
from whichone.language.tags import CONCEPT_ROLES, NUMBERS, Mention, Role, Tag, Tagging, Use

_SIDED = {"left", "right", "front", "back", "top", "bottom", "left_of", "right_of", "behind", "in_front_of"}
_TAKE_SEVERAL = (Relation.BETWEEN, Relation.SURROUNDED_BY)

Landmarks = tuple[Phrase | Person, ...]


class SpanReader:
    def __init__(self, tagging: Tagging) -> None:
        self._words, self._spans = tagging.words, tagging.spans
        self._refiners: dict[tuple[int | None, Role], list[int]] = defaultdict(list)
        for index, span in enumerate(self._spans):
            self._refiners[span.owner, span.tag.role].append(index)

    def number(self, index: int) -> int:
        """The tagger's own numbers end at twelve."""
        said = number_in(self._words(index)) or 0
        return int(said if said > len(NUMBERS) else self._spans[index].tag.meaning)

    def constraints(self, index: int, landmarks: Landmarks) -> list[Constraint]:
        span = self._spans[index]
        role, first = span.tag.role, landmarks[0] if landmarks else None
        if role in CONCEPT_ROLES:
            return [Is(self._concept(index))]
        match role:
            case Role.RELATION if landmarks:
                relation = Relation(span.tag.meaning)
                if relation is Relation.AT and self._follows_inner_level(index):
                    relation = Relation.INSIDE
                groups = [landmarks] if relation in _TAKE_SEVERAL else [(landmark,) for landmark in landmarks]
                return [self._related(index, relation, group) for group in groups]
            case Role.PLACE:
                return [Toward(self._scales(index), self._viewpoint(index))]
            case Role.RANK:
                place = next(map(self.number, self._refiners[index, Role.ORDINAL]), 1)
                rank = Ranked(self._scales(index), place, first, self._viewpoint(index))
                if isinstance(first, Phrase) and first.quantifier is Quantifier.ALL and self._precedes_of(index):
                    return [replace(rank, anchor=None), MemberOf(first)]  # "the nearer of both jars"
                return [rank]
            case Role.ORDINAL:
                return [Ranked((), self.number(index))]
            case Role.BEARING if not isinstance(first, Person):
                return [Bearing(float(span.tag.meaning), first, self._viewpoint(index))]
            case Role.MOVE if span.use is Use.DESTINATION:
                way = Scale(span.tag.meaning)
                return [Move(way, self._degree(index), self._distance(index), first, self._viewpoint(index))]
            case Role.ALONE:
                return [Alone()]
            case Role.MEMBER if isinstance(first, Phrase):
                return [MemberOf(first)]
        return [Unparsed(self._words(index))]

    def converse(self, index: int, subject: Phrase) -> Constraint:
        """What the relation says of its landmark: "with a mug on it" puts the box under the mug."""
        return self._related(index, CONVERSE[Relation(self._spans[index].tag.meaning)], (subject,))

    def _follows_inner_level(self, index: int) -> bool:
        """What is "in the top of the cupboard" is not on it."""
        place = next((at for at in reversed(range(index)) if self._spans[at].tag.role is not Role.OTHER), 0)
        is_level = self._spans[place].tag in (Tag(Role.PLACE, Scale.TOP), Tag(Role.PLACE, Scale.BOTTOM))
        return is_level and "in" in map(self._words, range(max(place - 2, 0), place))

    def _precedes_of(self, index: int) -> bool:
        return index + 1 < len(self._spans) and self._words(index + 1) == "of"

    def _concept(self, index: int) -> Concept:
        aspect, words = Aspect(self._spans[index].tag.role), self._words(index)
        if aspect is Aspect.PURPOSE and not words.startswith(("to ", "for ")):
            words = f"to {words}"
        if aspect is Aspect.ATTRIBUTE and self._spans[index].mention in (Mention.ALL, Mention.ONE_OF):
            words = singular(words)  # "the three greens"
        return Concept(aspect, words)

    def _related(self, index: int, relation: Relation, landmarks: Landmarks) -> Related:
        return Related(relation, landmarks, self._degree(index), self._viewpoint(index), self._distance(index))

    def _degree(self, index: int) -> Degree:
        return next(map(Degree, self._meanings(index, Role.DEGREE)), Degree.PLAIN)

    def _distance(self, index: int) -> Distance | None:
        return next((distance_in(self._words(one)) for one in self._refiners[index, Role.DISTANCE]), None)

    def _scales(self, index: int) -> tuple[Scale, ...]:
        return tuple(dict.fromkeys(map(Scale, [self._spans[index].tag.meaning, *self._meanings(index, Role.SCALE)])))

    def _viewpoint(self, index: int) -> Person | None:
        """The constraint's own viewpoint, or else the one that the sentence takes as a whole."""
        tag, owner = self._spans[index].tag, self._spans[index].owner
        people = self._meanings(index, Role.VIEWPOINT)
        if tag.role is Role.BEARING or _SIDED & {tag.meaning, *self._meanings(index, Role.SCALE)}:
            if owner is not None and any(my < index < owner for my in self._refiners[owner, Role.OWNER]):
                # "my leftmost block"
                people += self._meanings(owner, Role.OWNER)
            people += self._meanings(None, Role.VIEWPOINT)
        return next(map(Person, people), None)

    def _meanings(self, owner: int | None, role: Role) -> list[str]:
        return [self._spans[index].tag.meaning for index in self._refiners[owner, role]]
