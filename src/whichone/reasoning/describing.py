"""The shortest natural phrase that singles out one object."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from whichone.language.concepts import Aspect, Concept, Evidence
from whichone.language.program import Constraint, Degree, Is, Person, Phrase, Ranked, Related, Relation, Scale
from whichone.language.wording import say
from whichone.reasoning import relations
from whichone.reasoning.layout import Layout
from whichone.reasoning.reading import Reading
from whichone.reasoning.reasoner import Reasoner
from whichone.reasoning.tree import viewpoints

WordsFor = Callable[[int], Sequence[str]]
"""Words that may be true of the object with this index, likeliest first."""

_SURE = 0.88
_NAMES, _ATTRIBUTES, _LANDMARKS, _LAST_PLACE = 3, 2, 6, 10
_ENDS = (Scale.LEFT, Scale.RIGHT, Scale.FRONT, Scale.BACK)
_RELATIONS = (
    Relation.ON,
    Relation.INSIDE,
    Relation.UNDER,
    Relation.NEXT_TO,
    Relation.BEHIND,
    Relation.IN_FRONT_OF,
    Relation.LEFT_OF,
    Relation.RIGHT_OF,
)
# What each choice costs a listener, counted in words.
_NAMELESS, _LESS_LIKELY_WORD, _RELATION, _EACH_PLACE = 3.5, 1.3, 2.5, 0.8

_Option = tuple[float, tuple[Constraint, ...]]


@dataclass(frozen=True)
class Description:
    phrase: Phrase
    text: str
    probability: float
    """That a listener who understands the phrase picks the object."""


class Describer:
    """Tries phrases on the reasoner itself, in order of effort. `voice` is who will say them, and so who "me" is."""

    def __init__(
        self,
        reasoner: Reasoner,
        layout: Layout,
        evidence: Evidence,
        *,
        names: WordsFor,
        attributes: WordsFor,
        voice: Person = Person.SPEAKER,
    ) -> None:
        self._layout, self._voice = layout, voice
        self._names, self._attributes = cache(names), cache(attributes)
        self._plain_names: dict[int, Phrase | None] = {}
        self._readings: dict[Person, Reading] = reasoner.readings_by_viewpoint(layout, evidence)
        self._viewpoint = None if layout.speaker is layout.robot else Person.SPEAKER

    def descriptions(self, index: int) -> Iterator[Description]:
        """Those that single the object out, shortest first, and then the doubtful ones, surest first. Lazy."""
        doubtful = []
        for phrase in self._phrases(index):
            description = self._tried(phrase, index)
            if description.probability >= _SURE:
                yield description
            else:
                doubtful.append(description)
        yield from sorted(doubtful, key=lambda description: -description.probability)

    def whereabouts(self, index: int) -> Related | None:
        """The most telling relation of the object to a neighbour that is easy to name, whether or not it is unique."""
        return next((relation for _, relation in sorted(self._relations(index), key=lambda pair: pair[0])), None)

    def _tried(self, phrase: Phrase, index: int) -> Description:
        matches = [(self._readings[who].match(phrase), prior) for who, prior in viewpoints(phrase, self._layout)]
        total = sum(prior * (match.likelihood.sum() + match.absent(is_target=True)) for match, prior in matches)
        probability = sum(prior * match.likelihood[index] for match, prior in matches) / total
        return Description(phrase, say(phrase, voice=self._voice, noun="object"), float(probability))

    def _phrases(self, index: int) -> Iterator[Phrase]:
        heads = self._heads(index)
        # Most objects need only a name, so no neighbour is looked at until the names have failed.
        yield from (Phrase(head) for cost, head in heads if cost < _NAMELESS)
        tails: list[_Option] = [*self._ranks(), *((cost, (one,)) for cost, one in self._relations(index))]
        options = [(cost + more, head + tail) for cost, head in heads for more, tail in tails]
        options += [(cost, head) for cost, head in heads if cost >= _NAMELESS and head]
        yield from (Phrase(constraints) for _, constraints in sorted(options, key=lambda option: option[0]))

    def _heads(self, index: int) -> list[_Option]:
        names = [*_words(Aspect.NAME, self._names(index)[:_NAMES], 0), (_NAMELESS, ())]
        attributes = [(0, ()), *_words(Aspect.ATTRIBUTE, self._attributes(index)[:_ATTRIBUTES], 1)]
        heads = [(cost + more, attribute + name) for cost, name in names for more, attribute in attributes]
        return sorted(heads, key=lambda option: option[0])

    def _ranks(self) -> Iterator[_Option]:
        for scale in (Scale.BIG, Scale.SMALL, Scale.TALL, Scale.MIDDLE):
            yield 1.5, (Ranked((scale,)),)
        for place in range(1, min(_LAST_PLACE, len(self._layout) // 2 + 1) + 1):
            for scale in _ENDS:
                cost = 1 if place == 1 else 2.5 + _EACH_PLACE * place
                yield cost, (Ranked((scale,), place, viewpoint=self._viewpoint),)

    def _relations(self, index: int) -> Iterator[tuple[float, Related]]:
        layout, reading = self._layout, self._readings[Person.SPEAKER]
        nearest = [int(other) for other in np.argsort(layout.pairs.separation[index], kind="stable") if other != index]
        fits = {
            relation: reading.relations.relate(layout, relation, Degree.PLAIN, layout.speaker)
            for relation in _RELATIONS
        }
        for other in nearest[:_LANDMARKS]:
            holding = [relation for relation, fit in fits.items() if fit.truth[index, other] > 0.8]
            if holding and (landmark := self._plain_name(other)):
                for relation in holding:
                    viewpoint = self._viewpoint if relation in relations.DIRECTIONS else None
                    awkwardness = 0.02 * _RELATIONS.index(relation) - 0.2 * min(
                        fits[relation].preference[index, other], 0
                    )
                    cost = _RELATION + 0.5 * len(landmark.constraints) + awkwardness
                    yield cost, Related(relation, (landmark,), viewpoint=viewpoint)

    def _plain_name(self, index: int) -> Phrase | None:
        if index not in self._plain_names:
            named = (Phrase(head) for cost, head in self._heads(index) if cost < _NAMELESS)
            sure = (phrase for phrase in named if self._tried(phrase, index).probability >= _SURE)
            self._plain_names[index] = next(sure, None)
        return self._plain_names[index]


def _words(aspect: Aspect, words: Sequence[str], cost: float) -> list[_Option]:
    return [(cost + _LESS_LIKELY_WORD * rank, (Is(Concept(aspect, word)),)) for rank, word in enumerate(words)]
