"""Taught words as one JSON file, for backups and for other robots. It holds pictures, and no embeddings."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from typing_extensions import Self

from whichone.base.errors import InputError
from whichone.base.files import replacing
from whichone.recognition.memory.store import Lesson, Memory
from whichone.recognition.memory.words import MAX_EXAMPLES, Example, Kind, Word, checked_text

VERSION = 1
MAX_BYTES = 1 << 30
_LONGEST_SIDE_PX = 1024


class _Record(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", allow_inf_nan=False)


class _Example(_Record):
    picture: bytes
    colours: Annotated[bytes, Field(min_length=3, max_length=30_000)]
    length_m: Annotated[float, Field(gt=0)] | None = None

    @field_validator("picture")
    @classmethod
    def _is_small_jpeg(cls, picture: bytes) -> bytes:
        try:
            with Image.open(io.BytesIO(picture), formats=["JPEG"]) as image:
                if max(image.size) > _LONGEST_SIDE_PX:
                    raise ValueError(f"it is over {_LONGEST_SIDE_PX} pixels a side")
                image.load()
        except (OSError, Image.DecompressionBombError) as error:
            raise ValueError("it is not a whole JPEG") from error
        return picture

    @field_validator("colours")
    @classmethod
    def _is_triples(cls, colours: bytes) -> bytes:
        if len(colours) % 3:
            raise ValueError("it must hold three bytes for each pixel")
        return colours


class _Word(_Record):
    text: str
    kind: Kind
    means: str | None = None
    examples: Annotated[list[_Example], Field(max_length=MAX_EXAMPLES)] = []

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        is_synonym = self.kind is Kind.SYNONYM
        if is_synonym != (self.means is not None) or is_synonym == bool(self.examples):
            raise ValueError("a synonym needs `means`, and any other word `examples`")
        self.text, self.means = checked_text(self.text), None if self.means is None else checked_text(self.means)
        return self

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        """The memory has checked the pictures against their digests, so they are not decoded again."""
        word, examples = lesson.word, [_Example.model_construct(**vars(one)) for one in lesson.examples]
        return cls(text=word.text, kind=word.kind, means=word.means, examples=examples)

    def lesson(self) -> Lesson:
        return Lesson(Word(self.text, self.kind, self.means), [Example(**dict(one)) for one in self.examples])


class _Export(_Record):
    whichone_memory: Annotated[int, Field(ge=1, le=VERSION)]
    words: list[_Word]


def export_memory(memory: Memory, path: Path) -> int:
    """Returns the number of words."""
    if memory.path and path.exists() and memory.path.exists() and path.samefile(memory.path):
        raise InputError(f"{path} is the memory itself; name another file, such as words.json")
    # A mistyped memory reads as empty, and must not take the place of a backup.
    if not (words := [_Word.of(lesson) for lesson in memory.lessons()]):
        raise InputError(f"nothing is taught in {memory.path or 'this memory'}, so nothing was written; check its path")
    with replacing(path) as partial:
        partial.write_text(_Export(whichone_memory=VERSION, words=words).model_dump_json(indent=1), encoding="utf-8")
    return len(words)


def import_memory(memory: Memory, path: Path, check: Callable[[str], object] = checked_text) -> int:
    """Add the file's words to those that are there: all of them, or none. Returns their number.

    Args:
        check: raises InputError for a word that may not be taught.
    """
    if not path.is_file():
        raise InputError(f"{path} is not a file; name one that `whichone memory export` wrote")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES >> 30} GB; split its words over several files")
    try:
        words = _Export.model_validate_json(path.read_text(encoding="utf-8-sig")).words
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; name a file that `whichone memory export` wrote") from error
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("whichone_memory",) and first["type"] == "less_than_equal":
            raise InputError(f"{path} was exported by a newer whichone; upgrade this one") from error
        cause = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
        raise InputError(f"{path} is not as `whichone memory export` wrote it ({cause}); export it again") from error
    try:
        for word in words:
            check(word.text)
        # First apart, so that a file which contradicts itself does not even create the memory.
        Memory().add(word.lesson() for word in words if word.means)
        memory.add(word.lesson() for word in words)
    except InputError as error:
        raise InputError(f"nothing was imported from {path}: {error}") from error
    return len(words)
