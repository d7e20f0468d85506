"""All that the paper's model can say: up to three noun phrases, each related to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Constraint, Is, Phrase, Ranked, Related, Relation, Scale, Toward

MAX_LINKS = 3
RELATION_WORDS = {
    Relation.LEFT_OF: "left",
    Relation.RIGHT_OF: "right",
    Relation.BEHIND: "behind",
    Relation.IN_FRONT_OF: "front",
    Relation.FURTHER_THAN: "further",
    Relation.CLOSER_THAN: "closer",
    Relation.BIGGER_THAN: "bigger",
    Relation.SMALLER_THAN: "smaller",
    Relation.NEXT_TO: "next",
}
"""The nine spatial concepts, and the word whose vector stands for each."""
RELATION_OF_SCALE = {
    Scale.LEFT: Relation.LEFT_OF,
    Scale.RIGHT: Relation.RIGHT_OF,
    Scale.BACK: Relation.BEHIND,
    Scale.FRONT: Relation.IN_FRONT_OF,
    Scale.FAR: Relation.FURTHER_THAN,
    Scale.NEAR: Relation.CLOSER_THAN,
    Scale.BIG: Relation.BIGGER_THAN,
    Scale.SMALL: Relation.SMALLER_THAN,
}
"""The leftmost is the one that is left of the others."""


@dataclass(frozen=True)
class Link:
    name: str = ""
    """Empty for "the thing"."""
    attribute: str = ""
    location: Scale | None = None
    relation: Relation | None = None
    """To the next link."""


Chain = tuple[Link, ...]


def phrase_of(chain: Sequence[Link], located_by: type[Ranked | Toward] = Ranked) -> Phrase:
    link, *rest = chain
    said = ((Aspect.ATTRIBUTE, link.attribute), (Aspect.NAME, link.name))
    constraints: list[Constraint] = [Is(Concept(aspect, words)) for aspect, words in said if words]
    if link.location:
        constraints.append(located_by((link.location,)))
    if link.relation and rest:
        constraints.append(Related(link.relation, (phrase_of(rest, located_by),)))
    return Phrase(tuple(constraints))


def chain_of(phrase: Phrase) -> Chain:
    """The inverse of `phrase_of`; "on the left" counts as "leftmost"."""
    words = {one.concept.aspect: one.concept.words for one in phrase.constraints if isinstance(one, Is)}
    location: Scale | None = None
    relation: Relation | None = None
    rest: Chain = ()
    for constraint in phrase.constraints:
        match constraint:
            case Ranked((scale,)) | Toward((scale,)):
                location = scale
            case Related(relation, (Phrase() as landmark,)):
                rest = chain_of(landmark)
    return (Link(words.get(Aspect.NAME, ""), words.get(Aspect.ATTRIBUTE, ""), location, relation), *rest)
