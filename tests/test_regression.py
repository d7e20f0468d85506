"""Floors well under today's figures, so that a broken stage cannot pass unnoticed."""

import numpy as np

from whichone import Frame
from whichone.base.boxes import box_ious
from whichone.lab.evaluation.benchmark import load_benchmark, true_objects
from whichone.lab.evaluation.grounding import Setting, figures, run_benchmark


def test_tabletop_end_to_end(shared):
    scores = figures(run_benchmark(load_benchmark(shared / "data/tabletop", ["ucn-*", "deepim-*"]), Setting()))
    assert scores["top1"] >= 70
    assert scores["rejects_absent"] >= 65
    assert scores["wrong_pick"] <= 10


def test_a_relation_on_a_real_frame(shared, grounder):
    folder = shared / "data/tabletop/ucn-0"
    found = grounder.look(Frame.load(folder)).find("the bowl beside the can of soup").object
    white_bowl = next(thing for thing in true_objects(folder) if (thing.name, thing.colour) == ("bowl", "white"))
    assert box_ious(np.array([found.box], float), np.array([white_bowl.box]))[0, 0] > 0.5
