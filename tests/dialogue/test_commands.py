import json
import os
from pathlib import Path

import pytest
from helpers.sample_truth import BOXES
from PIL import Image
from typer.testing import CliRunner

from whichone import Frame, InputError
from whichone.apps.cli import build_app


@pytest.fixture
def run(monkeypatch, tmp_path, models):
    """Runs a command in a folder that holds the sample as `table`, on the session's models."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("whichone.grounder.Models", lambda **_: models)
    Frame.sample().save(tmp_path / "table")
    Image.fromarray(Frame.sample().rgb).crop(BOXES["soup_can"]).save("can.png")
    return lambda *words, **options: CliRunner().invoke(build_app(), list(words), catch_exceptions=False, **options)


def test_what_is_taught_is_found_listed_exported_forgotten_and_imported(run):
    assert run("memory", "list", "--json").stdout == "[]\n"
    assert not Path(os.environ["WHICHONE_MEMORY"]).exists()
    run("teach", "my lunch", "can.png")
    run("teach", "Yellow Submarine", "table", "--which", "the banana")
    run("teach", "grub", "--means", "my lunch")
    listed = json.loads(run("memory", "list", "--json").stdout)
    assert [(word["text"], word["views"]) for word in listed] == [("grub", 0), ("my lunch", 1), ("Yellow Submarine", 1)]
    run("memory", "export", "words.json")
    with pytest.raises(InputError, match="--overwrite"):
        run("memory", "export", "words.json")
    run("memory", "forget", "yellow submarine")
    assert "Submarine" not in run("memory", "list").stdout
    run("memory", "import", "words.json", "--memory", "other.sqlite")
    found = json.loads(run("find", "table", "the yellow submarine", "--json", "--memory", "other.sqlite").stdout)
    assert found["object"]["box"] == pytest.approx(BOXES["banana"], abs=10)


@pytest.mark.parametrize("words", [("dax",), ("dax", "table"), ("dax", "can.png", "--means", "can"), ("dax", "no.png")])
def test_a_lesson_that_shows_no_one_thing_stores_nothing(run, words):
    with pytest.raises(InputError):
        run("teach", *words)
    assert not Path(os.environ["WHICHONE_MEMORY"]).exists()


def test_chat_asks_takes_a_pixel_learns_and_outlasts_a_bad_line(run):
    lines = b"the mug\r\n\n9999,1\n\xff\xfe\n110, 300\nthis is my travel mug\nquit\nthe bowl\n"
    done = run("chat", "table", "--json", input=lines)
    turns = [json.loads(line) for line in done.stdout.splitlines()]
    assert [turn["status"] for turn in turns] == ["ambiguous", "ambiguous", "found", "found"]
    assert "outside" in done.stderr
    assert run("memory", "list").stdout.startswith("my travel mug")


def test_eval_plays_each_target_of_an_ambiguous_query_and_touches_no_memory(run):
    colours = {"mug_red": "red", "mug_blue": "blue"}
    objects = [{"id": n, "box": BOXES[name], "name": "mug", "colour": colours[name]} for n, name in enumerate(colours)]
    Path("table/objects.json").write_text(json.dumps(objects))
    Path("queries.jsonl").write_text('{"scene": "table", "text": "the mug", "kind": "ambiguous", "targets": [0, 1]}')
    figures = json.loads(run("eval", ".", "--dialogue", "--given", "--wrong-answers", "1", "--json").stdout)
    assert [figures["words only"][name] for name in ("conversations", "right_object", "wrong_pick")] == [2, 100, 0]
    assert figures["words only, 100% wrong"]["right_object"] == 0
    assert not Path(os.environ["WHICHONE_MEMORY"]).exists()


def test_eval_teaches_a_set_of_photos(run):
    for name in ("banana", "soup_can"):
        photo = Image.fromarray(Frame.sample().rgb).crop(BOXES[name])
        for split, picture in (("train", photo), ("test", photo.rotate(8))):
            Path(split, name).mkdir(parents=True)
            picture.save(Path(split, name, "1.jpg"))
    figures = json.loads(run("eval", ".", "--json").stdout)["overall"]
    assert (figures["photos"], figures["top1"], figures["other_name_fits"]) == (2, 100, 0)


@pytest.mark.slow
def test_the_studies_run(run):
    pytest.importorskip("mujoco")
    assert json.loads(run("study", "look-alikes", "--scenes", "1", "--given", "--json").stdout)["pointing"][
        "right_object"
    ]
    nouns = json.loads(run("study", "made-up-nouns", "--trials", "1", "--given", "--json").stdout)
    assert nouns["made-up nouns, words only"]["mean_questions"] >= 1
    assert len(json.loads(run("study", "many-words", "--words", "5", "--repeats", "1", "--json").stdout)) == 4
