"""The quick runs of the experiments on whichone's default, through the command."""

import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from whichone import Frame, InputError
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


def test_attributes_are_scored_for_both_models_with_visual_genome_added(shared, tmp_path):
    (genome := tmp_path / "genome").mkdir()
    Image.fromarray(Frame.sample().rgb).save(genome / "1.jpg")
    region = {"x": 100, "y": 100, "w": 80, "h": 80, "attributes": ["red"]}
    (genome / "attributes.json").write_text(json.dumps([{"image_id": 1, "attributes": [region]}]))
    figures = quick_figures("attributes", tmp_path, "--data", shared / "data", "--visual-genome", genome)
    assert figures["mean of colour"]["whichone"] > 0.8
    assert 0 < figures["mean of colour"]["one-vs-all"] < 1


def test_an_experiment_on_real_frames_asks_for_them(tmp_path):
    with pytest.raises(InputError, match="tabletop/ with --data"):
        quick_figures("attributes", tmp_path)
