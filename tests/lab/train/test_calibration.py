import json

import numpy as np
import pytest
from scipy.special import softmax

from whichone import Frame, Grounder, InputError
from whichone.lab.evaluation.benchmark import BenchmarkScene, Places
from whichone.lab.train.calibration import Regression, sources_of, train
from whichone.lab.train.calibration_priors import PRIORS
from whichone.models.calibration import CALIBRATION_FILE, shipped_calibration

PRIOR = np.array([value for numbers in PRIORS.values() for value in numbers.values()])


class Choice:
    """Stands for a query whose log-probabilities are known."""

    is_open = False

    def __init__(self, logits, answer):
        self.logits, self.right = logits, np.arange(len(logits)) == answer

    def log_probabilities(self):
        return self.logits


def test_the_regression_recovers_the_number_that_made_the_answers_and_leaves_the_others():
    rng, count = np.random.default_rng(0), 1500
    slopes = np.zeros((count, 3, len(PRIOR)))
    slopes[..., 0] = rng.normal(size=(count, 3))
    cases = [Choice(np.zeros(3), rng.choice(3, p=softmax(1.2 * own[:, 0]))) for own in slopes]
    problem = Regression.of(cases, slopes.reshape(-1, len(PRIOR)), PRIOR)
    moved = problem.solved(np.ones(count, bool)) - PRIOR
    assert moved[0] == pytest.approx(1.2, abs=0.25)
    assert not moved[1:].any()
    assert np.array_equal(problem.solved(np.zeros(count, bool)), PRIOR)


def test_a_source_is_the_last_word_of_a_name(tmp_path):
    def sources(*names):
        return sources_of("set", [BenchmarkScene(tmp_path / name, [], [], Places()) for name in names])

    assert sources("osd-test3", "ocid-16-51", "bin-arc-0", "robot-ur5-1") == ["osd", "ocid", "arc", "ur5"]
    assert sources("scene-01", "scene-03") == ["set 0", "set 1"]


def test_at_most_a_hundred_numbers_are_fitted_and_those_are_shipped():
    assert len(PRIOR) <= 100
    assert {key: set(own) for key, own in PRIORS.items()} == {
        key: set(own) for key, own in shipped_calibration().items()
    }


def test_two_benchmarks_of_one_name_are_refused(tmp_path):
    for folder in (benchmarks := [tmp_path / "kitchen/test", tmp_path / "garage/test"]):
        (folder / "scene").mkdir(parents=True)
        (folder / "scene/objects.json").write_text("[]")
        (folder / "queries.jsonl").write_text('{"scene": "scene", "text": "the mug", "targets": []}')
    with pytest.raises(InputError, match="give each its own"):
        train(tmp_path, benchmarks=benchmarks)


def test_a_calibration_of_another_version_is_refused_and_the_named_command_replaces_it(tmp_path):
    (tmp_path / CALIBRATION_FILE).write_text(json.dumps({"name": {"bias": 2.4}}))
    with pytest.raises(InputError, match="train calibration"):
        Grounder(weights=tmp_path)
    assert train(tmp_path, quick=True)["simulated queries"] > 0
    assert json.loads((tmp_path / CALIBRATION_FILE).read_bytes()) != PRIORS
    assert Grounder(weights=tmp_path).look(Frame.sample()).find("the banana").status == "found"
