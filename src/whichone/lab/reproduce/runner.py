"""Repeats an experiment over seeds, and keeps each finished seed so that an interrupted run resumes."""

import hashlib
import json
import math
import statistics
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

from whichone.appearance.examples import ENCODER
from whichone.errors import InputError
from whichone.files import replacing
from whichone.lab.reproduce.setting import Figures, Setting, Spread, Summary
from whichone.models.store import SHIPPED_WEIGHTS


class Experiment(Protocol):
    """A module of this package. It may also have `plot(summary, setting)`, which replaces the bar chart."""

    TITLE: str
    PUBLISHED: Figures

    def run(self, setting: Setting) -> Figures: ...


def run_seeds(name: str, experiment: Experiment, setting: Setting, seeds: int) -> list[Figures]:
    """The figures of seeds 0 to `seeds` - 1."""
    folder = setting.cache / "seeds" / f"{name}-{_fingerprint(setting)}"
    folder.mkdir(parents=True, exist_ok=True)
    runs = []
    for seed in range(seeds):
        path = folder / f"{seed}.json"
        kept = f", kept from an earlier run in {folder}" if path.exists() else ""
        print(f"{name}: seed {seed + 1} of {seeds}{kept}", file=sys.stderr)
        if not kept:
            figures = _defined(experiment.run(replace(setting, seed=seed)))
            with replacing(path) as partial:
                partial.write_text(json.dumps(figures), encoding="utf-8")
        runs.append(json.loads(path.read_text(encoding="utf-8")))
    return runs


def summarise(runs: Sequence[Figures]) -> Summary:
    """Each figure over the seeds that have it."""
    values: dict[str, dict[str, list[float]]] = {}
    for figures in runs:
        for row, columns in figures.items():
            for column, value in columns.items():
                values.setdefault(row, {}).setdefault(column, []).append(value)
    return {row: {column: _spread(own) for column, own in columns.items()} for row, columns in values.items()}


def _spread(values: Sequence[float]) -> Spread:
    return Spread(statistics.fmean(values), statistics.stdev(values) if len(values) > 1 else 0.0)


def _defined(figures: Figures) -> Figures:
    """Without the shares of nothing, which a small run may have."""
    return {
        row: {column: float(value) for column, value in columns.items() if value is not None and math.isfinite(value)}
        for row, columns in figures.items()
    }


def _fingerprint(setting: Setting) -> str:
    """Changes with the release, the default's encoder and weights, the options and the files that they name."""
    inputs = {
        "--data": setting.data,
        "--objects": setting.objects,
        "--glove": setting.glove,
        "--visual-genome": setting.visual_genome,
    }
    stamps = {option: _stamps(option, path) for option, path in inputs.items() if path}
    digest = hashlib.sha256(repr((version("whichone"), ENCODER, setting.quick, stamps)).encode())
    for path in _files(SHIPPED_WEIGHTS):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _stamps(option: str, path: Path) -> list[tuple[str, int, int]]:
    if not path.exists():
        raise InputError(f"{option}: there is no {path}; check the path")
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in _files(path.resolve())]


def _files(path: Path) -> list[Path]:
    return [file for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
