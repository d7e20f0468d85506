import json

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

from whichone import InputError
from whichone.lab.sim import Catalogue, Workplace, dataset, workplace_stage
from whichone.lab.sim.fixture_truth import bearer_of
from whichone.perception.labels import Label


def shots(place, count=4):
    return [workplace_stage(place, Catalogue.procedural(), (7, number)).render() for number in range(count)]


@pytest.mark.parametrize(
    ("place", "label"),
    [("bin", Label.CONTAINER), ("shelf", Label.SHELF), ("robot", Label.ROBOT), ("hand", Label.PERSON)],
)
def test_a_place_shows_what_it_is_named_for(place, label):
    assert sum(shot.mask_of(label).mean() > 0.002 for shot in shots(Workplace(place))) >= 3


def test_things_in_a_room_stand_on_the_mesh_of_what_bears_them():
    gaps_m = []
    for shot in shots(Workplace.ROOM, 2):
        for seen in shot.objects:
            if (bearer := bearer_of(seen, shot)).label is not Label.FLOOR:
                gaps_m.append(KDTree(bearer.mesh.sample_m(20000)).query(seen.placement.points_m[::20])[0].min())
    assert len(gaps_m) > 3 and max(gaps_m) < 0.04


def test_a_generated_place_has_its_truth_and_resumes_only_as_that_place(tmp_path):
    dataset.generate(tmp_path, Catalogue.procedural(), scenes=2, place=Workplace.BIN)
    for scene in tmp_path.glob("scene-*"):
        fixtures = {one["id"]: one for one in json.loads((scene / "fixtures.json").read_text())}
        image = np.asarray(Image.open(scene / "fixtures.png"))
        assert all((image == -id_).any() for id_ in fixtures)
        assert {fixtures[one["fixture"]]["label"] for one in json.loads((scene / "objects.json").read_text())} <= {
            "container",
            "table",
            "floor",
        }
    with pytest.raises(InputError, match="place"):
        dataset.generate(tmp_path, Catalogue.procedural(), scenes=3)
