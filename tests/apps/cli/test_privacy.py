"""Nothing is reported to anyone, and no text steers the terminal."""

import io
import json
import os
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from tqdm import tqdm

from whichone import Frame, InputError
from whichone.base.terminal import PrintableStream

STEERING = "\x1b]0;title\x07\x1b[2J\x9b2J\r\x08\x7f\u202e"
SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")


def controls_in(text):
    return {one for one in text if unicodedata.category(one) in ("Cc", "Cf", "Cs")} - {"\n"}


@pytest.mark.parametrize(
    "arguments",
    [
        ["find", "scene", f"the {STEERING} mug", "--explain"],
        ["find", "scene", "the mug", "--camera", "camera.json"],
        ["find", f"scene{STEERING}", "the mug"],
        ["find", "scene", "the mug", f"--{STEERING}"],
        ["find", "scene", "the mug", "--out", f"{STEERING}.png"],
        ["demo", f"the {STEERING} mug"],
        ["eval", "set", "--given"],
        ["memory", "list", "--memory", f"\udc9b{STEERING}"],
    ],
)
def test_control_characters_are_spelled_out(whichone, benchmark, arguments):
    shutil.copytree(benchmark, "set")
    shutil.copytree(benchmark / "table", "scene")
    lens = {"distortion_model": STEERING, "distortion_coefficients": [0.1, 0, 0, 0, 0]}
    Path("camera.json").write_text(json.dumps(json.loads(Path("scene/camera.json").read_text()) | lens))
    query = {"scene": "table", "text": "the banana", "kind": STEERING, "targets": [1]}
    Path("set/queries.jsonl").write_text(json.dumps(query))
    _, out, err = whichone(*arguments)
    bars = "\r" if arguments[0] == "eval" else ""
    assert controls_in(out) | (controls_in(err) - set(bars)) == set()
    assert "1b" in out + err


def test_json_keeps_the_text_as_it_was_given(whichone, benchmark):
    _, out, _ = whichone("find", benchmark / "table", text := f"the {STEERING} mug", "--json")
    assert (controls_in(out), json.loads(out)["text"]) == (set(), text)


def test_an_error_is_one_printable_line_in_python_too():
    with pytest.raises(InputError) as raised:
        Frame.load(f"no\n{STEERING}")
    assert str(raised.value).isprintable()


def test_progress_bars_still_redraw_their_line():
    screen = io.StringIO()
    list(tqdm(range(2), "name\r\x07", file=PrintableStream(screen, progress_bars=True)))
    assert screen.getvalue().startswith("\rname\\u000d\\u0007")
    assert controls_in(screen.getvalue()) == {"\r"}


def without_switches():
    return {name: value for name, value in os.environ.items() if name not in (*SWITCHES, "XDG_CACHE_HOME")}


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "whichone", "demo"],
        ["-c", "from whichone.models.minilm import MiniLM, Models; Models().get(MiniLM)"],
    ],
)
def test_a_run_leaves_no_telemetry_in_the_home_folder(grounder, tmp_path, arguments):
    environment = without_switches() | {"HOME": str(tmp_path), "WHICHONE_CACHE": str(grounder.models.cache)}
    subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("switch", SWITCHES)
def test_a_switch_that_the_user_set_is_kept(switch):
    script = f"import os, whichone; print(*map(os.environ.get, {SWITCHES}))"
    printed = subprocess.check_output([sys.executable, "-c", script], env=without_switches() | {switch: "0"}, text=True)
    assert printed.split() == ["0" if name == switch else "1" for name in SWITCHES]
