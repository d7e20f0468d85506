"""The words for those parts of an object that its shape shows."""

from enum import auto

from whichone.base.enums import StrEnum
from whichone.language.nouns import singular


class ObjectPart(StrEnum):
    HANDLE = auto()
    HEAD = auto()
    """What is left of a tool without its handle."""
    RIM = auto()
    TOP = auto()
    CAP = auto()
    """The top of something that stands upright."""
    BOTTOM = auto()
    MIDDLE = auto()
    END = auto()


_ALSO_CALLED = {
    ObjectPart.HANDLE: ("grip", "hilt"),
    ObjectPart.HEAD: ("blade", "tip"),
    ObjectPart.RIM: ("edge", "lip", "brim"),
    ObjectPart.CAP: ("lid", "neck"),
    ObjectPart.BOTTOM: ("base",),
    ObjectPart.MIDDLE: ("centre", "center"),
}
_PARTS = {word: part for part in ObjectPart for word in (part.value, *_ALSO_CALLED.get(part, ()))}


def part_called(words: str) -> ObjectPart | None:
    """By the last word, as in "the black handle"; None for a part that has no shape of its own, such as a label."""
    return _PARTS.get(singular(words.lower().split()[-1]))
