"""The real benchmarks, with floors two or three points under docs/results.md. Raise them with the figures."""

import numpy as np
import pytest

from whichone import Frame
from whichone.base.boxes import box_ious
from whichone.lab.evaluation.benchmark import load_benchmark, true_objects
from whichone.lab.evaluation.commands import score_commands
from whichone.lab.evaluation.grounding import Setting, figures, run_benchmark


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "given", "top1", "answered", "wrong_pick", "rejects_absent"),
    [
        ("tabletop", False, 90.5, 76.5, 3.5, 87.0),
        ("workplaces", False, 69.0, 53.0, 7.0, 84.0),
        ("blocks", True, 75.0, 56.0, 6.5, None),
    ],
)
def test_no_figure_falls(shared, name, given, top1, answered, wrong_pick, rejects_absent):
    scores = figures(run_benchmark(load_benchmark(shared / "data" / name), Setting(given=given)))
    assert scores["top1"] >= top1
    assert scores["answered"] >= answered
    assert scores["wrong_pick"] <= wrong_pick
    assert rejects_absent is None or scores["rejects_absent"] >= rejects_absent


@pytest.mark.slow
def test_what_people_say_is_parsed(shared, grounder):
    scores = score_commands(grounder.parts.parser, shared / "data/commands")
    floors = {"alfred_goals": 89, "alfred_steps": 87, "huric": 85, "gpsr": 87.5, "dukes": 89.5, "nr3d": 89}
    assert [name for name, floor in floors.items() if scores[name]["all_right"] < floor] == []


def test_a_relation_on_a_real_frame(shared, grounder):
    folder = shared / "data/tabletop/ucn-0"
    found = grounder.look(Frame.load(folder)).find("the bowl beside the can of soup").object
    white_bowl = next(thing for thing in true_objects(folder) if (thing.name, thing.colour) == ("bowl", "white"))
    assert box_ious(np.array([found.box], float), np.array([white_bowl.box]))[0, 0] > 0.5
