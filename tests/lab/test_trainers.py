import pytest

from whichone import InputError
from whichone.lab import trainers
from whichone.lab.train import likeness, spatial


@pytest.fixture
def runs(monkeypatch):
    """The names of the modules that were started, of an `all` of two whose second is interrupted the first time."""
    started = []

    def train_likeness(out, *, seed):
        started.append("likeness")
        (out / "likeness.json").write_text("{}")
        return {"seed": seed}

    def train_spatial(out, *, seed, objects=None):
        started.append("spatial")
        if started.count("spatial") == 1:
            raise KeyboardInterrupt
        (out / "spatial.json").write_text("{}")
        return {"seed": seed}

    monkeypatch.setattr(trainers, "ALL", ("likeness", "spatial"))
    monkeypatch.setattr(likeness, "train", train_likeness)
    monkeypatch.setattr(spatial, "train", train_spatial)
    return started


def test_an_interrupted_all_goes_on_and_a_finished_one_is_not_overwritten(tmp_path, runs):
    with pytest.raises(KeyboardInterrupt):
        trainers.train_modules("all", tmp_path, overwrite=False, seed=3)
    with pytest.raises(InputError, match="--overwrite"):
        trainers.train_modules("all", tmp_path, overwrite=False, seed=4)
    figures = trainers.train_modules("all", tmp_path, overwrite=False, seed=3, objects=tmp_path)
    assert (figures, runs) == ({"likeness": {"seed": 3}, "spatial": {"seed": 3}}, ["likeness", "spatial", "spatial"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["likeness.json", "spatial.json"]
    with pytest.raises(InputError, match="--overwrite"):
        trainers.train_modules("all", tmp_path, overwrite=False, seed=3)


def test_a_mistyped_path_of_a_later_module_is_named_at_once(tmp_path, runs):
    with pytest.raises(InputError, match="--objects: there is no"):
        trainers.train_modules("all", tmp_path, overwrite=False, seed=3, objects=tmp_path / "absent")
    assert runs == []
