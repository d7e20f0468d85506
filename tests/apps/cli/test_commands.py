import json
import subprocess
import sys

import pytest
from PIL import Image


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


def test_naming_the_suction_cup_asks_for_its_grasps(whichone, benchmark):
    assert "grasp: suction" in whichone("find", benchmark / "table", "the red box", "--gripper", "suction")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["find", "nowhere", "the mug"], "nowhere"),
        (["find", "the mug"], "sentence in quotes"),
        (["find", "{table}", "the mug", "--speaker", "above"], "above"),
        (["find", "{table}", "the mug", "--wrong-pick-cost", "0"], "wrong_pick_cost"),
        (["find", "{table}", "the mug", "--device", "abacus"], "abacus"),
        (["find", "{table}", "the mug", "--out", "why.txt"], ".png"),
        (["find", "{table}", "the mug", "--out", "nowhere/why.png"], "nowhere"),
        (["find", "{table}", "the mug " * 5000], "characters"),
        (["eval", "{table}"], "queries.jsonl"),
        pytest.param(["train", "parser", "--visual-genome", "."], "--visual-genome", marks=pytest.mark.slow),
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


@pytest.mark.slow
def test_trained_weights_load_and_are_not_overwritten_unasked(whichone, benchmark):
    code, out, _ = whichone("train", "attributes", "--quick", "--out", "mine", "--json")
    assert code == 0
    assert all(0 <= auc <= 1 for auc in json.loads(out)["attributes"].values())
    assert whichone("train", "attributes", "--quick", "--out", "mine")[0] == 2
    shipped, own = (
        whichone("find", benchmark / "table", "the yellow banana", "--json", *extra)[1]
        for extra in ([], ["--weights", "mine"])
    )
    assert json.loads(own)["candidates"][0]["object"] == json.loads(shipped)["object"]
    assert own != shipped


@pytest.mark.parametrize(
    "content", [None, "notes.txt", "paper.npz", "run/parser.onnx", "lexicon.npz", "calibration.json"]
)
def test_weights_that_replace_nothing_or_are_damaged_are_refused(whichone, benchmark, tmp_path, content):
    (tmp_path / "mine/run").mkdir(parents=True)
    if content:
        (tmp_path / "mine" / content).write_text('{"fx": 600}')
    code, out, err = whichone("find", benchmark / "table", "the banana", "--weights", "mine")
    assert (code, out) == (2, "")
    assert "whichone train" in err


@pytest.mark.parametrize(
    ("synonyms", "cause"),
    [
        ([("stop", "banana")], "another name"),
        ([("leftmost", "banana")], "another name"),
        ([("wug", "Wug!")], "itself"),
        ([("wug", "dax"), ("dax", "blicket"), ("blicket", "wug")], "itself"),
        ([("mug", "cuppa")], "itself"),
        ([("Cuppa", "bowl")], "already means 'mug'"),
        ([("wug", "bowl"), ("wug", "box")], "already means 'bowl'"),
    ],
)
def test_an_import_obeys_the_rules_of_teaching_or_stores_nothing(whichone, tmp_path, synonyms, cause):
    def imported(*pairs):
        words = [{"text": text, "kind": "synonym", "means": means} for text, means in pairs]
        (tmp_path / "words.json").write_text(json.dumps({"whichone_memory": 1, "words": words}))
        return whichone("memory", "import", "words.json")

    assert imported(("cuppa", "mug"))[0] == 0
    before = (tmp_path / "memory.sqlite").read_bytes()
    code, _, err = imported(("nana", "banana"), *synonyms)
    assert (code, (tmp_path / "memory.sqlite").read_bytes()) == (2, before)
    assert cause in err
