"""Writing generated scenes as a benchmark folder, so that an interrupted run can be taken up again."""

import dataclasses
import json
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import filelock
from tqdm import tqdm

from whichone.base.errors import InputError
from whichone.base.files import replacing
from whichone.lab.cluster import ordered_map
from whichone.lab.sim.catalogue import Catalogue
from whichone.lab.sim.queries import Kind
from whichone.lab.sim.records import QUERIES_FILE, json_line, scene_files, scene_name
from whichone.lab.sim.workplaces import Workplace

MAX_SCENES = 1_000_000
_SETTINGS = "generation.json"
_UNFINISHED = ".unfinished"
_LOCK = ".lock"
_SCENE_PATTERN = "scene-" + "[0-9]" * 6


@dataclasses.dataclass(frozen=True)
class Summary:
    scenes: int
    made: int
    """By this run; the rest were there already."""
    queries: dict[str, int]


def generate(
    out: Path,
    catalogue: Catalogue,
    *,
    scenes: int,
    seed: int = 0,
    varied_wording: bool = False,
    place: Workplace = Workplace.TABLE,
    workers: int = 1,
    ray_address: str | None = None,
    overwrite: bool = False,
) -> Summary:
    """Make the scenes that `out` lacks. Each depends on the catalogue, the seed and its number alone."""
    if not 1 <= scenes <= MAX_SCENES or seed < 0:
        raise InputError(f"ask for 1 to {MAX_SCENES} scenes and a seed of 0 or more, not {scenes} and {seed}")
    settings = {"seed": seed, "varied_wording": varied_wording, "catalogue": catalogue.fingerprint()}
    if place is not Workplace.TABLE:
        settings["place"] = place
    _check_folder(out, settings, scenes, overwrite=overwrite)
    missing = [number for number in range(scenes) if overwrite or not (out / scene_name(number)).is_dir()]
    make = partial(scene_files, catalogue, seed, varied_wording=varied_wording, place=place)
    made = ordered_map(make, missing, workers=workers, ray_address=ray_address)
    # Whatever stops every scene, such as missing OpenGL, shows here, before the folder is touched.
    first = [next(made)] if missing else []
    with _locked(out):
        _check_folder(out, settings, scenes, overwrite=overwrite)
        _remove_leftovers(out)
        if overwrite:
            _clear(out)
        with replacing(out / _SETTINGS) as path:
            path.write_bytes(json_line(settings).encode())
        progress = tqdm(chain(first, made), total=scenes, initial=scenes - len(missing), unit="scene", mininterval=0.5)
        for number, files in zip(missing, progress, strict=True):
            _write_scene(out, number, files)
        return Summary(scenes, len(missing), _gather_queries(out, scenes))


def _check_folder(out: Path, settings: dict[str, Any], scenes: int, *, overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; name a new folder")
    if not (out / _SETTINGS).is_file():
        if out.exists() and any(not path.name.startswith((_LOCK, ".generation.")) for path in out.iterdir()):
            raise InputError(f"{out} holds files that `sim generate` did not write; name a new or empty folder")
    elif not overwrite:
        if (out / _SETTINGS).read_bytes() != json_line(settings).encode():
            raise InputError(
                f"{out} was made with another seed, place, wording or objects; name a new folder or pass --overwrite"
            )
        if (present := len(list(out.glob(_SCENE_PATTERN)))) > scenes:
            raise InputError(f"{out} already has {present} scenes; name a new folder or pass --overwrite")


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(out / _LOCK, timeout=0):
            yield
    except filelock.Timeout as error:
        raise InputError(f"another run is writing to {out}; wait for it or name a new folder") from error


def _remove_leftovers(out: Path) -> None:
    """Of a run that was killed while it wrote."""
    shutil.rmtree(out / _UNFINISHED, ignore_errors=True)
    for path in out.glob(".*.partial.json*"):
        path.unlink()


def _clear(out: Path) -> None:
    """Remove an earlier run's files and no others. Each scene goes at one stroke, as it came."""
    (out / QUERIES_FILE).unlink(missing_ok=True)
    for folder in sorted(out.glob(_SCENE_PATTERN), reverse=True):
        shutil.rmtree(folder.rename(out / _UNFINISHED))


def _write_scene(out: Path, number: int, files: dict[str, bytes]) -> None:
    unfinished = out / _UNFINISHED
    unfinished.mkdir()
    for name, content in files.items():
        (unfinished / name).write_bytes(content)
    unfinished.rename(out / scene_name(number))


def _gather_queries(out: Path, scenes: int) -> dict[str, int]:
    counts: Counter[str] = Counter()
    with replacing(out / QUERIES_FILE) as path, path.open("wb") as listing:
        for number in range(scenes):
            lines = (out / scene_name(number) / QUERIES_FILE).read_bytes()
            counts.update(json.loads(line)["kind"] for line in lines.splitlines())
            listing.write(lines)
    return {kind.value: counts[kind] for kind in Kind} | counts
