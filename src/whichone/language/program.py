"""The typed tree that a sentence means."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import auto

from whichone.base.enums import StrEnum
from whichone.language.concepts import Concept


class Person(StrEnum):
    SPEAKER = auto()
    ROBOT = auto()


class Relation(StrEnum):
    LEFT_OF = auto()
    RIGHT_OF = auto()
    BEHIND = auto()
    IN_FRONT_OF = auto()
    ABOVE = auto()
    """Higher in a stack, or higher in the picture."""
    BELOW = auto()
    FURTHER_THAN = auto()
    CLOSER_THAN = auto()
    BIGGER_THAN = auto()
    SMALLER_THAN = auto()
    TALLER_THAN = auto()
    SHORTER_THAN = auto()
    NEXT_TO = auto()
    FAR_FROM = auto()
    TOUCHING = auto()
    ON = auto()
    UNDER = auto()
    INSIDE = auto()
    CONTAINS = auto()
    BETWEEN = auto()
    """Takes two landmarks, or one plural landmark."""
    SURROUNDED_BY = auto()
    SAME_COLOUR_AS = auto()
    OTHER_THAN = auto()


class Scale(StrEnum):
    """A way to order objects; the member names the end that comes first."""

    LEFT = auto()
    RIGHT = auto()
    FRONT = auto()
    BACK = auto()
    TOP = auto()
    BOTTOM = auto()
    MIDDLE = auto()
    EDGE = auto()
    CORNER = auto()
    NEAR = auto()
    FAR = auto()
    BIG = auto()
    SMALL = auto()
    TALL = auto()
    SHORT = auto()
    LONG = auto()
    WIDE = auto()
    THIN = auto()


SIZES = {Scale.BIG, Scale.SMALL, Scale.TALL, Scale.SHORT, Scale.LONG, Scale.WIDE, Scale.THIN}


class Degree(StrEnum):
    PLAIN = auto()
    JUST = auto()
    """ "just", "directly", "immediately"."""
    SLIGHTLY = auto()
    FAR = auto()


@dataclass(frozen=True)
class Is:
    concept: Concept


@dataclass(frozen=True)
class Related:
    relation: Relation
    landmarks: tuple[Phrase | Person, ...]
    degree: Degree = Degree.PLAIN
    viewpoint: Person | None = None
    """Whose left or front is meant, where the sentence says so."""


@dataclass(frozen=True)
class Toward:
    """A plain place or size: "on the left", "in the back right corner", "big". Several scales name one place."""

    scales: tuple[Scale, ...]
    viewpoint: Person | None = None


@dataclass(frozen=True)
class Ranked:
    """A superlative, comparative or ordinal over whatever the phrase's other constraints leave."""

    scales: tuple[Scale, ...]
    """Empty for a bare ordinal: "the second one"."""
    place: int = 1
    anchor: Phrase | Person | None = None
    """What NEAR and FAR are measured from."""
    viewpoint: Person | None = None


@dataclass(frozen=True)
class Bearing:
    """A clock or compass direction (north is 12) from the landmark, or from the middle of the objects."""

    hour: float
    landmark: Phrase | None = None
    viewpoint: Person | None = None


@dataclass(frozen=True)
class Alone:
    """ "all by itself"."""


@dataclass(frozen=True)
class MemberOf:
    """ "of the three cups", "in the left stack": the phrase's ranks and places then count within the group."""

    group: Phrase


@dataclass(frozen=True)
class Not:
    constraint: Constraint


@dataclass(frozen=True)
class AnyOf:
    constraints: tuple[Constraint, ...]


@dataclass(frozen=True)
class Unparsed:
    """Words that seem to matter and were not understood."""

    words: str


Constraint = Is | Related | Toward | Ranked | Bearing | Alone | MemberOf | Not | AnyOf | Unparsed


class Quantifier(StrEnum):
    THE = auto()
    ANY = auto()
    """ "a mug": any one match will do."""
    ALL = auto()
    """A plural."""


class Arrangement(StrEnum):
    CLUSTER = auto()
    ROW = auto()
    STACK = auto()


