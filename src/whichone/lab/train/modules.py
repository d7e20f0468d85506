"""Runs one module's trainer, or all of them."""

import inspect
from importlib import import_module
from pathlib import Path
from typing import Any

from whichone.errors import InputError

ALL = ("lexicon", "calibration", "attributes", "likeness", "spatial", "parser")


def train_modules(which: str, out: Path, *, overwrite: bool, **options: Any) -> dict[str, dict[str, float]]:
    """Each trainer gets those of the options that it takes. An interrupted `all` keeps the modules that were done."""
    names = ALL if which == "all" else (which,)
    trainers = {name: import_module(f"whichone.lab.train.{name}").train for name in names}
    accepted = {name: inspect.signature(trainer).parameters for name, trainer in trainers.items()}
    for option, value in options.items():
        if value is not None and not any(option in parameters for parameters in accepted.values()):
            raise InputError(f"`train {which}` does not use --{option.replace('_', '-')}; leave it out")
    existing = [path for name in names for path in out.glob(f"{name}.*") if path.suffix in (".json", ".npz", ".onnx")]
    if existing and not overwrite:
        raise InputError(
            f"{existing[0]} exists; add --overwrite, name another --out, or train the other modules singly"
        )
    out.mkdir(parents=True, exist_ok=True)
    return {
        name: trainer(out, **{option: value for option, value in options.items() if option in accepted[name]})
        for name, trainer in trainers.items()
    }
