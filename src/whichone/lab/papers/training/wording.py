"""Sentences for the paper's queries, with a tag for each word."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from whichone.lab.grammar import Sentence, say
from whichone.lab.grammar.lexicon import LISTS
from whichone.lab.papers.model.chain import MAX_LINKS, RELATION_OF_SCALE, RELATION_WORDS, Chain, Link, phrase_of
from whichone.lab.papers.model.parser import ROLES
from whichone.lab.papers.model.vectors import words_of
from whichone.lab.papers.training.scenes import LabelledScene
from whichone.language.program import Program, Ranked, Relation, Scale, Toward, Verb
from whichone.language.tags import Role

_TRIES = 8
_MOST_WORDS = 24
_ROLE_LIKE = {Role.ONE: Role.THING, Role.PLACE: Role.RANK}


@dataclass(frozen=True)
class Tagged:
    text: str
    chain: Chain
    words: tuple[str, ...]
    tags: tuple[tuple[int, Role], ...]

    def meanings(self) -> list[Relation | None]:
        """Of each word of a relation or a location."""
        meanings = {(group, Role.RELATION): link.relation for group, link in enumerate(self.chain)}
        for group, link in enumerate(self.chain):
            meanings[group, Role.RANK] = RELATION_OF_SCALE[link.location] if link.location else None
        return [meanings.get(tag) for tag in self.tags]


@dataclass(frozen=True)
class Sample:
    """One of the paper's image-query pairs."""

    scene: int
    kind: str
    sentence: Tagged
    target: int


def samples_of(scenes: Sequence[LabelledScene], numbers: Sequence[int], rng: random.Random) -> list[Sample]:
    """The queries of the numbered scenes, shuffled. Half have the grammar's plain wording, and half any other."""
    samples = [
        Sample(number, query.kind, worded(query.chain, rng, plain=rng.random() < 0.5), query.target)
        for number in numbers
        for query in scenes[number].truth.queries
    ]
    return rng.sample(samples, len(samples))


def worded(chain: Chain, rng: random.Random, *, plain: bool, located_by: type[Ranked | Toward] = Ranked) -> Tagged:
    """Only wordings that name the subject, then the relation, then the landmark: the tags can express no other."""
    program = Program(phrase_of(chain, located_by), rng.choice((None, Verb.PICK)))
    for _ in range(0 if plain else _TRIES):
        tagged, read_back = _tagged(say(program, rng), chain)
        if read_back == chain and len(tagged.words) <= _MOST_WORDS:
            return tagged
    return _tagged(say(program, rng, plain=True), chain)[0]


def sentences_about_anything(count: int, rng: random.Random) -> list[Tagged]:
    """With the grammar's whole lexicon, so that the tagger also copes with words that no scene has."""

    def link(is_last: bool) -> Link:
        return Link(
            rng.choice(LISTS["nouns"]) if rng.random() < 0.85 else "",
            rng.choice(LISTS[rng.choice(("colours", "colours", "adjectives"))]) if rng.random() < 0.4 else "",
            rng.choice(list(RELATION_OF_SCALE)) if rng.random() < 0.3 else None,
            None if is_last else rng.choice(list(RELATION_WORDS)),
        )

    chains = [tuple(link(at == length) for at in range(length + 1)) for length in rng.choices((0, 0, 1, 2), k=count)]
    return [worded(chain, rng, plain=rng.random() < 0.1, located_by=rng.choice((Ranked, Toward))) for chain in chains]


def _tagged(sentence: Sentence, chain: Chain) -> tuple[Tagged, Chain]:
    """And what the tags say, read from left to right."""
    words, tags, links = [], [], [Link()]
    for span in sentence.tagging.spans:
        said = sentence.text[span.start : span.end]
        role = _ROLE_LIKE.get(span.tag.role, span.tag.role)
        for word in words_of(said):
            words.append(word)
            tags.append((min(len(links), MAX_LINKS) - 1, role) if role in ROLES[1:] else (0, Role.OTHER))
        if role is Role.NAME:
            links[-1] = replace(links[-1], name=f"{links[-1].name} {said}".strip())
        elif role is Role.ATTRIBUTE:
            links[-1] = replace(links[-1], attribute=said)
        elif role is Role.RANK:
            links[-1] = replace(links[-1], location=Scale(span.tag.meaning))
        elif role is Role.RELATION:
            links[-1:] = replace(links[-1], relation=Relation(span.tag.meaning)), Link()
    return Tagged(sentence.text, chain, tuple(words), tuple(tags)), tuple(links)
