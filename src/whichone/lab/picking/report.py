"""The figures of a run of trials, in the layout of Table 3 of Tziafas and Kasaei."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from whichone.lab.picking.judge import Failure
from whichone.lab.picking.trials import Trial

_COLUMNS = ("success", "at_once", *Failure, "wrong_object", "pushed", "cleared", "asked")


def summarise(trials: Sequence[Trial]) -> dict[str, Any]:
    """Every figure but `trials` is a percentage of the trials."""
    splits: dict[str, list[Trial]] = {}
    for trial in trials:
        splits.setdefault(f"{trial.difficulty}_{trial.wording}", []).append(trial)
    return {
        **_figures(trials),
        "splits": {name: _figures(members) for name, members in splits.items()},
        "failures": [asdict(trial) for trial in trials if trial.failure],
    }


def rows(summary: dict[str, Any]) -> dict[str, dict[str, float]]:
    """For a table: each split, then all together."""
    return summary["splits"] | {"all": {name: summary[name] for name in ("trials", *_COLUMNS)}}


def _figures(trials: Sequence[Trial]) -> dict[str, float]:
    counts = {
        "success": sum(trial.failure is None for trial in trials),
        "at_once": sum(trial.failure is None and not trial.failed_attempts for trial in trials),
        **{failure.value: sum(trial.failure == failure for trial in trials) for failure in Failure},
        "wrong_object": sum(trial.wrong_object for trial in trials),
        "pushed": sum(trial.pushed_another for trial in trials),
        "cleared": sum(trial.removals > 0 for trial in trials),
        "asked": sum(trial.questions > 0 for trial in trials),
    }
    return {"trials": len(trials)} | {name: round(100 * count / len(trials), 1) for name, count in counts.items()}
