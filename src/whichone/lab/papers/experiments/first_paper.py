"""What the experiments of Tziafas and Kasaei share: their scenes, their sizes, and a store for the slow rows."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from whichone.base.files import replacing
from whichone.lab.papers.experiments.keys import key_of
from whichone.lab.papers.experiments.setting import Setting
from whichone.lab.papers.training.scenes import eight_categories
from whichone.lab.papers.training.simulation import Simulation
from whichone.lab.papers.training.video import Video
from whichone.lab.sim import Catalogue

DEFAULT = "our default"
_SCENES, _QUICK_SCENES = 2400, 20
_QUICK_STEPS, _QUICK_FRAMES = 24, 3

Result = TypeVar("Result")


def steps(full: int, setting: Setting) -> int:
    return _QUICK_STEPS if setting.quick else full


def simulation(setting: Setting, objects: Path | None = None) -> Simulation:
    """The same for every seed."""
    return _simulation(setting.cache, setting.quick, objects, setting.glove)


def washington(setting: Setting) -> Video:
    return _video(setting.real_set("washington"), simulation(setting), setting.quick)


def cached_result(
    kind: type[Result], compute: Callable[[], Result], setting: Setting, source: Simulation, *key: object
) -> Result:
    """Computed once for each key. It must not depend on the default's encoder or weights, as it outlives them."""
    scenes = source.corpus.scenes
    vectors = hashlib.sha256(source.vectors.table.vectors.tobytes()).hexdigest()
    path = setting.cache / f"paper-result-{key_of(scenes[0].folder.parent.name, len(scenes), vectors, key)}.json"
    if not path.exists():
        with replacing(path) as partial:
            partial.write_bytes(TypeAdapter(kind).dump_json(compute()))
    return TypeAdapter(kind).validate_json(path.read_bytes())


@cache
def _simulation(folder: Path, quick: bool, objects: Path | None, glove: Path | None) -> Simulation:
    catalogue = Catalogue.from_folder(objects) if objects else eight_categories()
    return Simulation.of(catalogue, _QUICK_SCENES if quick else _SCENES, folder, glove=glove)


@cache
def _video(folder: Path, source: Simulation, quick: bool) -> Video:
    return Video(folder, source.models, most_tested=_QUICK_FRAMES if quick else None)
