import os
import subprocess
import sys

import numpy as np
import pytest

from whichone import InputError, SetupError
from whichone.models import Checkpoint, Models
from whichone.models.graph import Graph

TOY = Checkpoint("toy/model", "0" * 40, ("weights.txt",))


@pytest.fixture
def toy_models(tmp_path, monkeypatch):
    (tmp_path / "hub/toy/model").mkdir(parents=True)
    (tmp_path / "hub/toy/model/weights.txt").write_text("42")
    monkeypatch.setenv("WHICHONE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("WHICHONE_PRETRAINED", str(tmp_path / "hub"))
    return Models()


def copy(source, out):
    (out / "ready.txt").write_text((source / "weights.txt").read_text())


def test_an_interrupted_preparation_leaves_nothing_half_done(toy_models):
    def interrupted(source, out):
        (out / "half.txt").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        toy_models.prepared(TOY, "toy", interrupted)
    assert [path.name for path in toy_models.prepared(TOY, "toy", copy).iterdir()] == ["ready.txt"]


def test_two_processes_prepare_once(toy_models):
    script = (
        "import time; from whichone.models import Checkpoint, Models\n"
        "def prepare(source, out): print('prepared'); time.sleep(1.5); (out / 'ready').touch()\n"
        f"assert (Models().prepared({TOY!r}, 'toy', prepare) / 'ready').exists()"
    )
    processes = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert sorted(process.communicate()[0] for process in processes) == ["", "prepared\n"]
    assert [process.returncode for process in processes] == [0, 0]


def test_a_folder_that_lacks_a_file_names_it(toy_models):
    with pytest.raises(SetupError, match=r"lacks other\.txt"):
        toy_models.source(Checkpoint("toy/model", "0" * 40, ("other.txt",)))


def test_a_tilde_that_no_shell_has_expanded_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("WHICHONE_CACHE", "~/models")
    assert Models().cache == tmp_path / "models"
    with pytest.raises(InputError, match="is not a folder"):
        Models(weights="~draft")


def test_a_hub_timeout_of_years_is_cut_to_one_that_sockets_take():
    wait = "import whichone; from huggingface_hub import constants; print(constants.HF_HUB_ETAG_TIMEOUT)"
    run = subprocess.run(
        [sys.executable, "-c", wait], env=os.environ | {"HF_HUB_ETAG_TIMEOUT": "1500000000"}, capture_output=True
    )
    assert 3600 < int(run.stdout) < 2**31 / 1000


def test_an_unknown_device_lists_the_known_ones():
    with pytest.raises(InputError, match=r"abacus.*cpu"):
        Models(device="abacus")


def test_without_a_network_a_full_cache_works_and_an_empty_one_names_the_command(grounder, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    demo = [sys.executable, "-m", "whichone", "demo"]
    assert subprocess.run(demo, env=offline, capture_output=True).returncode == 0
    empty = subprocess.run(demo, env=offline | {"WHICHONE_CACHE": str(tmp_path)}, capture_output=True, text=True)
    assert empty.returncode == 2
    assert "whichone fetch" in empty.stderr
    assert len(empty.stderr.splitlines()) == 1


@pytest.mark.parametrize(("threads", "rows", "most"), [(1, 7, 3), (2, 1, 3), (3, 7, 1), (4, 9, 16)])
def test_a_split_batch_comes_back_whole_and_in_order(tmp_path, monkeypatch, threads, rows, most):
    graph = Graph(tmp_path / "none", int8=False)
    graph.save(tmp_path / "negate.onnx", y=graph.op("Neg", graph.input("x", np.float32, ["rows"])))
    monkeypatch.setenv("WHICHONE_THREADS", str(threads))
    models, batch = Models(), np.arange(rows, dtype=np.float32)
    session = models.open(tmp_path / "negate.onnx", one_thread=True)
    assert models.run_split(session, "x", batch, most=most).tolist() == (-batch).tolist()
