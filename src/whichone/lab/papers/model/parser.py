"""The hard parser of section 3.3: a tag for each word, and from the tags a program."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from whichone.base.arrays import Floats
from whichone.lab.papers.model.chain import MAX_LINKS, RELATION_OF_SCALE, RELATION_WORDS, Link, phrase_of
from whichone.lab.papers.model.vectors import WordVectors, lowered, words_of
from whichone.lab.papers.model.weights import Weights
from whichone.language import Parser
from whichone.language.concepts import Aspect
from whichone.language.nouns import singular
from whichone.language.program import (
    Constraint,
    Degree,
    Is,
    Parse,
    Phrase,
    Quantifier,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
    Word,
)
from whichone.language.tags import WORD, Role
from whichone.language.wording import say, say_constraint
from whichone.models import Models

ROLES = (Role.OTHER, Role.THING, Role.NAME, Role.ATTRIBUTE, Role.RANK, Role.RELATION)
"""The paper's mask, abstraction, entity, attribute, location and relation."""
TAGS = tuple(product(range(MAX_LINKS), ROLES))
Meaning = TypeVar("Meaning", Scale, Relation)

_LIKE_A_KNOWN_WORD = 0.55
"""The cosine below which a word is not understood: the modules' scores for it would be arbitrary."""


class HardParser(Parser):
    """The 18 tags describe an object and no more, so "don't pick the knife" is to them "the knife".

    The default parser therefore says what the sentence does (command, prohibition, question, reply) and whether its
    description is beyond the tags. It adds nothing to the description.
    """

    def __init__(self, models: Models, weights: Weights, vectors: WordVectors) -> None:
        super().__init__(models)
        self._weights, self._vectors = weights, vectors

    def parse(self, text: str) -> tuple[Parse, ...]:
        default = super().parse(text)[0]
        program = default.program
        if program.target is None and not program.taught:
            return (replace(default, probability=1.0),)
        said = list(WORD.finditer(text))
        indices, meanings = self._weights.tagger(self._vectors.of_each([lowered(word[0]) for word in said]))
        tags = [TAGS[index] for index in indices]
        constraints: tuple[Constraint, ...] = ()
        if program.taught or program.destination or program.claim or program.is_compound or program.target is None:
            unknown = [program.taught or text.strip()]
        else:
            constraints, unknown = self._description([lowered(word[0]) for word in said], tags, meanings)
            unknown += _beyond_tags(program.target, 1)
            if program.target.constraints and not constraints and not unknown:
                unknown = [say(program.target)]
        quantifier = program.target.quantifier if program.target else Quantifier.THE
        target = Phrase((*constraints, *map(Unparsed, dict.fromkeys(unknown))), quantifier)
        program = replace(program.steps[len(program.before)].with_goals(()), target=target, claim=(), taught=None)
        words = (Word(word[0], role.value, *word.span()) for word, (_, role) in zip(said, tags, strict=True))
        return (Parse(replace(program, verb=None) if unknown else program, 1.0, tuple(words)),)

    def _description(
        self, words: list[str], tags: list[tuple[int, Role]], meanings: Floats
    ) -> tuple[tuple[Constraint, ...], list[str]]:
        """Equations 9 and 10; and the tagged words that could not be used."""
        places = {tag: [at for at, own in enumerate(tags) if own == tag] for tag in tags}
        unused = {tag: " ".join(words[at] for at in own) for tag, own in places.items() if tag[1] in ROLES[2:]}

        def noun_or_colour(group: int, role: Role, known: NDArray[np.str_]) -> str:
            said = unused.get((group, role), "")
            said = singular(said) if said and role is Role.NAME else said
            return said if said and self._is_like(said, known.tolist()) and unused.pop((group, role)) else ""

        def spatial(group: int, role: Role, options: Mapping[Meaning, Relation]) -> Meaning | None:
            if not unused.pop((group, role), None):
                return None
            fit = dict(zip(RELATION_WORDS, meanings[places[group, role]].sum(axis=0), strict=True))
            return max(options, key=lambda option: fit[options[option]])

        chain: list[Link] = []
        while not chain or chain[-1].relation:
            group = len(chain)
            has_landmark = any((group + 1, role) in places for role in ROLES[1:])
            chain.append(
                Link(
                    noun_or_colour(group, Role.NAME, self._weights.names),
                    noun_or_colour(group, Role.ATTRIBUTE, self._weights.colours),
                    spatial(group, Role.RANK, RELATION_OF_SCALE),
                    spatial(group, Role.RELATION, {one: one for one in RELATION_WORDS}) if has_landmark else None,
                )
            )
        return phrase_of(chain).constraints, list(unused.values())

    def _is_like(self, words: str, known: list[str]) -> bool:
        """By its last word, which for a name is the noun."""
        last, *others = self._vectors.of_each([words_of(one)[-1] for one in (words, *known)])
        return any(last @ other > _LIKE_A_KNOWN_WORD * len(last) for other in others)


def _beyond_tags(phrase: Phrase, depth: int) -> Iterator[str]:
    if phrase.count or phrase.arrangement or depth > MAX_LINKS or (depth > 1 and phrase.quantifier is Quantifier.ALL):
        yield say(phrase)
    for kinds in (Related, Ranked | Toward):
        yield from [say_constraint(one) for one in phrase.constraints if isinstance(one, kinds)][1:]
    for constraint in phrase.constraints:
        yield from _beyond_a_tag(constraint, depth)


def _beyond_a_tag(constraint: Constraint, depth: int) -> Iterable[str]:
    match constraint:
        case Is(concept) if concept.aspect in (Aspect.NAME, Aspect.ATTRIBUTE):
            return ()
        case Ranked((scale,), 1, None, None) | Toward((scale,), None) if scale in RELATION_OF_SCALE:
            return ()
        case Related(relation, (Phrase() as landmark,), Degree.PLAIN | Degree.JUST, None) if relation in RELATION_WORDS:
            return _beyond_tags(landmark, depth + 1)
        case Unparsed(words):
            return (words,)
    return (say_constraint(constraint),)
