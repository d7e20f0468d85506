"""Table 3 of Tziafas and Kasaei: a simulated arm picks what a sentence means."""

from whichone.lab.papers.experiments.setting import Figures, Setting
from whichone.lab.picking import report
from whichone.lab.picking.trials import Experiment

TITLE = "Picking: percent of trials (Tziafas and Kasaei, table 3)"
_COLUMNS = ("success", "parsing", "perception", "grasping")
# The paper prints failures; success is 100 less its percentage, which in the template rows disagrees with its counts.
PUBLISHED: Figures = {
    row: dict(zip(_COLUMNS, values, strict=True))
    for row, values in {
        "simple, grammar": (88.0, 0.0, 1.1, 9.0),
        "mixed, grammar": (78.9, 0.0, 3.3, 17.7),
        "simple, free": (84.5, 4.4, 2.2, 8.8),
        "mixed, free": (67.9, 20.0, 4.4, 6.6),
    }.items()
}

_TRIALS = 68
"""Of one seed: 17 for each of the four splits."""
_QUICK_TRIALS = 4


def run(setting: Setting) -> Figures:
    experiment = Experiment(seed=setting.seed, objects=setting.objects)
    summary = report.summarise(experiment.run(_QUICK_TRIALS if setting.quick else _TRIALS))
    return {
        split.replace("_", ", "): {name.replace("_", " "): value for name, value in figures.items()}
        for split, figures in report.rows(summary).items()
    }
