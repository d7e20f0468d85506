import json
import sys

import pytest
from helpers.sample_truth import BOXES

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
