"""From text to a program; no pixels are seen here."""

from whichone.language.parser import Parser

__all__ = ["Parser"]
