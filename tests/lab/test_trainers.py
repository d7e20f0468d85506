import pytest

from whichone import InputError
from whichone.lab import trainers
from whichone.lab.train import likeness, spatial


def test_an_interrupted_all_goes_on_and_a_finished_one_is_not_overwritten(tmp_path, monkeypatch):
    runs = []

    def trainer(name):
        def train(out, *, seed):
            runs.append(name)
            if runs == ["likeness", "spatial"]:
                raise KeyboardInterrupt
            (out / f"{name}.json").write_text("{}")
            return {"seed": seed}

        return train

    monkeypatch.setattr(trainers, "ALL", ("likeness", "spatial"))
    monkeypatch.setattr(likeness, "train", trainer("likeness"))
    monkeypatch.setattr(spatial, "train", trainer("spatial"))
    with pytest.raises(KeyboardInterrupt):
        trainers.train_modules("all", tmp_path, overwrite=False, seed=3)
    with pytest.raises(InputError, match="--overwrite"):
        trainers.train_modules("all", tmp_path, overwrite=False, seed=4)
    figures = trainers.train_modules("all", tmp_path, overwrite=False, seed=3)
    assert (figures, runs) == ({"likeness": {"seed": 3}, "spatial": {"seed": 3}}, ["likeness", "spatial", "spatial"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["likeness.json", "spatial.json"]
    with pytest.raises(InputError, match="--overwrite"):
        trainers.train_modules("all", tmp_path, overwrite=False, seed=3)
