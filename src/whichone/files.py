"""Writing files so that an interruption leaves either the old content or the new."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whichone.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` once the block succeeds."""
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}, as there is no folder {path.parent}; make it first")
    # The suffix stays last because writers choose the format by it.
    partial = path.with_name(f".{path.stem}.{uuid.uuid4().hex[:8]}.partial{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
