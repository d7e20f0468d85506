"""Keeps text from files and people from steering a terminal."""

import re
from typing import Any, TextIO

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
"""C0 and C1 but for tab and newline; what reorders or breaks a line; and bytes that were not UTF-8."""
_IN_TEXT, _IN_A_LINE = re.compile(f"[{_CONTROLS}]"), re.compile(rf"[{_CONTROLS}\n]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PROGRESS_BAR = re.compile(r"\r|(\x1b\[A)+\Z")
"""How a bar starts a write: back to the start of the line, or up to another bar."""


def printable(text: str) -> str:
    """The text as one line, with each control character spelled out as in JSON."""
    return _IN_A_LINE.sub(_spelled_out, text)


class PrintableStream:
    """Stands in for a text stream, and spells out the control characters in all that is written. JSON stays valid."""

    def __init__(self, stream: TextIO, *, progress_bars: bool = False) -> None:
        self._stream, self._progress_bars = stream, progress_bars

    def write(self, text: str) -> int:
        kept = move.end() if self._progress_bars and (move := _PROGRESS_BAR.match(text)) else 0
        # Libraries colour their logs, which would be noise if spelled out.
        self._stream.write(text[:kept] + _IN_TEXT.sub(_spelled_out, _COLOUR.sub("", text[kept:])))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _spelled_out(control: re.Match[str]) -> str:
    return f"\\u{ord(control[0]):04x}"
