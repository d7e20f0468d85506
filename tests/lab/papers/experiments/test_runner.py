"""The runner and its writers, on an experiment whose figures are known."""

import json
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from PIL import Image

from whichone.base.errors import InputError
from whichone.lab.papers.experiments import runner
from whichone.lab.papers.experiments.report import reproduce
from whichone.lab.papers.experiments.setting import Setting

SCORES = (70.0, 80.0, 96.0)


@dataclass
class Known:
    TITLE = "Known figures"
    PUBLISHED: dict = field(default_factory=lambda: {"ours": {"score": 75.5}, "theirs": {"score": 60}})
    stop_at: int | None = None
    seeds_run: list = field(default_factory=list)

    def run(self, setting):
        if setting.seed == self.stop_at:
            raise KeyboardInterrupt
        self.seeds_run.append(setting.seed)
        return {
            "ours": {"trials": 8, "score": np.float32(SCORES[setting.seed]), "auc": [np.nan, 0.5, 0.7][setting.seed]}
        }


@pytest.fixture
def setting(tmp_path):
    (tmp_path / "words.txt").write_text("mug 0.1 0.2\n")
    return Setting(0, False, tmp_path / "out/cache", tmp_path / "out", glove=tmp_path / "words.txt")


def test_mean_and_spread_stand_beside_the_published_values(setting):
    reproduce("known", Known(), setting, 3)
    figures = json.loads((setting.out / "known.json").read_text())["figures"]["ours"]
    assert figures["score"] == pytest.approx({"mean": np.mean(SCORES), "sd": np.std(SCORES, ddof=1)})
    table = (setting.out / "known.md").read_text(encoding="utf-8").splitlines()
    assert "| ours | 8 | 82.0 ± 13.1 (75.5) | 0.600 ± 0.141 |" in table
    assert "| theirs |  | (60) |  |" in table
    assert np.ptp(np.asarray(Image.open(setting.out / "known.png"))) > 0


def test_an_interrupted_run_writes_no_table_and_resumes(setting):
    with pytest.raises(KeyboardInterrupt):
        reproduce("known", Known(stop_at=2), setting, 3)
    assert [path.name for path in setting.out.iterdir()] == ["cache"]
    resumed = reproduce("known", experiment := Known(), setting, 3)
    assert experiment.seeds_run == [2]
    assert resumed == reproduce("known", Known(), replace(setting, cache=setting.out / "fresh"), 3)


@pytest.mark.parametrize("change", ["name", "quick", "option", "file", "encoder", "weights"])
def test_a_kept_seed_serves_only_the_same_run(setting, change, monkeypatch, tmp_path):
    runner.run_seeds("known", Known(), setting, 1)
    if change == "file":
        setting.glove.write_text("mug 0.1 0.25\n")
    elif change == "encoder":
        monkeypatch.setattr(runner.DEFAULT_ENCODER, "name", "another")
    elif change == "weights":
        monkeypatch.setattr(runner, "SHIPPED_WEIGHTS", tmp_path)
    setting = replace(setting, **{"quick": {"quick": True}, "option": {"glove": None}}.get(change, {}))
    runner.run_seeds("other" if change == "name" else "known", experiment := Known(), setting, 1)
    assert experiment.seeds_run == [0]


def test_a_mistyped_path_is_named_before_anything_is_written(setting, tmp_path):
    with pytest.raises(InputError, match="--objects: there is no"):
        reproduce("known", Known(), replace(setting, objects=tmp_path / "absent"), 1)
    assert not setting.out.exists()
