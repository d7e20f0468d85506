"""A file to read, given as a path or as its content."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath

from whichone.base.errors import InputError, TooLargeError
from whichone.base.files import user_path

MAX_FILE_BYTES = 256 * 2**20


@dataclass(frozen=True)
class File:
    name: str
    """What messages call it. A colour image's name also picks its entry in a BOP camera file."""
    data: bytes = field(repr=False)


Source = str | PurePath | bytes | File


def read(source: Source, role: str, *, max_bytes: int = MAX_FILE_BYTES) -> File:
    if isinstance(source, bytes):
        source = File(f"the {role} file", source)
    if isinstance(source, File):
        name, size, data = source.name, len(source.data), source.data
    elif isinstance(source, str | os.PathLike):
        name = str(source)
        try:
            with user_path(source).open("rb") as stream:
                size = os.fstat(stream.fileno()).st_size  # 0 for a pipe
                data = b"" if size > max_bytes else stream.read(size or max_bytes + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read the {role} file {name}: {getattr(error, 'strerror', error)}") from None
    else:
        raise InputError(
            f"the {role} file must be a path or bytes, not {type(source).__name__}; Frame(...) takes arrays"
        )
    if max(size, len(data)) > max_bytes:
        raise TooLargeError(
            f"{name} is over the limit of {max_bytes // 2**20} MB for a {role} file; check that it is one"
        )
    if not data:
        raise InputError(f"{name} is empty; save it again")
    return File(name, data)


@contextmanager
def about(name: str) -> Iterator[None]:
    """Put the name of a file or topic before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
