"""Descriptions of a scene's objects that have one clear answer and no idle clause."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from whichone.base.enums import StrEnum
from whichone.lab.grammar import Sentence, say
from whichone.lab.sim import naming
from whichone.lab.sim.catalogue import Catalogue
from whichone.lab.sim.chance import Rng, pick, shuffled
from whichone.lab.sim.graph import SceneGraph, Step
from whichone.lab.sim.paints import SHADES
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Constraint, Is, Phrase, Program, Ranked, Related, Scale, Toward, Verb

_LEGIBLE_PIXELS = 2000


class Kind(StrEnum):
    CATEGORY = "category"
    COLOUR = "colour"
    LOCATION = "location"
    ONE_HOP = "1-hop"
    TWO_HOP = "2-hop"
    BRAND = "brand"
    """A brand or a variety."""
    AMBIGUOUS = "ambiguous"
    ABSENT = "absent"


@dataclass(frozen=True)
class Query:
    kind: Kind
    sentence: Sentence
    targets: tuple[int, ...]
    """Object ids: one; several when ambiguous; none when absent."""
    steps: tuple[Step, ...]


def make_queries(
    graph: SceneGraph, catalogue: Catalogue, rng: Rng, *, per_kind: int = 1, varied: bool = False
) -> list[Query]:
    """Up to `per_kind` of each kind, about different objects; a scene may allow none of some kind."""
    describer = Describer(graph, rng)
    queries = []
    for kind in Kind:
        if kind is Kind.AMBIGUOUS:
            phrases = describer.ambiguous()
        elif kind is Kind.ABSENT:
            phrases = describer.absent(list(catalogue.by_category()))
        else:
            phrases = describer.one_for_each_object(kind)
        queries += [worded(graph, kind, phrase, rng, varied=varied) for phrase in islice(phrases, per_kind)]
    return queries


def worded(
    graph: SceneGraph, kind: Kind, phrase: Phrase, rng: Rng, *, verb: Verb | None = None, varied: bool = False
) -> Query:
    """The grammar's one plain wording, or with `varied` any of its wordings, some of which are loose."""
    program = Program(phrase, verb or pick(rng, (None, Verb.PICK)))
    truth, steps = graph.run(phrase)
    sentence = say(program, random.Random(int(rng.integers(2**31))), plain=not varied)
    return Query(kind, sentence, graph.ids(truth.sure), tuple(steps))


