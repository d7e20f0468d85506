"""Small text files that hold named fields (JSON, YAML, XML) or bare numbers."""

import json
import math
import os
import re
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from whichone.base.arrays import Floats
from whichone.base.errors import InputError, TooLargeError
from whichone.frames.sources import File, Source, read

MAX_JSON_BYTES = 16 * 2**20
MAX_XML_BYTES = 2**21
MAX_OTHER_BYTES = 2**16
_MAX_NUMBERS = 16
_SEPARATORS = re.compile(r"""[\s,;|\[\]()"']+""")
_TYPED_NUMBERS = re.compile(r"[-+\d.eE\s,;\[\]()]*\d[-+\d.eE\s,;\[\]()]*")

Fields = dict[str, Any]
Document = Fields | list[float]
Numbers = Sequence[float] | Sequence[Sequence[float]] | Floats


def read_document(source: Source, role: str) -> File:
    """Read a file, unless `source` is itself a string of numbers."""
    if isinstance(source, str) and _TYPED_NUMBERS.fullmatch(source[:1000]) and not os.path.exists(source):  # noqa: PTH110
        return File(f"the {role} numbers", source.encode())
    return read(source, role, max_bytes=MAX_JSON_BYTES)


def decode_text(data: bytes) -> str:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; check that it is the right file, and save it as UTF-8") from None
    # Text that was pasted or typed has tabs and no-break spaces, which YAML forbids. C strings end in a zero.
    return re.sub("\r\n?", "\n", text).replace("\u00a0", " ").expandtabs(4).strip(" \n\0")


def parse_document(text: str) -> Document:
    """The fields, with keys in lower case, or the numbers in reading order."""
    try:
        if text.startswith("{"):
            return lower_keys(_parse_json(text))
        if text.startswith("<"):
            return lower_keys(_parse_xml(text))
        head = text[:MAX_OTHER_BYTES]
        bare = re.sub(r"#.*", "", head)
        return lower_keys(_parse_yaml(head)) if ":" in bare else parse_numbers(bare)
    except RecursionError:
        raise InputError("the fields are nested hundreds deep; check that it is the right file") from None


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"the JSON is truncated or malformed ({error})") from None


def _parse_xml(text: str) -> Fields:
    """As OpenCV's FileStorage writes it: an element for each field, and a matrix's numbers in its `data`."""
    if len(text) > MAX_XML_BYTES:
        raise TooLargeError(f"the XML is over the limit of {MAX_XML_BYTES // 2**20} MB; delete its image points")
    if "<!DOCTYPE" in text:  # the only place for entities, which can expand without bound
        raise InputError("the XML has a DOCTYPE, which no calibration needs; delete it")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(f"the XML is truncated or malformed ({error})") from None
    fields: Fields = {}
    for element in root:
        words = (element.findtext("data") or element.text or "").replace('"', "").split()
        fields[element.tag] = words[0] if len(words) == 1 else words
    return fields


def _parse_yaml(text: str) -> Any:
    """The first document, since `topic echo` saves one for each message."""
    import yaml

    # OpenCV has a header of its own, and needs no space after a colon, so ORB-SLAM's files lack some.
    text = re.sub(r"(?m)^( *[\w.]+):(?=\S)", r"\1: ", re.sub(r"(?i)%YAML:1\.0", "", text))
    try:
        # BaseLoader keeps every value as text: YAML 1.1 would not take 1e-05 for a number, nor OpenCV's tags.
        return next(filter(None, yaml.load_all(text, yaml.BaseLoader)), None)
    except yaml.YAMLError as error:
        raise InputError(f"the YAML is truncated or malformed ({' '.join(str(error).split()):.160})") from None


def parse_numbers(text: str) -> list[float]:
    return [number(word, "each entry") for word in _SEPARATORS.split(text) if word]


def lower_keys(fields: Any) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise InputError("expected named fields, as in JSON or YAML")
    return {str(key).strip().lower(): value for key, value in fields.items()}


def required(fields: Fields, key: str) -> Any:
    if key not in fields:
        raise InputError(f"the field {key} is missing; add it")
    return fields[key]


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


def positive(value: Any, name: str) -> float:
    if not 1e-9 < (result := number(value, name)) < 1e9:
        raise InputError(f"{name} must be a positive number of ordinary size, not {result:g}")
    return result


def counted(fields: Fields, key: str, count: int) -> list[float]:
    """The numbers of a field that must have this many."""
    if len(entries := numbers(required(fields, key), key)) != count:
        raise InputError(f"{key} has {len(entries)} numbers, not {count}; save the calibration again")
    return entries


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
