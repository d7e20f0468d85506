import numpy as np
import pytest
import torch

from whichone.base.errors import InputError
from whichone.lab.train import loop
from whichone.lab.train.segmenter import train, training
from whichone.lab.train.segmenter.batches import Views, scene_batch
from whichone.lab.train.segmenter.renders import render_shards
from whichone.perception.labels import COUNTABLE, FIXTURES, Label


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    return Views.from_shards(render_shards(tmp_path_factory.mktemp("views"), 2, seed=1))


def test_quick_run_writes_networks_that_perception_loads(tmp_path):
    figures = train(tmp_path, quick=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["outliner.onnx", "segmenter.onnx"]
    assert figures["overlap_f_given"] > 0


def test_unknown_size_is_refused(tmp_path):
    with pytest.raises(InputError, match="small"):
        train(tmp_path, size="huge")


def test_training_images_have_ids_only_on_what_is_counted_and_level_only_on_fixtures(views):
    torch.manual_seed(0)
    batch = scene_batch(views, 16, 160)
    assert torch.equal(batch.ids > 0, torch.isin(batch.labels, torch.tensor(COUNTABLE)))
    assert torch.isin(batch.labels[batch.flags[:, :1] > 0], torch.tensor(FIXTURES)).all()
    assert (batch.labels == Label.OBJECT).float().mean() > 0.01 and batch.flags[:, 0].mean() > 0.01


def test_interrupted_training_resumes_to_the_same_weights(views, tmp_path, monkeypatch):
    plan, step = training.Size(scenes=2, steps=3, batch=2, side=64, test_scenes=0), loop.Schedule.rate
    unbroken = training.fit(views, plan, 0, tmp_path / "unbroken.pt")

    def interrupted(self, done):
        if done == 2:
            raise KeyboardInterrupt
        return step(self, done)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_EVERY_S", 0)
        patch.setattr(loop.Schedule, "rate", interrupted)
        training.fit(views, plan, 0, tmp_path / "broken.pt")
    resumed = training.fit(views, plan, 0, tmp_path / "broken.pt")

    for first, second in zip(unbroken, resumed, strict=True):
        for a, b in zip(first.parameters(), second.parameters(), strict=True):
            np.testing.assert_array_equal(a.detach(), b.detach())
