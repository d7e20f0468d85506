import json
import os
import shutil
import signal
import subprocess
import sys
import time

import filelock
import numpy as np
import pytest
from helpers.sim_things import write_objects
from PIL import Image

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.lab.evaluation.benchmark import load_benchmark
from whichone.lab.evaluation.grounding import Setting, run_benchmark
from whichone.lab.sim import Catalogue
from whichone.lab.sim.dataset import generate

CATALOGUE = Catalogue.procedural()
SCENES = 4


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def command(out, *options):
    return [sys.executable, "-m", "whichone", "sim", "generate", str(out), *map(str, options)]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    out = tmp_path_factory.mktemp("reference")
    generate(out, CATALOGUE, scenes=SCENES, seed=5)
    return out


@pytest.fixture
def copy(reference, tmp_path):
    return shutil.copytree(reference, tmp_path / "copy")


def test_the_output_is_a_benchmark_whose_files_agree(reference):
    scenes = load_benchmark(reference)
    assert len(scenes) == SCENES
    for scene in scenes:
        instances = np.asarray(Image.open(scene.folder / "instances.png"))
        assert Frame.load(scene.folder).depth_m.shape == instances.shape
        assert set(np.unique(instances)) == {0, *(thing.id for thing in scene.objects)}
        for thing in scene.objects:
            rows, columns = np.nonzero(instances == thing.id)
            assert thing.box == (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
        nameable = json.loads((scene.folder / "scene_graph.json").read_text())["nameable"]
        assert {target for query in scene.queries for target in query.targets} <= set(nameable)
    for line in (reference / "queries.jsonl").read_text().splitlines():
        query = json.loads(line)
        assert query["steps"][-1]["objects"] == query["targets"]
        assert query["program"]["target"]["type"] == "Phrase"
        assert "name" in {label for _, label in query["tags"]}


def test_a_killed_run_resumes_on_two_workers_to_the_same_bytes(reference, tmp_path):
    out = tmp_path / "out"
    with subprocess.Popen(
        command(out, "--scenes", 1000, "--seed", 5, "--workers", 1), stderr=subprocess.DEVNULL
    ) as run:
        while not (out / "scene-000000").exists() and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.SIGKILL)
    resumed = subprocess.run(
        command(out, "--scenes", SCENES, "--seed", 5, "--workers", 2, "--json"), capture_output=True, check=True
    )
    assert json.loads(resumed.stdout)["made"] < SCENES
    assert contents(out) == contents(reference)


def test_ray_writes_the_same_bytes(reference, tmp_path, ray_address):
    generate(tmp_path / "out", CATALOGUE, scenes=SCENES, seed=5, ray_address=ray_address)
    assert contents(tmp_path / "out") == contents(reference)


def test_only_missing_scenes_are_made(reference, copy):
    shutil.rmtree(copy / "scene-000002")
    assert generate(copy, CATALOGUE, scenes=SCENES, seed=5).made == 1
    assert generate(copy, CATALOGUE, scenes=SCENES, seed=5).made == 0
    assert contents(copy) == contents(reference)


@pytest.mark.parametrize(
    "change", [{"seed": 6}, {"scenes": 2}, {"catalogue": CATALOGUE.split("test")}, {"varied_wording": True}]
)
def test_another_run_is_not_overwritten_unasked(reference, copy, change):
    with pytest.raises(InputError, match="--overwrite"):
        generate(copy, **{"catalogue": CATALOGUE, "scenes": SCENES, "seed": 5, **change})
    assert contents(copy) == contents(reference)


def test_overwrite_replaces_the_scenes_and_keeps_the_users_files(reference, copy):
    (copy / "notes.txt").write_text("mine")
    generate(copy, CATALOGUE, scenes=1, seed=6, overwrite=True)
    assert [scene.folder.name for scene in load_benchmark(copy)] == [path.name for path in copy.glob("scene-*")]
    assert (copy / "scene-000000/color.png").read_bytes() != (reference / "scene-000000/color.png").read_bytes()
    assert (copy / "notes.txt").read_text() == "mine"


def test_a_folder_of_other_files_is_refused_even_with_overwrite(tmp_path):
    (tmp_path / "queries.jsonl").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        generate(tmp_path, CATALOGUE, scenes=1, overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_second_writer_is_refused(copy):
    with filelock.FileLock(copy / ".lock"), pytest.raises(InputError, match="another run"):
        generate(copy, CATALOGUE, scenes=SCENES, seed=5)


def test_one_object_with_the_fewest_labels_is_enough(tmp_path):
    catalogue = Catalogue.from_folder(write_objects(tmp_path, [{"name": "mine", "category": "théière {x}"}]))
    generate(tmp_path / "out", catalogue, scenes=2, varied_wording=True)
    queries = [query for scene in load_benchmark(tmp_path / "out") for query in scene.queries]
    assert queries
    assert all("théière {x}" in query.text for query in queries)


def test_a_broken_mesh_stops_the_command_before_anything_is_written(tmp_path):
    objects = write_objects(tmp_path, [{"name": "good", "category": "box"}, {"name": "bad", "category": "box"}])
    (objects / "objects/bad/model.obj").write_text("")
    run = subprocess.run(command(tmp_path / "out", "--objects", objects), capture_output=True, text=True)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert "bad/model.obj" in run.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="hides the EGL drivers")
def test_missing_opengl_names_the_packages_and_writes_nothing(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "MUJOCO_GL"}
    environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(tmp_path / "none.json")
    run = subprocess.run(command(tmp_path / "out", "--scenes", 1), capture_output=True, text=True, env=environment)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert "libegl1" in run.stderr
    assert not (tmp_path / "out").exists()


def test_evaluation_on_ray_gives_the_same_outcomes(reference, ray_address, grounder):
    scenes, setting = load_benchmark(reference)[:1], Setting(given=True)
    assert run_benchmark(scenes, setting, ray_address=ray_address) == run_benchmark(scenes, setting)
