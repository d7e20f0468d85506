"""The quick runs of the experiments on whichone's default, through the command."""

import json

from typer.testing import CliRunner

from whichone.apps.cli import build_app


def quick_figures(name, out, *options):
    arguments = ["reproduce", name, "--quick", "--json", "--out", out, *options]
    run = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert {path.suffix for path in out.glob(f"{name}.*")} == {".md", ".json", ".png"}
    return json.loads(run.stdout)["seeds"][0]


def test_table3_accounts_for_every_trial_of_every_published_split(tmp_path):
    figures = quick_figures("table3", tmp_path)
    assert list(figures) == [*json.loads((tmp_path / "table3.json").read_text())["published"], "all"]
    assert all(
        sum(row[name] for name in ("success", "parsing", "perception", "grasping")) == 100 for row in figures.values()
    )
    assert figures["all"]["success"] >= 50


def test_table4_tells_true_texts_from_false_ones(tmp_path):
    figures = quick_figures("table4", tmp_path)
    assert min(figures["whichone"].values()) > 50
    assert set(figures["SigLIP, whole image"]) == {"visual", "spatial"}


def test_attributes_single_out_an_unknown_object(tmp_path):
    figures = {row: sum(columns.values()) for row, columns in quick_figures("unknown", tmp_path).items()}
    assert figures["with the attribute factor"] > 2 * figures["without the attribute factor"]