@dataclass(frozen=True)
class Phrase:
    """A description of one object or of several. Without constraints it is "thing".

    "One" and "the other" have their noun filled in by the parser; a landmark is never the object it locates.
    """

    constraints: tuple[Constraint, ...] = ()
    quantifier: Quantifier = Quantifier.THE
    count: int | None = None
    arrangement: Arrangement | None = None
    owner: Person | None = None
    """ "my mug": only memory can tell it from "the mug"."""


class Verb(StrEnum):
    PICK = auto()
    GO_TO = auto()
    POINT_AT = auto()
    PLACE = auto()


class Asked(StrEnum):
    COUNT = auto()
    WHETHER = auto()
    COLOUR = auto()
    WHERE = auto()
    WHAT = auto()


class Reply(StrEnum):
    """How an utterance answers a question. It may describe a target as well: "no, I meant the bowl"."""

    YES = auto()
    NO = auto()
    OTHER = auto()
    """ "the other one"."""
    NEITHER = auto()
    EITHER = auto()
    DONT_KNOW = auto()
    NEVER_MIND = auto()


@dataclass(frozen=True)
class Program:
    target: Phrase | None
    """None where the text describes no object: "stop", "hello"."""
    verb: Verb | None = None
    """None for a bare description, a question or a prohibition."""
    destination: Related | Toward | None = None
    asked: Asked | None = None
    claim: tuple[Constraint, ...] = ()
    """What a yes/no question asks of the target; empty asks whether it is there."""
    prohibited: bool = False
    """ "don't pick the knife", "stop"."""
    taught: str | None = None
    """The name that "this is my travel mug" gives, without "a" or "the". The target is None for "this" and "it"."""
    reply: Reply | None = None
    unexplained: tuple[str, ...] = ()
    """Words that the program leaves out, and that might change what is to be done. With any, there is no verb."""
    withheld: Verb | None = None
    """The verb that the sentence would have had without them."""
    refers_back: bool = False
    """Whether the words say that they go on from the last request: "pick it up", "the bowl instead"."""


@dataclass(frozen=True)
class Word:
    text: str
    role: str
    start: int
    end: int
    """Character offsets into the sentence."""


@dataclass(frozen=True)
class Parse:
    """One reading of a sentence."""

    program: Program
    probability: float
    words: tuple[Word, ...]


_OPPOSITES = {
    Relation.LEFT_OF: Relation.RIGHT_OF,
    Relation.BEHIND: Relation.IN_FRONT_OF,
    Relation.ABOVE: Relation.BELOW,
    Relation.FURTHER_THAN: Relation.CLOSER_THAN,
    Relation.BIGGER_THAN: Relation.SMALLER_THAN,
    Relation.TALLER_THAN: Relation.SHORTER_THAN,
    Relation.ON: Relation.UNDER,
    Relation.INSIDE: Relation.CONTAINS,
}
CONVERSE = (
    {relation: relation for relation in Relation}
    | _OPPOSITES
    | {second: first for first, second in _OPPOSITES.items()}
    | {Relation.BETWEEN: Relation.NEXT_TO, Relation.SURROUNDED_BY: Relation.NEXT_TO}
)
"""What "A is R of B" says of B."""

Node = Phrase | Constraint | Person


def walk(node: Node | None) -> Iterator[Node]:
    """The node and everything below it."""
    if node is not None:
        yield node
        for child in _children(node):
            yield from walk(child)


def phrases_below(node: Node) -> Iterator[Phrase]:
    """The landmarks, anchors and groups that a constraint names itself."""
    for child in _children(node):
        if isinstance(child, Phrase):
            yield child
        elif child is not None:
            yield from phrases_below(child)


def _children(node: Node) -> tuple[Node | None, ...]:
    match node:
        case Phrase(children) | AnyOf(children):
            return children
        case Related(landmarks=landmarks, viewpoint=viewpoint):
            return (*landmarks, viewpoint)
        case Ranked(anchor=other, viewpoint=viewpoint) | Bearing(landmark=other, viewpoint=viewpoint):
            return other, viewpoint
        case Toward(viewpoint=only) | MemberOf(only) | Not(only):
            return (only,)
    return ()


def is_group(phrase: Phrase) -> bool:
    return phrase.arrangement is not None or (phrase.count or 1) > 1


def is_plural(phrase: Phrase) -> bool:
    return phrase.quantifier is Quantifier.ALL or is_group(phrase)
