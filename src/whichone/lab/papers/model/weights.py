"""All that `whichone train paper` makes, and its one file."""

import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

from whichone.base.errors import SetupError
from whichone.base.files import replacing
from whichone.lab.papers.model.networks import Encoder, Matcher, Tagger
from whichone.lab.papers.model.vectors import Table

FILE = "paper.npz"
_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Weights:
    table: Table
    tagger: Tagger
    encoder: Encoder
    entity: Matcher
    attribute: Matcher
    spatial: Matcher
    names: NDArray[np.str_]
    colours: NDArray[np.str_]

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.is_file():
            raise SetupError(
                "the paper's model is not trained; run `whichone train paper --out DIR` and pass DIR as the weights"
            )
        try:
            with np.load(path, allow_pickle=False) as arrays:
                if arrays["format"] == _FORMAT:
                    return _built(cls, arrays, "")
        except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile):
            pass
        raise SetupError(f"{path} is damaged or from another version; remake it with `whichone train paper`")

    def save(self, path: Path) -> None:
        with replacing(path) as partial:
            np.savez(partial, format=_FORMAT, **dict(_arrays(self, "")))


def _arrays(part: Any, name: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(part):
        for field in fields(part):
            yield from _arrays(getattr(part, field.name), f"{name}.{field.name}")
    else:
        yield name, part


def _built(kind: Any, arrays: Mapping[str, NDArray], name: str) -> Any:
    if not is_dataclass(kind):
        return arrays[name]
    return kind(*(_built(field.type, arrays, f"{name}.{field.name}") for field in fields(kind)))  # type: ignore[operator]
