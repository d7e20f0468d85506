"""Small text files that hold named fields (JSON, YAML) or bare numbers."""

import json
import math
import os
import re
from typing import Any

from whichone.base.errors import InputError
from whichone.frames.sources import File, Source, read

MAX_JSON_BYTES = 16 * 2**20
MAX_OTHER_BYTES = 2**16
_MAX_NUMBERS = 16
_SEPARATORS = re.compile(r"""[\s,;|\[\]()"']+""")
_TYPED_NUMBERS = re.compile(r"[-+\d.eE\s,;\[\]()]*\d[-+\d.eE\s,;\[\]()]*")

Fields = dict[str, Any]
Document = Fields | list[float]


def read_document(source: Source, role: str) -> File:
    """Read a file, unless `source` is itself a string of numbers."""
    if isinstance(source, str) and _TYPED_NUMBERS.fullmatch(source[:1000]) and not os.path.exists(source):  # noqa: PTH110
        return File(f"the {role} numbers", source.encode())
    return read(source, role, max_bytes=MAX_JSON_BYTES)


def parse_document(data: bytes) -> Document:
    """The fields, with keys in lower case, or the numbers in reading order."""
    try:
        # Text that was pasted or typed has tabs and no-break spaces, which YAML forbids.
        text = data.decode("utf-8-sig").replace("\u00a0", " ").expandtabs(4).strip()
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; check that it is the right file, and save it as UTF-8") from None
    try:
        if text.startswith("{"):
            return lower_keys(_parse_json(text))
        head = text[:MAX_OTHER_BYTES]
        bare = re.sub(r"#.*", "", head)
        return lower_keys(_parse_yaml(head)) if ":" in bare else _parse_numbers(bare)
    except RecursionError:
        raise InputError("the fields are nested hundreds deep; check that it is the right file") from None


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"the JSON is truncated or malformed ({error})") from None


def _parse_yaml(text: str) -> Any:
    """The first document, since `topic echo` saves one for each message."""
    import yaml

    try:
        # BaseLoader keeps every value as text: YAML 1.1 would not take 1e-05 for a number, nor OpenCV's tags.
        return next(filter(None, yaml.load_all(text.replace("%YAML:1.0", ""), yaml.BaseLoader)), None)
    except yaml.YAMLError as error:
        raise InputError(f"the YAML is truncated or malformed ({' '.join(str(error).split()):.160})") from None


def _parse_numbers(text: str) -> list[float]:
    return [number(word, "each entry") for word in _SEPARATORS.split(text) if word]


def lower_keys(fields: Any) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise InputError("expected named fields, as in JSON or YAML")
    return {str(key).strip().lower(): value for key, value in fields.items()}


def number(value: Any, name: str) -> float:
    if isinstance(value, list | tuple | dict):
        raise InputError(f"{name} must be one number, not several")
    try:
        result = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if not math.isfinite(result):
        raise InputError(f"{name} must be a finite number such as 615.2, not {value!r:.40}")
    return result


def numbers(value: Any, name: str) -> list[float]:
    """From a list, a list of rows, an array, or a matrix written as rows, cols and data."""
    if isinstance(value, dict):
        value = lower_keys(value).get("data")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list of numbers")
    rows = [row if isinstance(row, list | tuple) else [row] for row in value[: _MAX_NUMBERS + 1]]
    if sum(map(len, rows)) > _MAX_NUMBERS:
        raise InputError(f"{name} has more than {_MAX_NUMBERS} numbers")
    return [number(entry, f"each entry of {name}") for row in rows for entry in row]
