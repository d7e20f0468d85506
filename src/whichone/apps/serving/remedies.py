"""The library's errors and warnings, for a client that has no command line and sees no log."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from whichone.frames.checks import UNIT_OPTION

_OPTION = re.compile(r"(?<= )--((?:color|depth|camera|info|target|register)(?:-[a-z]+)*)")
_MOST_WARNINGS = 20


def naming_fields(message: str) -> str:
    """Remedies name options of the command line, which to a client are the fields of a request."""
    message = message.replace("--no-register-depth", "`register_depth` false")
    message = message.replace(UNIT_OPTION, "`depth_units_per_metre`")
    return _OPTION.sub(lambda option: f"`{option[1].replace('-', '_')}`", message)


@contextmanager
def logged_warnings() -> Iterator[list[str]]:
    """Filled when the block ends."""
    warnings: list[str] = []
    log, handler = logging.getLogger("whichone"), BufferingHandler(_MOST_WARNINGS)
    log.addHandler(handler)
    try:
        yield warnings
    finally:
        log.removeHandler(handler)
    warnings.extend(naming_fields(record.getMessage()) for record in handler.buffer)
