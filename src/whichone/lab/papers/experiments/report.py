"""Runs an experiment by name, and writes its table, its figures and its plot."""

import json
from dataclasses import dataclass
from importlib import import_module
from typing import cast

from whichone.base.files import replacing
from whichone.lab.papers.experiments.bars import bar_chart
from whichone.lab.papers.experiments.runner import Experiment, run_seeds, summarise
from whichone.lab.papers.experiments.setting import Setting
from whichone.lab.papers.experiments.tables import markdown


@dataclass(frozen=True)
class Report:
    markdown: str
    json: str


def experiment_called(name: str) -> Experiment:
    return cast(Experiment, import_module(f"{__package__}.{name.replace('-', '_')}"))


def reproduce(name: str, experiment: Experiment, setting: Setting, seeds: int) -> Report:
    """Writes NAME.md, NAME.json and NAME.png in `setting.out`."""
    runs = run_seeds(name, experiment, setting, seeds)
    summary, title, published = summarise(runs), experiment.TITLE, experiment.PUBLISHED
    record = {
        "name": name,
        "title": title,
        "quick": setting.quick,
        "figures": {row: {column: one._asdict() for column, one in own.items()} for row, own in summary.items()},
        "published": published,
        "seeds": runs,
    }
    report = Report(markdown(title, summary, published, seeds=seeds, quick=setting.quick), json.dumps(record, indent=1))
    own_plot = getattr(experiment, "plot", None)
    figure = own_plot(summary, setting) if own_plot else bar_chart(title, summary, published)
    with (
        replacing(setting.out / f"{name}.md") as table,
        replacing(setting.out / f"{name}.json") as figures,
        replacing(setting.out / f"{name}.png") as plot,
    ):
        table.write_text(report.markdown, encoding="utf-8")
        figures.write_text(report.json + "\n", encoding="utf-8")
        figure.savefig(plot, dpi=130)
    return report
