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


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"text": "the\u2028mug", "target": ["mug"]}\n{"text": "the mug"}'.encode(), "line 2: target"),
        ('{"text": "le café", "target": ["café"]}'.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(grounder, tmp_path, content, cause):
    (tmp_path / "own.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        score_commands(grounder.parts.parser, tmp_path)
