"""A ranked answer that, when it is empty, says why."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import auto
from typing import Generic, TypeVar, overload

from whichone.base.enums import StrEnum

T = TypeVar("T")


class Refusal(StrEnum):
    """Why there is no grasp, or no placement."""

    TOO_WIDE = auto()
    TOO_FLAT = auto()
    NO_SEAL = auto()
    """No face that was seen is wide and smooth enough for the suction cup."""
    NO_PART = auto()
    """The object's shape does not show the part that was named."""
    BLOCKED = auto()
    COVERED = auto()
    """Another object lies on it or in it."""
    NO_DEPTH = auto()
    UNRELIABLE_DEPTH = auto()
    ROBOT = auto()
    """It is part of the robot, or the robot holds it."""
    FIXTURE = auto()
    PERSON = auto()
    NO_ROOM = auto()
    """Of a placement: no free place fits."""


@dataclass(frozen=True)
class Ranking(Sequence[T], Generic[T]):
    """Plans, best first. When there are none, `reason` and `explanation` say why."""

    ranked: tuple[T, ...] = ()
    reason: Refusal | None = None
    explanation: str = ""
    move_first: int | None = None
    """Id of the object that lies on this one or is in the way."""

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...
    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        return self.ranked[index]

    def __len__(self) -> int:
        return len(self.ranked)
