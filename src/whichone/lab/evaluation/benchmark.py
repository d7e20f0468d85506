"""A benchmark folder: queries, and each scene's ground truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from whichone.base.errors import InputError
from whichone.lab.evaluation.reading import read_json, read_json_lines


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
    instance: str | int | None = None
    """The same in each frame of a video."""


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
    for query in read_json_lines(Query, listing):
        by_scene.setdefault(query.scene, []).append(query)
    names = [name for name in sorted(by_scene) if not only or any(Path(name).match(pattern) for pattern in only)]
    if not names:
        raise InputError(f"{listing} holds no query" + (f" for scenes like {', '.join(only)}" if only else ""))
    settings = folder / "dataset.json"
    places = read_json(Places, settings) if settings.exists() else Places()
    return [_scene(folder.resolve() / name, by_scene[name], places) for name in names]


def true_objects(scene_folder: Path) -> list[TrueObject]:
    return read_json(list[TrueObject], scene_folder / "objects.json")


def _scene(folder: Path, queries: list[Query], places: Places) -> BenchmarkScene:
    objects = true_objects(folder)
    for query in queries:
        if unknown := set(query.targets) - {thing.id for thing in objects}:
            raise InputError(f"{query.text!r} has target {min(unknown)}, which {folder / 'objects.json'} does not list")
    return BenchmarkScene(folder, objects, queries, places)
