import json
import subprocess
import sys

import pytest
from PIL import Image
from sample_truth import BOXES

from whichone import Frame
from whichone.apps.cli import main


@pytest.fixture
def whichone(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder, and gives its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["whichone", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return exit_.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def benchmark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmark")
    Frame.sample().save(folder / "table")
    ids = {name: number for number, name in enumerate(BOXES, 1)}
    (folder / "table/objects.json").write_text(json.dumps([{"id": ids[name], "box": BOXES[name]} for name in BOXES]))
    queries = [
        ("the banana", "name", ["banana"]),
        ("the red mug", "name", ["mug_blue"]),  # mislabelled on purpose
        ("the mug", "ambiguous", ["mug_red", "mug_blue"]),
        ("the <b>stapler</b>", "absent", ["banana"]),
        ("the scissors", "absent", []),
    ]
    lines = [
        {"scene": "table", "text": text, "kind": kind, "targets": [ids[name] for name in names]}
        for text, kind, names in queries
    ]
    (folder / "queries.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return folder


def test_find_prints_explains_and_draws(whichone, benchmark):
    code, out, _ = whichone("find", benchmark / "table", "the mug behind the red box", "--explain", "--out", "why.png")
    assert code == 0
    assert out.startswith("found")
    assert "behind" in out.split("\n\n")[1]
    assert Image.open("why.png").width > 640


@pytest.mark.parametrize(("text", "code", "status"), [("the banana", 0, "found"), ("the mug", 1, "ambiguous")])
def test_find_gives_json_and_an_exit_code(whichone, benchmark, text, code, status):
    exit_code, out, _ = whichone("find", benchmark / "table", text, "--json")
    assert (exit_code, json.loads(out)["status"]) == (code, status)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["find", "nowhere", "the mug"], "nowhere"),
        (["find", "the mug"], "sentence in quotes"),
        (["find", "{table}", "the mug", "--speaker", "above"], "above"),
        (["find", "{table}", "the mug", "--device", "abacus"], "abacus"),
        (["find", "{table}", "the mug", "--out", "why.txt"], ".png"),
        (["find", "{table}", "the mug", "--out", "nowhere/why.png"], "nowhere"),
        (["find", "{table}", "the mug " * 5000], "characters"),
        (["eval", "{table}"], "queries.jsonl"),
        (["train", "parser", "--visual-genome", "."], "--visual-genome"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(whichone, benchmark, arguments, cause):
    code, out, err = whichone(*(argument.format(table=benchmark / "table") for argument in arguments))
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize("mode", [[], ["--given"]])
def test_eval_counts_as_by_hand_and_shows_the_failures(whichone, benchmark, tmp_path, mode):
    code, out, _ = whichone("eval", benchmark, "--json", *mode)
    figures = json.loads(out)
    assert (code, figures["name"]["top1"], figures["name"]["wrong_pick"]) == (0, 50, 50)
    assert (figures["overall"]["rejects_absent"], figures["overall"]["asks_when_ambiguous"]) == (100, 100)
    page = (tmp_path / "whichone-failures.html").read_text()
    assert "2 failures in 5 queries" in page
    assert "<b>stapler" not in page


def test_a_broken_query_is_named_by_its_line(whichone, tmp_path):
    (tmp_path / "queries.jsonl").write_text('\n{"scene": "a", "text": "b"}')
    code, _, err = whichone("eval", tmp_path)
    assert code == 2
    assert "line 2: targets" in err


def test_help_loads_no_heavy_library():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "whichone", "--help"], capture_output=True, text=True
    )
    assert "find" in imports.stdout
    assert not {"numpy", "onnxruntime", "pydantic"} & {
        line.split("|")[-1].strip() for line in imports.stderr.splitlines()
    }


def test_trained_weights_load_and_are_not_overwritten_unasked(whichone, benchmark):
    for module in ("calibration", "attributes"):
        code, out, _ = whichone("train", module, "--quick", "--out", "mine", "--json")
        assert code == 0
        assert all(0 <= auc <= 1 for auc in json.loads(out)[module].values())
    assert whichone("train", "attributes", "--quick", "--out", "mine")[0] == 2
    shipped, own = (
        whichone("find", benchmark / "table", "the banana", "--json", *extra)[1]
        for extra in ([], ["--weights", "mine"])
    )
    assert json.loads(own)["candidates"][0]["object"] == json.loads(shipped)["object"]
    assert own != shipped