class Describer:
    """Proposes phrases in random order, and keeps those that the scene graph bears out."""

    def __init__(self, graph: SceneGraph, rng: Rng) -> None:
        self._graph = graph
        self._rng = rng
        self._items = [seen.item for seen in graph.objects]
        self._nameable = [int(index) for index in np.flatnonzero(graph.nameable)]
        self._known: dict[tuple[int, Kind], list[Phrase]] = {}

    def describe(self, index: int, kind: Kind) -> Iterator[Phrase]:
        """The phrases of a kind, other than ambiguous and absent, that mean `graph.objects[index]` alone."""
        proposers: dict[Kind, Callable[[int], Iterator[Phrase]]] = {
            Kind.CATEGORY: lambda index: iter([self._named(index)]),
            Kind.COLOUR: self._coloured,
            Kind.LOCATION: self._located,
            Kind.ONE_HOP: self._one_hop,
            Kind.TWO_HOP: self._two_hops,
            Kind.BRAND: self._branded,
        }
        if self._graph.nameable[index]:
            yield from (phrase for phrase in proposers[kind](index) if self._is_exact(phrase, index))

    def one_for_each_object(self, kind: Kind) -> Iterator[Phrase]:
        order = shuffled(self._rng, self._nameable)
        if kind is Kind.BRAND:  # a brand says most where the category would not do
            order.sort(key=lambda index: not self._has_rival(self._named(index)))
        for index in order:
            yield from islice(self.describe(index, kind), 1)

    def ambiguous(self) -> Iterator[Phrase]:
        phrases = [phrase for index in self._nameable for phrase in (self._named(index), *self._coloured(index))]
        for phrase in shuffled(self._rng, list(dict.fromkeys(phrases))):
            truth, _ = self._graph.run(phrase)
            is_clear = (truth.possible == (truth.sure & self._graph.nameable)).all()
            if is_clear and truth.sure.sum() > 1 and self._needs_every_clause(phrase):
                yield phrase

    def absent(self, categories: Sequence[str]) -> Iterator[Phrase]:
        """A thing that is not there, or one that is there in no such colour or place."""
        names = [Phrase((_name(category),)) for category in categories]
        colours = [_with(self._named(index), _colour(colour)) for index in self._nameable for colour in SHADES]
        places = [
            _with(self._named(index), Related(relation, (landmark,)))
            for index, other in shuffled(self._rng, [(i, j) for i in self._nameable for j in self._nameable])[:12]
            if self._are_unlike(index, other)
            for landmark in self._plainly(other, Kind.CATEGORY)
            for relation in self._graph.relations
        ]
        for family in shuffled(self._rng, [names, colours, places]):
            for phrase in shuffled(self._rng, list(dict.fromkeys(family))):
                if not self._graph.run(phrase)[0].possible.any():
                    yield phrase

    def _is_exact(self, phrase: Phrase, index: int) -> bool:
        truth, _ = self._graph.run(phrase)
        return bool(truth.sure[index] and truth.possible.sum() == 1 and self._needs_every_clause(phrase))

    def _needs_every_clause(self, phrase: Phrase) -> bool:
        """Without any one clause but the noun, some other object would surely fit."""
        fitting = self._graph.run(phrase)[0].sure.sum()
        clauses = [c for c in phrase.constraints if not (isinstance(c, Is) and c.concept.aspect is Aspect.NAME)]
        shorter = [Phrase(tuple(c for c in phrase.constraints if c != clause)) for clause in clauses]
        return all(self._graph.run(without)[0].sure.sum() > fitting for without in shorter)

    def _has_rival(self, phrase: Phrase) -> bool:
        return bool(self._graph.run(phrase)[0].sure.sum() > 1)

    def _named(self, index: int) -> Phrase:
        return Phrase((_name(self._items[index].category),))

    def _coloured(self, index: int) -> Iterator[Phrase]:
        if naming.has_one_colour(item := self._items[index]):
            yield coloured(item.category, item.colour)

    def _located(self, index: int) -> Iterator[Phrase]:
        places: list[Constraint] = [Ranked((scale,)) for scale in self._graph.orders]
        places += [Toward((Scale.LEFT,)), Toward((Scale.RIGHT,))]
        return (_with(self._named(index), place) for place in shuffled(self._rng, places))

    def _branded(self, index: int) -> Iterator[Phrase]:
        if self._graph.objects[index].pixels >= _LEGIBLE_PIXELS:
            for name in shuffled(self._rng, naming.special_names(self._items[index])):
                yield Phrase((_name(name),))

    def _one_hop(self, index: int) -> Iterator[Phrase]:
        return self._related(index, [self._named(index)], lambda other: self._plainly(other, Kind.CATEGORY))

    def _two_hops(self, index: int) -> Iterator[Phrase]:
        def last(other: int) -> list[Phrase]:
            kinds = (Kind.CATEGORY, Kind.COLOUR, Kind.LOCATION)
            return [phrase for kind in kinds if self._are_unlike(index, other) for phrase in self._plainly(other, kind)]

        def middle(other: int) -> list[Phrase]:
            phrases = self._related(other, self._heads(other), last)
            return list(islice((phrase for phrase in phrases if self._is_exact(phrase, other)), 1))

        return self._related(index, self._heads(index), middle)

    def _heads(self, index: int) -> list[Phrase]:
        return [self._named(index), *self._coloured(index)]

    def _related(self, index: int, heads: list[Phrase], landmarks: Callable[[int], list[Phrase]]) -> Iterator[Phrase]:
        """Each head with each relation that sets the object apart from whatever else the head fits."""
        others = [other for other in self._nameable if self._are_unlike(index, other)]
        for head in filter(self._has_rival, shuffled(self._rng, heads)):
            fitting = self._graph.run(head)[0].possible
            for relation, pairs in shuffled(self._rng, list(self._graph.relations.items())):
                for other in shuffled(self._rng, others):
                    if pairs.sure[index, other] and pairs.possible[fitting, other].sum() == 1:
                        yield from (_with(head, Related(relation, (landmark,))) for landmark in landmarks(other)[:1])

    def _plainly(self, index: int, kind: Kind) -> list[Phrase]:
        if (index, kind) not in self._known:
            self._known[index, kind] = list(islice(self.describe(index, kind), 1))
        return self._known[index, kind]

    def _are_unlike(self, first: int, second: int) -> bool:
        a, b = self._items[first], self._items[second]
        return not (naming.might_be_called(a, b.category) or naming.might_be_called(b, a.category))


def coloured(category: str, colour: str) -> Phrase:
    return Phrase((_colour(colour), _name(category)))


def _name(words: str) -> Is:
    return Is(Concept(Aspect.NAME, words))


def _colour(words: str) -> Is:
    return Is(Concept(Aspect.ATTRIBUTE, words))


def _with(phrase: Phrase, constraint: Constraint) -> Phrase:
    return replace(phrase, constraints=(*phrase.constraints, constraint))
