"""Runs one module's trainer, or all of them."""

import inspect
import json
import zlib
from importlib import import_module
from pathlib import Path
from typing import Any

from whichone.base.errors import InputError
from whichone.base.files import replacing

ALL = ("lexicon", "attributes", "likeness", "spatial", "parser", "calibration")


def train_modules(which: str, out: Path, *, overwrite: bool, **options: Any) -> dict[str, dict[str, float]]:
    """Each trainer gets those of the options that it takes. An interrupted `all` goes on at the next module."""
    names: tuple[str, ...] = ALL if which == "all" else (which,)
    homes = {name: "papers.train" if name == "paper" else f"train.{name}" for name in names}
    trainers = {name: import_module(f"whichone.lab.{home}").train for name, home in homes.items()}
    accepted = {name: inspect.signature(trainer).parameters for name, trainer in trainers.items()}
    options = {option: value for option, value in options.items() if value is not None}
    for option in options:
        if not any(option in parameters for parameters in accepted.values()):
            raise InputError(f"`train {which}` does not use --{option.replace('_', '-')}; leave it out")
    unfinished = out / f"{which}-{zlib.crc32(repr(sorted(options.items())).encode()):08x}.partial.json"
    figures: dict[str, dict[str, float]] = json.loads(unfinished.read_bytes()) if unfinished.exists() else {}
    names = tuple(name for name in names if name not in figures)
    existing = [path for name in names for path in out.glob(f"{name}.*") if path.suffix in (".json", ".npz", ".onnx")]
    if existing and not overwrite:
        raise InputError(
            f"{existing[0]} exists; add --overwrite, name another --out, or train the other modules singly"
        )
    out.mkdir(parents=True, exist_ok=True)
    for name in names:
        figures[name] = trainers[name](out, **{key: value for key, value in options.items() if key in accepted[name]})
        with replacing(unfinished) as partial:
            partial.write_text(json.dumps(figures))
    unfinished.unlink()
    return figures
