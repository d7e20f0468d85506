"""Reads JSON files of a known form, and names the place of whatever is wrong with one."""

from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from whichone.base.errors import InputError

Parsed = TypeVar("Parsed")


def read_json(kind: type[Parsed], path: Path) -> Parsed:
    return _parsed(TypeAdapter(kind), _text(path), str(path))


def read_json_lines(kind: type[Parsed], path: Path) -> list[Parsed]:
    # Not `splitlines`, which also breaks at characters that a JSON string may hold.
    adapter, lines = TypeAdapter(kind), enumerate(_text(path).split("\n"), 1)
    return [_parsed(adapter, line, f"{path}, line {number}") for number, line in lines if line.strip()]


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8; save it in that encoding") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _parsed(adapter: TypeAdapter[Parsed], text: str, where: str) -> Parsed:
    try:
        return adapter.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(f"{where}: {field + ': ' if field else ''}{first['msg']}") from error
