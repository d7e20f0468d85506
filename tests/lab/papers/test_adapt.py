import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from whichone import Frame, Grounder, InputError
from whichone.lab.papers.adaptation.adapting import adapt
from whichone.lab.papers.adaptation.photos import read_photos
from whichone.lab.papers.model.features import crop
from whichone.lab.papers.model.weights import FILE, Weights
from whichone.lab.papers.training.adaptation_methods import Method


def through_another_camera(picture):
    """A change of domain that the simulator never shows: a negative, cut into quarters that swap places."""
    return np.fft.fftshift(255 - picture, axes=(0, 1))


def write_crops(scenes, folder, *, change=np.asarray, labelled=1000):
    for scene in scenes:
        rgb = scene.frame().rgb
        for index, thing in enumerate(one for one in scene.truth.things if one.nameable):
            (own := folder / thing.name).mkdir(parents=True, exist_ok=True)
            own = own if len(list(own.iterdir())) < labelled else folder
            Image.fromarray(change(crop(rgb, thing.box))).save(own / f"{scene.folder.name}-{index}.png")
    return folder


@pytest.fixture(scope="module")
def domains(simulation, tmp_path_factory):
    scenes, folder = simulation.corpus.scenes, tmp_path_factory.mktemp("domains")
    real = write_crops(scenes[:24], folder / "real", change=through_another_camera, labelled=14)
    return write_crops(scenes[24:], folder / "sim"), real


def test_dirl_closes_a_gap_and_only_the_entity_side_changes(domains, trained, simulation, tmp_path):
    overall = adapt(*domains, Method.DIRL, weights=trained, out=tmp_path, augment=False, steps=300)["overall"]
    assert overall["after"] > max(overall["before"] + 10, 65)
    before, after = (Weights.load(folder / FILE) for folder in (trained, tmp_path))
    for part in ("attribute", "spatial"):
        assert np.array_equal(getattr(before, part).readout.weight, getattr(after, part).readout.weight)
    assert np.array_equal(before.tagger.tags.weight, after.tagger.tags.weight)
    seen = simulation.corpus.scenes[0]
    scene = Grounder(preset="paper", weights=tmp_path).look(Frame(rgb=seen.frame().rgb), masks=seen.masks())
    name = seen.truth.things[seen.truth.queries[0].target].name
    assert seen.truth.things[scene.find(f"the {name}").candidates[0].object.id].name == name
    with pytest.raises(InputError, match="--overwrite"):
        adapt(*domains, Method.DIRL, weights=trained, out=tmp_path)


def test_a_class_that_the_simulator_lacks_is_learnt_from_its_photos(domains, trained, tmp_path):
    real = tmp_path / "real"
    shutil.copytree(domains[1] / "bowl", real / "Bowls")
    shutil.copytree(domains[1] / "flashlight", real / "Glue_Gun")
    figures = adapt(domains[0], real, Method.BOTH, weights=trained, out=tmp_path, steps=100)
    assert figures["glue gun"]["before"] == 0 and figures["glue gun"]["after"] >= 80
    shutil.rmtree(real / "Bowls")
    with pytest.raises(InputError, match="none of the classes"):
        adapt(domains[0], real, Method.DANN, weights=trained, out=tmp_path / "other")
    assert not (tmp_path / "other").exists()


def photo(seed):
    return Image.fromarray(np.random.default_rng(seed).integers(256, size=(20, 30, 3), dtype=np.uint8))


def save(image, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **options)


def test_a_phones_heic_photo_is_read(tmp_path):
    (tmp_path / "mug").mkdir()
    shutil.copy(Path(__file__).parents[2] / "frames/data/turned.heic", tmp_path / "mug/IMG_1.HEIC")
    assert read_photos(tmp_path, "--real").labelled()[1] == ["mug"]


def test_a_folder_as_people_keep_it_reads_like_a_tidy_one(tmp_path):
    tidy, messy = tmp_path / "tidy", tmp_path / "messy"
    for seed, name in enumerate(["coffee mug/a", "coffee mug/b", "coffee mug/c", "cap/a", "loose", "other"]):
        save(photo(seed), tidy / f"{name}.png")
    turned = Image.Exif()
    turned[0x0112] = 6
    save(photo(0).rotate(90, expand=True), messy / "Coffee_Mugs/IMG 1.PNG", exif=turned)
    save(photo(1).convert("RGBA"), messy / "coffee-mug/monday/b.png")
    save(photo(2), messy / "CoffeeMug/c.BMP")
    save(photo(3), messy / "CAP /z.tif")
    save(photo(3), messy / "CAP /z copy.png")
    for seed in (3, 4):
        save(photo(seed), messy / f"Unlabeled photos/{seed}.png")
    save(photo(5), messy / "loose.png")
    save(photo(6), messy / ".thumbnails/a.png")
    (messy / "empty").mkdir()
    for stray in (".DS_Store", "notes.txt", "CoffeeMug/Thumbs.db", "CoffeeMug/._c.png"):
        (messy / stray).write_bytes(b"\0")
    expected, found = (read_photos(folder, "--real") for folder in (tidy, messy))
    assert found.labelled()[1] == ["cap", *["coffee mug"] * 3]
    assert np.array_equal(found.labelled()[0], expected.labelled()[0])
    assert len(found.unlabelled) == 2 and np.array_equal(found.unlabelled, expected.unlabelled)


@pytest.mark.parametrize(("name", "cause"), [("mug/cut.png", r"cut\.png"), ("cap/same.png", "two classes")])
def test_a_photo_that_cannot_be_used_is_named(tmp_path, name, cause):
    for path in ("mug/a.png", name):
        save(photo(0), tmp_path / path, format="png")
    if "cut" in name:
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:100])
    with pytest.raises(InputError, match=cause):
        read_photos(tmp_path, "--real")
