"""What the tagger says about a sentence: labelled spans of words, and the pointers between them."""

import re
import unicodedata
from dataclasses import dataclass
from enum import auto
from functools import lru_cache
from typing import NamedTuple

from whichone.base.enums import StrEnum
from whichone.language.program import Arrangement, Asked, Degree, Person, Relation, Reply, Scale, Verb

# A hyphen or underscore inside a word only separates: "left-most" and "left most" are the same two words.
WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*|(?<!\w)-|-(?!\w)|[^\w\s-]")


@lru_cache(4096)
def plain(text: str) -> str:
    """In lower case and single-spaced, without typographic forms: curly apostrophes, ligatures, full width."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'").replace("_", " ").split())


class Role(StrEnum):
    OTHER = auto()
    VERB = auto()
    PROHIBITION = auto()
    NEGATION = auto()
    RETRACTED = auto()
    """Taken back by a self-correction."""
    UNKNOWN = auto()
    TAUGHT = auto()
    NAME = auto()
    THING = auto()
    """Stands for any object: "thing", "whatever", "it"."""
    ONE = auto()
    """Stands for a noun said elsewhere."""
    ATTRIBUTE = auto()
    PART = auto()
    PRINT = auto()
    PURPOSE = auto()
    RELATION = auto()
    PLACE = auto()
    RANK = auto()
    BEARING = auto()
    ALONE = auto()
    MEMBER = auto()
    SCALE = auto()
    """A further word of a place or rank: "left" and "corner" in "top left corner"."""
    ORDINAL = auto()
    DEGREE = auto()
    VIEWPOINT = auto()
    COUNT = auto()
    GROUP = auto()
    OWNER = auto()
    PERSON = auto()
    DISTANCE = auto()
    MOVE = auto()
    RECIPIENT = auto()
    ROUTE = auto()
    CONDITION = auto()
    OTHERWISE = auto()
    CUE = auto()
    CAVEAT = auto()
    """Changes an order in a way that no program holds: "tomorrow", "upside down", "and peel it"."""


class Tag(NamedTuple):
    role: Role
    meaning: str = ""
    """Which relation, scale, person or number."""


NUMBERS = [str(number) for number in range(1, 13)]
_MEANINGS: dict[Role, list[str]] = {
    Role.VERB: list(Verb),
    Role.RELATION: list(Relation),
    Role.MOVE: [Scale.LEFT, Scale.RIGHT, Scale.FRONT, Scale.BACK, Scale.NEAR, Scale.FAR],
    Role.RECIPIENT: [Person.SPEAKER, ""],
    Role.PLACE: list(Scale),
    Role.RANK: list(Scale),
    Role.SCALE: list(Scale),
    Role.BEARING: [*NUMBERS, "1.5", "4.5", "7.5", "10.5"],
    Role.ORDINAL: NUMBERS,
    Role.COUNT: NUMBERS,
    Role.DEGREE: list(Degree),
    Role.GROUP: list(Arrangement),
    Role.VIEWPOINT: list(Person),
    Role.OWNER: list(Person),
    Role.PERSON: list(Person),
}
TAGS = tuple(Tag(role, str(meaning)) for role in Role for meaning in _MEANINGS.get(role, [""]))

CONCEPT_ROLES = frozenset({Role.NAME, Role.ATTRIBUTE, Role.PART, Role.PRINT, Role.PURPOSE})
DIRECTED_ROLES = frozenset({Role.RELATION, Role.PLACE, Role.RANK, Role.BEARING, Role.MOVE})
CONSTRAINT_ROLES = CONCEPT_ROLES | DIRECTED_ROLES | {Role.ALONE, Role.MEMBER, Role.UNKNOWN}
DESCRIBING_ROLES = CONSTRAINT_ROLES | {Role.ORDINAL, Role.COUNT, Role.GROUP, Role.OWNER}


class Mention(StrEnum):
    """Whether a span is the head of a noun phrase, and of what kind."""

    NONE = auto()
    THE = auto()
    ANY = auto()
    ALL = auto()
    ONE_OF = auto()
    """ "one of the mugs": plural in form, and any one will do."""


class Link(StrEnum):
    """How a noun phrase stands to its antecedent."""

    NEW = auto()
    SAME = auto()
    MEMBER = auto()
    AND = auto()


class Logic(StrEnum):
    PLAIN = auto()
    NOT = auto()
    OR = auto()
    """An alternative to the constraint before it."""


class Use(StrEnum):
    DESCRIPTION = auto()
    CLAIM = auto()
    DESTINATION = auto()
    GRIP = auto()
    """The part to act on."""
    SETTING = auto()
    """What the listener is to face, which is then in view."""


FORBIDDEN, FOREIGN = "forbidden", "foreign"
Act = Verb | Asked | str | None
ACTS: tuple[Act, ...] = (None, FORBIDDEN, FOREIGN, *Verb, *Asked)

# The network's outputs, each with its classes in order. The last two are read at the start of the sentence.
CLASSES: dict[str, tuple] = {
    "tag": TAGS,
    "joins": (False, True),
    "mention": tuple(Mention),
    "link": tuple(Link),
    "logic": tuple(Logic),
    "use": tuple(Use),
    "act": ACTS,
    "reply": (None, *Reply),
}
# Position 0 is the start of the sentence. Pointing there means "nothing", and its own argument is the target.
POINTERS = ("owner", "argument", "antecedent")


@dataclass(slots=True)
class Span:
    """Neighbouring words with one tag. Pointers are indices of other spans."""

    start: int
    end: int
    tag: Tag
    mention: Mention = Mention.NONE
    link: Link = Link.NEW
    logic: Logic = Logic.PLAIN
    use: Use = Use.DESCRIPTION
    owner: int | None = None
    """The noun phrase that a constraint describes, or the constraint that a degree, ordinal or viewpoint refines."""
    argument: int | None = None
    """The landmark, anchor or group; the object of a verb; the subject of a condition."""
    antecedent: int | None = None


@dataclass(frozen=True)
class Tagging:
    text: str
    spans: tuple[Span, ...]
    target: int | None
    act: Act
    reply: Reply | None

    def words(self, index: int) -> str:
        """Of one span."""
        return plain(self.text[self.spans[index].start : self.spans[index].end])

    def with_role(self, role: Role) -> list[int]:
        return [index for index, span in enumerate(self.spans) if span.tag.role is role]
