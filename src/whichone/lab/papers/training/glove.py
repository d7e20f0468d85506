"""Reading word vectors from a GloVe text file."""

import re
from importlib.resources import files
from pathlib import Path

import numpy as np
from tqdm import tqdm

from whichone.base.errors import InputError
from whichone.lab.papers.model.chain import RELATION_WORDS
from whichone.lab.papers.model.vectors import Table

COMMON_WORDS = 50_000
"""Kept from the head of the file, which has the most frequent; of the rest, only those that training may use."""
MAX_WIDTH = 1024
_HEADER = re.compile(r"\d+\s+\d+")


def table_from_option(path: Path | None, names: frozenset[str] = frozenset()) -> Table:
    """What `--glove` means. `names` are words to keep beside the grammar's."""
    if path is None:
        return Table.none()
    grammar = " ".join(file.read_text("utf-8") for file in (files("whichone.lab.grammar") / "wordings").iterdir())
    vectors = _read(path, names | set(re.findall("[a-z]+", grammar.lower())))
    if missing := [word for word in RELATION_WORDS.values() if word not in vectors]:
        raise InputError(f"{path} has no vector for {missing[0]!r}; name a GloVe file of English words")
    return Table(np.array(list(vectors)), np.array(list(vectors.values()), np.float16))


def _read(path: Path, needed: frozenset[str]) -> dict[str, list[float]]:
    if not path.is_file():
        raise InputError(f"--glove: {path} is not a file; name one such as glove.6B.300d.txt")
    with path.open("rb") as file:
        start = file.read(4)
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise InputError(f"{path} is compressed; unpack it and name one of its text files")
    vectors: dict[str, list[float]] = {}
    width = 0
    encoding = "utf-16" if start.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    with path.open(encoding=encoding, errors="replace") as file:
        for number, line in enumerate(tqdm(file, "Word vectors", disable=None, leave=False), 1):
            if not line.strip() or (not width and _HEADER.fullmatch(line.strip())):
                continue
            width = width or len(line.split()) - 1
            word = line.split(maxsplit=1)[0].lower()
            if word not in vectors and (len(vectors) < COMMON_WORDS or word in needed):
                # A few entries of the large files, such as ". . .", have spaces in them, or are one.
                entry, *numbers = re.split("[ \t]+", line.rstrip("\n\t ").lstrip("\t "))
                if entry.lower() == word and not (len(numbers) > width and not _is_number(numbers[0])):
                    vectors[word] = _vector(numbers, width, f"{path}, line {number}")
    return vectors


def _is_number(text: str) -> bool:
    try:
        return abs(float(text)) < float(np.finfo(np.float16).max)
    except ValueError:
        return False


def _vector(numbers: list[str], width: int, where: str) -> list[float]:
    if not 1 < len(numbers) == width <= MAX_WIDTH or not all(map(_is_number, numbers)):
        raise InputError(
            f"{where}: each line must be a word and the same count of numbers, 2 to {MAX_WIDTH}, with decimal points; "
            "name a whole GloVe text file"
        )
    return list(map(float, numbers))
