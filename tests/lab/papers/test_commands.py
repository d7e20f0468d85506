"""`train paper`, `adapt`, `--preset` and the quick runs of the first paper's experiments, through the command."""

import json
from functools import partial

import pytest
from typer.testing import CliRunner

from whichone import Frame
from whichone.apps.cli import build_app
from whichone.lab.papers.adaptation import adapting
from whichone.lab.papers.experiments import first_paper, table1
from whichone.lab.papers.training.scenes import eight_categories
from whichone.lab.sim import dataset


def whichone(*arguments):
    run = CliRunner().invoke(build_app(), [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(run.stdout)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Simulated frames stand in for the video, so that this runs without the real benchmarks."""
    folder = tmp_path_factory.mktemp("data")
    dataset.generate(folder / "washington", eight_categories(), scenes=8, seed=3)
    return folder


@pytest.fixture(scope="module")
def quick(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(first_paper, "_QUICK_FRAMES", 1)
        patch.setattr(table1, "RATES", table1.RATES[:1])
        yield partial(whichone, "reproduce", "--quick", "--data", data, "--out", out), out


def test_table1_has_every_published_row_and_the_default(quick):
    report = quick[0]("table1")
    figures = report["seeds"][0]
    assert list(figures) == [*report["published"], "our default"]
    assert figures["our default"]["Average"] > 70


def test_table2_has_every_method_and_its_projection(quick):
    report = quick[0]("table2")
    figures = report["seeds"][0]
    assert list(figures) == [*report["published"], "our default"]
    assert all(row["Rec"] > 2 * 100 / 8 for row in figures.values())
    assert (quick[1] / "table2-tsne.png").stat().st_size > 10_000


def test_data_efficiency_has_both_parsers_at_each_size(quick):
    figures = quick[0]("data-efficiency")["seeds"][0]
    assert [set(row) for row in figures.values()] == [{"soft parser", "hard parser"}] * 2


def test_train_then_adapt_then_find_and_eval(data, tmp_path, monkeypatch):
    monkeypatch.setattr(adapting, "adapt", partial(adapting.adapt, steps=300))
    trained, adapted, scenes = tmp_path / "trained", tmp_path / "adapted", data / "washington"
    assert whichone("train", "paper", "--quick", "--out", trained)["paper"]["Average"] > 20
    options = "--method", "DANN", "--no-augment", "--weights", trained, "--out", adapted
    assert whichone("adapt", "--sim", scenes, "--real", scenes, *options)["overall"]["after"] > 90
    preset = "--preset", "paper", "--weights", adapted
    figures = whichone("eval", scenes, "--given", "--failures", tmp_path / "failures.html", *preset)
    assert figures["category"]["top1"] > 80
    Frame.sample().save(tmp_path / "frame")
    assert whichone("find", tmp_path / "frame", "don't pick the red mug", *preset)["action"] is None
