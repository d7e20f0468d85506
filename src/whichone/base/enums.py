"""Python 3.11's `enum.StrEnum`, which 3.10 lacks."""

from enum import Enum


class StrEnum(str, Enum):
    """Members are strings and print as their values. `auto()` gives the name in lower case."""

    __str__ = str.__str__
    __format__ = str.__format__  # type: ignore[assignment]

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name.lower()
