"""The typed tree that a sentence means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import auto
from typing import TypeGuard

from whichone.base.enums import StrEnum
from whichone.language.concepts import Aspect, Concept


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
    AT = auto()
    """On or in, whichever suits the landmark: "from the couch", "to the shelf"."""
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
class Distance:
    amount: float
    in_widths: bool = False
    """ "Two squares" are two of the object's own widths. Any other distance is in metres."""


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
    distance: Distance | None = None
    """The gap between the two."""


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
class Move:
    """A destination that is measured from where the object is: "5 cm to the left", "a bit closer to me"."""

    way: Scale
    """BACK is "forward": away from the viewer."""
    degree: Degree = Degree.PLAIN
    distance: Distance | None = None
    anchor: Phrase | Person | None = None
    """What NEAR and FAR are measured from."""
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
class Known:
    """These very objects, which an earlier step or an answer has settled."""

    ids: tuple[int, ...]
    words: str
    """What they were called, without an article."""


@dataclass(frozen=True)
class Unparsed:
    """Words that seem to matter and were not understood."""

    words: str


Constraint = Is | Related | Toward | Ranked | Bearing | Move | Alone | MemberOf | Not | AnyOf | Known | Unparsed
Goal = Related | Toward | Move | Not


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
    referent: int | None = None
    """The same number wherever several steps speak of the same object."""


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
class Condition:
    """ "If there is a red mug", "unless the ball is in the bowl"."""

    subject: Phrase
    claim: tuple[Constraint, ...] = ()
    """Empty asks whether the subject is there."""
    negated: bool = False


@dataclass(frozen=True)
class Program:
    """A sentence's main step, which is the first that fetches or moves something, with all else that it says."""

    target: Phrase | None
    """None where the text describes no object: "stop", "hello"."""
    verb: Verb | None = None
    """None for a bare description, a question or a prohibition."""
    destination: Goal | None = None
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
    further: tuple[Goal, ...] = ()
    """What else is true of the destination: on the counter, "left of the sink"."""
    part: str | None = None
    """Of the target: "by the handle", "the lid of the jar"."""
    recipient: str | None = None
    """Who is to be handed the target: "speaker", or someone else as they were named."""
    route: tuple[str, ...] = ()
    """The way to go, as it was said: "turn left", "through the door"."""
    before: tuple[Program, ...] = ()
    after: tuple[Program, ...] = ()
    """The other steps."""
    condition: Condition | None = None
    """On the scene, for all of the steps."""
    otherwise: Program | None = None
    """What is to be done where the condition fails."""
    cue: str | None = None
    """The word to wait for: "when I say go"."""
    foreign: bool = False
    """The text is not English."""

    @property
    def steps(self) -> tuple[Program, ...]:
        """In order, each a program of one step."""
        return (*self.before, replace(self, before=(), after=(), condition=None, otherwise=None, cue=None), *self.after)

    @property
    def is_compound(self) -> bool:
        """Whether it has several steps, a condition or a word to wait for."""
        return bool(self.before or self.after or self.condition or self.cue)

    def with_goals(self, goals: Sequence[Goal]) -> Program:
        return replace(self, destination=goals[0] if goals else None, further=tuple(goals[1:]))

    @property
    def goals(self) -> tuple[Goal, ...]:
        """All that is said of the destination."""
        return (self.destination, *self.further) if self.destination else ()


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
    | {Relation.BETWEEN: Relation.NEXT_TO, Relation.SURROUNDED_BY: Relation.NEXT_TO, Relation.AT: Relation.UNDER}
)
"""What "A is R of B" says of B."""
HOSTING = (Relation.ON, Relation.INSIDE, Relation.AT)
"""The landmark of these bears the object."""


def is_name(node: object) -> TypeGuard[Is]:
    return isinstance(node, Is) and node.concept.aspect is Aspect.NAME


def names_in(phrase: Phrase | None) -> tuple[Is, ...]:
    return tuple(filter(is_name, phrase.constraints if phrase else ()))


def noun_of(phrase: Phrase) -> str | None:
    return next((name.concept.words for name in names_in(phrase)), None)


def is_group(phrase: Phrase) -> bool:
    return phrase.arrangement is not None or (phrase.count or 1) > 1


def is_plural(phrase: Phrase) -> bool:
    return phrase.quantifier is Quantifier.ALL or is_group(phrase)
