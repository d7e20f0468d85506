"""What a sentence can claim about one object's looks, and the seam through which that is checked."""

from dataclasses import dataclass
from typing import Protocol

from whichone.base.arrays import Bools, Floats
from whichone.base.enums import StrEnum


class Aspect(StrEnum):
    NAME = "name"
    """A noun with its noun modifiers, a brand or a broad class: "soup can", "pepsi", "fruit"."""
    ATTRIBUTE = "attribute"
    """One adjective with its shade: "red", "pale blue", "wooden", "upside down"."""
    PART = "part"
    """What follows "with" or "has", without the article: "blue cap", "flowers"."""
    PRINT = "print"
    """Words written on the object."""
    PURPOSE = "purpose"
    """What it is wanted for, as said: "to drink from", "for cutting paper"."""


@dataclass(frozen=True)
class Concept:
    aspect: Aspect
    words: str


class Evidence(Protocol):
    """Judges concepts on the objects of one scene, computing only what is asked for."""

    def is_cheap(self, concept: Concept) -> bool:
        """Whether the concept needs no image encoder; ask for these first to narrow `among`."""

    def probability(self, concept: Concept, among: Bools) -> Floats:
        """For each object, the calibrated probability that the concept is true of it; 0 outside `among`.

        The values do not sum to one: the concept may fit none of the objects, or all.
        """

    def colour_likeness(self) -> Floats:
        """For each pair of objects, the probability that a person would call them the same colour."""
