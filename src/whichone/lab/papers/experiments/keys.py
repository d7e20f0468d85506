"""Names for the entries of the cache, which change with all that an entry depends on."""

import hashlib
from importlib.metadata import version
from pathlib import Path

from whichone.base.errors import InputError


def key_of(*values: object, **inputs: Path | None) -> str:
    """Of the release, the values, and the sizes and dates of the files that each named option points to."""
    stamps = {option: _stamps(option, path) for option, path in inputs.items() if path}
    return hashlib.sha256(repr((version("whichone"), values, stamps)).encode()).hexdigest()[:12]


def files_at(path: Path) -> list[Path]:
    return [file for file in (path, *sorted(path.rglob("*"))) if file.is_file()]


def _stamps(option: str, path: Path) -> list[tuple[str, int, int]]:
    if not path.exists():
        raise InputError(f"--{option.replace('_', '-')}: there is no {path}; check the path")
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files_at(path.resolve())]
