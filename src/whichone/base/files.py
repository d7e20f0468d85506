"""Writing files so that an interruption leaves either the old content or the new."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from whichone.base.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` once the block succeeds.

    A link is followed, and a file that is replaced hands on its permissions.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}, as it is a folder, pipe or device; name an ordinary file")
    target = Path(os.path.realpath(path)) if path.is_symlink() else path
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}, as there is no folder {target.parent}; make it first")
    # The suffix stays last because writers choose the format by it.
    partial = target.with_name(f".{path.stem}.{uuid.uuid4().hex[:8]}.partial{path.suffix}")
    try:
        yield partial
        with suppress(FileNotFoundError):
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as a user gave it, in which `~` is their home."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a path is needed here, not {type(path).__name__}")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises for a name such as "~draft.png"
