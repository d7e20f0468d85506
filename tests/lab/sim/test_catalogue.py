import numpy as np
import pytest
import trimesh
from helpers.sim_things import write_objects

from whichone.base.errors import InputError
from whichone.lab.sim import Catalogue, Placement, Viewpoint, World

ROWS = [
    {"name": "one", "category": "tea box", "colour": "red;blue", "mesh_id": "cube"},
    {"name": "two", "category": "tea box", "colour": "blue", "mesh_id": "cube"},
]


@pytest.fixture
def folder(tmp_path):
    return write_objects(tmp_path, ROWS)


def test_built_in_categories_vary_in_shape_and_rest_on_their_origin():
    groups = Catalogue.procedural().by_category()
    assert {"bowl", "mug", "can", "cereal box", "cap", "flashlight"} <= set(groups)
    assert len(groups) >= 12
    for first, *_, last in groups.values():
        assert not np.allclose(first.body.size_m, last.body.size_m)
        assert first.body.mesh.vertices_m[:, 2].min() == pytest.approx(0, abs=1e-9)
        assert (first.body.cavity is not None) == (first.category in {"bowl", "mug", "cup", "glass", "plate"})


def test_no_mesh_is_in_both_splits_and_row_order_does_not_matter():
    catalogue = Catalogue.procedural()
    train, test = ({item.mesh_id for item in catalogue.split(name)} for name in ("train", "test"))
    assert not train & test
    assert train | test == {item.mesh_id for item in catalogue}
    assert set(catalogue.split("test").by_category()) == set(catalogue.by_category())
    assert {item.mesh_id for item in Catalogue(catalogue.items[::-1]).split("test")} == test


def test_an_empty_split_is_refused(folder):
    with pytest.raises(InputError, match=r"test split .* is empty"):
        Catalogue.from_folder(folder).split("test")


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_a_users_texture_is_drawn_the_right_way_up(folder, suffix):
    path = folder / "objects/one/model.obj"
    if suffix == "glb":
        trimesh.load_mesh(path).export(path.with_suffix(".glb"))
        path.unlink()
    world = World([Placement.upright(Catalogue.from_folder(folder)["one"], 0, 0)])
    rgb = world.picture(Viewpoint.looking_at((0, 0, 0.04), distance_m=0.4, pitch_deg=0))
    assert (rgb[210, 320].argmax(), rgb[270, 320].argmax()) == (0, 2)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("title", ["", '"My objects, 2027"\r\n\r\n'])
def test_a_catalogue_as_a_spreadsheet_saves_it_reads_the_same(folder, separator, title):
    expected = Catalogue.from_folder(folder).fingerprint()
    table = 'Name, Category ,Color,Mesh ID\r\n,,,\r\none,Tea\xa0Box,"Red; Blue",cube\r\n\r\ntwo,tea box,blue,cube\r\n'
    text = f"\ufeff{title}{table.replace(',', separator)}"
    (folder / "catalogue.csv").write_bytes(text.encode())
    assert Catalogue.from_folder(folder).fingerprint() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "header"),
        (b"title,kind\none,box\n", "no header"),
        (b"name,category\n", "lists 0 objects"),
        (b"name,category\none,box\ntwo,\n", "line 3: the category is empty"),
        (b"name,category\none,box,red\n", "line 2: 3 cells"),
        (b"name,category\none,box\none,can\n", "line 3: the name 'one' is used twice"),
        (b"name,category\nthree,box\n", "line 2: .*three has no model.obj"),
        (b"name,category\n../objects/one,box\n", "is a path"),
        (b'name,category\none,"box\n', "line 2"),
        (b"name,category\none,bo\xeete\n", "not UTF-8"),
    ],
)
def test_a_broken_catalogue_is_named(folder, content, message):
    (folder / "catalogue.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Catalogue.from_folder(folder)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "0 faces"),
        (lambda text: "not a mesh", "0 faces"),
        (lambda text: text + "\nf 1/1 2/2 99/99\n", "cannot be read"),
        (lambda text: text.replace("0.04000000", "40"), "scale it to metres"),
        (lambda text: text.replace("0.04000000", "nan", 1), "not a number"),
        (lambda text: text.replace("material.mtl", "lost.mtl"), "no texture"),
    ],
)
def test_a_broken_mesh_is_named(folder, damage, message):
    path = folder / "objects/two/model.obj"
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=f"line 3: .*two.model.obj .*{message}"):
        Catalogue.from_folder(folder)


def test_a_truncated_texture_is_named(folder):
    (path,) = (folder / "objects/two").glob("*.png")
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match=r"two.model\.obj"):
        Catalogue.from_folder(folder)
