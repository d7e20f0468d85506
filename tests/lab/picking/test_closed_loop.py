"""Sentences to motions, through the real models."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from whichone.apps.cli import build_app
from whichone.base.errors import InputError
from whichone.lab.picking import report
from whichone.lab.picking.cell import Cell, Setup
from whichone.lab.picking.film import filming
from whichone.lab.picking.judge import Failure, Judge
from whichone.lab.picking.session import Session
from whichone.lab.picking.tasks import Difficulty, Wording
from whichone.lab.picking.trials import Experiment, Trial
from whichone.lab.sim import Catalogue, Placement, Viewpoint

RED_MUG, BLUE_MUG, BOWL = range(3)


@pytest.fixture
def cell():
    def one(category, colour):
        return next(item for item in Catalogue.procedural().by_category()[category] if item.colours == (colour,))

    things = [("mug", "red", 0.22, -0.02), ("mug", "blue", 0.08, 0.12), ("bowl", "green", -0.05, -0.07)]
    placements = tuple(Placement.upright(one(category, colour), x, y) for category, colour, x, y in things)
    return Cell(Setup(placements, Viewpoint.looking_at(distance_m=0.8, pitch_deg=50)))


def say(session, cell, text, *answers):
    remaining = iter(answers)
    return session.carry_out(cell.photograph()[0], text, lambda result: next(remaining, None))


def test_the_answer_to_its_question_decides_what_it_lifts(grounder, cell, tmp_path):
    undersides_m = cell.undersides_m()
    with filming(tmp_path / "pick.gif") as film:
        outcome = say(Session(grounder, cell, film), cell, "pick up the mug", "the blue one")
    assert (outcome.questions, cell.lifted(undersides_m)) == (1, [BLUE_MUG])
    assert [path.name for path in tmp_path.glob("*.gif")] == ["pick.gif"]
    assert Image.open(tmp_path / "pick.gif").n_frames > 30


@pytest.mark.parametrize("text", ["don't pick up the red mug", "where is the red mug?", "pick up the mug"])
def test_a_prohibition_a_question_or_an_unanswered_doubt_moves_nothing(grounder, cell, text):
    assert say(Session(grounder, cell), cell, text).done is None
    assert cell.world.data.time < 1.5  # the settling alone


def test_it_means_what_was_just_lifted(grounder, cell):
    session = Session(grounder, cell)
    say(session, cell, "pick up the red mug")
    session.free_the_hand()
    assert say(session, cell, "put it left of the bowl").done == "place"
    mug, _, bowl = cell.world.placements
    assert mug.points_m[:, 0].max() < bowl.points_m[:, 0].min()
    assert mug.is_upright and mug.points_m[:, 2].min() == pytest.approx(0, abs=0.002)


def test_two_steps_are_carried_out_and_what_covers_an_object_is_set_aside_first(grounder):
    groups = Catalogue.procedural().by_category()
    sponge, apple, can = (groups[name][0] for name in ("sponge", "apple", "can"))
    placements = (
        Placement.upright(sponge, 0.15, 0),
        Placement.upright(apple, 0.15, 0, z_m=sponge.body.size_m[2]),
        Placement.upright(can, -0.02, 0.1),
        Placement.upright(groups["bowl"][0], -0.16, -0.06),
    )
    cell = Cell(Setup(placements, Viewpoint.looking_at(distance_m=0.85, pitch_deg=50)))
    outcome = say(Session(grounder, cell), cell, "put the can in the bowl, then pick up the sponge")
    sponge, apple, can, bowl = cell.world.placements
    assert (outcome.refusal, outcome.removals) == (None, 1)
    assert np.linalg.norm(can.centre_m[:2] - bowl.centre_m[:2]) < 0.05
    assert sponge.points_m[:, 2].min() > 0.05 and apple.points_m[:, 2].min() < 0.003


def test_go_to_turns_the_cart_towards_the_object(grounder, cell):
    assert say(Session(grounder, cell), cell, "go to the red mug").done == "go_to"
    ahead_m, left_m, *_ = np.linalg.inv(cell.base_to_world) @ (*cell.world.placements[RED_MUG].centre_m, 1)
    assert ahead_m >= 0.68 and abs(left_m) < 0.03


def test_the_command_reports_success_in_percent_and_resumes_from_its_file(tmp_path):
    def run(*options):
        command = ["sim", "pick", "--split", "simple", "--rows", "480", "--json", "--out", str(log), *options]
        return CliRunner().invoke(build_app(), command)

    log = tmp_path / "trials.jsonl"
    run("--trials", "1")
    log.write_text(log.read_text().replace('"message": "', '"message": "kept '))
    summary = json.loads(run("--trials", "2").stdout)
    assert set(summary["splits"]) == {"simple_grammar", "simple_free"}
    assert summary["success"] == 100 - 50 * len(summary["failures"])
    assert ["kept" in line for line in log.read_text().splitlines()] == [False, True, False]
    assert "other options" in str(run("--trials", "2", "--place", "bin").exception)


def test_the_judge_counts_a_lift_of_anything_but_the_target_as_a_wrong_object():
    task = Experiment(rows_px=480, two_steps=True).task(0)
    judge, (first, second) = Judge(task), task.steps
    assert task.text.count(first.target.item.category) and first.landmark not in (first.target, second.target)
    with judge.witness(0, False):
        task.cell.world.move(first.target.id - 1, np.add(first.target.placement.origin_m, (0, 0, 0.1)))
    assert not (judge.moved_a_wrong_object(None) or judge.pushed_another())
    with judge.witness(1, False):
        task.cell.world.move(first.landmark.id - 1, np.add(first.landmark.placement.origin_m, (0, 0, 0.1)))
    assert judge.moved_a_wrong_object(None)


def test_figures_are_shares_of_each_split():
    good = Trial(0, Difficulty.SIMPLE, Wording.FREE, "colour", "", "mug", "found", 0, None, ("mug",), False, None)
    wrong = replace(good, difficulty=Difficulty.MIXED, questions=2, wrong_object=True, failure=Failure.PERCEPTION)
    summary = report.summarise([good, good, replace(good, difficulty=Difficulty.MIXED), wrong])
    assert (summary["success"], summary["wrong_object"], summary["asked"]) == (75, 25, 25)
    assert summary["splits"]["mixed_free"]["perception"] == 50


@pytest.mark.parametrize(("name", "cause"), [("pick.txt", r"\.mp4 or \.gif"), ("missing/pick.mp4", "no folder")])
def test_a_video_that_cannot_be_written_is_refused_before_any_work(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause), filming(tmp_path / name):
        pytest.fail("the work began")
