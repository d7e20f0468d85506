"""A benchmark folder: queries, and each scene's ground truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from whichone.base.errors import InputError

Parsed = TypeVar("Parsed")


class Query(BaseModel):
    scene: str
    text: str
    kind: str = "all"
    targets: list[int]
    """One id; none where the object is absent; several for the kinds `ambiguous` and `any`."""
    listener_choices: list[int | None] = []


class TrueObject(BaseModel):
    id: int
    box: tuple[float, float, float, float]
    name: str | None = None
    colour: str | None = None
    shape: str | None = None
    material: str | None = None


class Places(BaseModel):
    speaker: str = "camera"
    robot: str = "camera"


@dataclass(frozen=True)
class BenchmarkScene:
    folder: Path
    objects: list[TrueObject]
    queries: list[Query]
    places: Places


def load_benchmark(folder: Path, only: Sequence[str] = ()) -> list[BenchmarkScene]:
    """The scenes that have queries, in order of name; `only` holds shell patterns that narrow them."""
    listing = folder / "queries.jsonl"
    if not listing.is_file():
        raise InputError(f"{folder} has no queries.jsonl; name the folder of a whole benchmark")
    by_scene: dict[str, list[Query]] = {}
    for number, line in enumerate(_text(listing).splitlines(), 1):
        if line.strip():
            query = _parse(Query, line, f"{listing}, line {number}")
            by_scene.setdefault(query.scene, []).append(query)
    names = [name for name in sorted(by_scene) if not only or any(Path(name).match(pattern) for pattern in only)]
    if not names:
        raise InputError(f"{listing} holds no query" + (f" for scenes like {', '.join(only)}" if only else ""))
    settings = folder / "dataset.json"
    places = _parse(Places, _text(settings), settings) if settings.exists() else Places()
    return [_scene(folder.resolve() / name, by_scene[name], places) for name in names]


def true_objects(scene_folder: Path) -> list[TrueObject]:
    path = scene_folder / "objects.json"
    return _parse(list[TrueObject], _text(path), path)


def _scene(folder: Path, queries: list[Query], places: Places) -> BenchmarkScene:
    objects = true_objects(folder)
    for query in queries:
        if unknown := set(query.targets) - {thing.id for thing in objects}:
            raise InputError(f"{query.text!r} has target {min(unknown)}, which {folder / 'objects.json'} does not list")
    return BenchmarkScene(folder, objects, queries, places)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8; save it in that encoding") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _parse(kind: type[Parsed], text: str, where: object) -> Parsed:
    try:
        return TypeAdapter(kind).validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(f"{where}: {field + ': ' if field else ''}{first['msg']}") from error
