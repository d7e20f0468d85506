"""Repeats an experiment over seeds, and keeps each finished seed so that an interrupted run resumes."""

import json
import math
import statistics
import sys
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from whichone.base.files import replacing
from whichone.lab.papers.experiments.keys import files_at, key_of
from whichone.lab.papers.experiments.setting import Figures, Setting, Spread, Summary
from whichone.models.encoder import DEFAULT_ENCODER
from whichone.models.store import SHIPPED_WEIGHTS


class Experiment(Protocol):
    """A module of this package. It may also have `plot(summary, setting)`, which replaces the bar chart."""

    TITLE: str
    PUBLISHED: Figures

    def run(self, setting: Setting) -> Figures: ...


def run_seeds(name: str, experiment: Experiment, setting: Setting, seeds: int) -> list[Figures]:
    """The figures of seeds 0 to `seeds` - 1."""
    folder = setting.cache / "seeds" / f"{name}-{_key(setting)}"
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


def _key(setting: Setting) -> str:
    weights = [zlib.crc32(path.read_bytes()) for path in files_at(SHIPPED_WEIGHTS)]
    inputs = {option: getattr(setting, option) for option in ("data", "objects", "glove", "visual_genome")}
    return key_of(DEFAULT_ENCODER.name, weights, setting.quick, **inputs)
