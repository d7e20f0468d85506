"""Runs one module's trainer, or all of them."""

import inspect
import json
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from whichone.base.errors import InputError
from whichone.base.files import replacing

ALL = ("lexicon", "attributes", "likeness", "spatial", "parser", "calibration")
"""Attributes and likeness are fitted with the lexicon, and the calibration with all the others."""

Figures = dict[str, float]


def train_modules(which: str, out: Path, *, overwrite: bool, **options: Any) -> dict[str, Figures]:
    """Each trainer gets those of the options that it takes. An interrupted `all` goes on at the next module."""
    options = {option: value for option, value in options.items() if value is not None}
    trainers = {name: _trainer(name, options) for name in (ALL if which == "all" else (which,))}
    for option, value in options.items():
        if not any(option in trainer.keywords for trainer in trainers.values()):
            raise InputError(f"`train {which}` does not use {_flag(option)}; leave it out")
        _check_paths(option, value)
    # A module is known by its own options, so that mending those of a later one loses no work.
    keys = {name: f"{name} {sorted(trainer.keywords.items())}" for name, trainer in trainers.items()}
    progress = out / f"train-{which}.partial.json"
    finished: dict[str, Figures] = json.loads(progress.read_bytes()) if progress.exists() else {}
    left = [name for name in trainers if keys[name] not in finished]
    existing = [path for name in left for path in out.glob(f"{name}.*") if path.suffix in (".json", ".npz", ".onnx")]
    if existing and not overwrite:
        raise InputError(
            f"{existing[0]} exists; add --overwrite, name another --out, or train the other modules singly"
        )
    out.mkdir(parents=True, exist_ok=True)
    finished = {key: finished[key] for key in keys.values() if key in finished}
    for name in left:
        finished[keys[name]] = trainers[name](out)
        with replacing(progress) as path:
            path.write_text(json.dumps(finished))
    progress.unlink()
    return {name: finished[key] for name, key in keys.items()}


def _trainer(name: str, options: dict[str, Any]) -> partial[Figures]:
    home = "papers.train" if name == "paper" else f"train.{name}"
    train: Callable[..., Figures] = import_module(f"whichone.lab.{home}").train
    accepted = inspect.signature(train).parameters
    return partial(train, **{option: value for option, value in options.items() if option in accepted})


def _check_paths(option: str, value: object) -> None:
    """The module that reads a mistyped one may be an hour away."""
    for path in value if isinstance(value, list) else [value]:
        if isinstance(path, Path) and not path.exists():
            raise InputError(f"{_flag(option)}: there is no {path}; check the path")


def _flag(option: str) -> str:
    return "--benchmark" if option == "benchmarks" else f"--{option.replace('_', '-')}"
