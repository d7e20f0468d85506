import json

import pytest

from whichone.base.errors import InputError
from whichone.lab.evaluation.commands import score_commands


def test_each_sentence_is_right_silently_wrong_or_not_understood(grounder, tmp_path):
    rows = [
        {"text": "put the knives on the bed", "target": ["knife"], "action": "place", "destination": ["bed"]},
        {"text": "put the mug on the bed", "target": ["mug"], "action": "place", "destination": ["desk"]},
        {"text": "pick up the blue mug", "target": ["mug"], "action": "pick", "colours": ["red"]},
        {"text": "pick up the mug tomorrow", "target": ["mug"], "action": "pick"},
    ]
    (tmp_path / "own.jsonl").write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)), encoding="utf-8")
    figures = score_commands(grounder.parts.parser, tmp_path)["own"]
    assert [figures[name] for name in ("understood", "destination", "all_right", "silently_wrong")] == [75, 50, 25, 50]


def test_a_bad_row_is_named(grounder, tmp_path):
    (tmp_path / "own.jsonl").write_text('{"text": "the mug", "target": ["mug"]}\n{"text": "the mug"}')
    with pytest.raises(InputError, match=r"line 2.*target"):
        score_commands(grounder.parts.parser, tmp_path)
