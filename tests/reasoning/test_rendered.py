"""Relations on rendered, noisy frames, through real perception."""

import json

import pytest
from helpers.tabletops import Labels, related, the

from whichone import Frame
from whichone.base.errors import SetupError
from whichone.language.program import Ranked
from whichone.language.program import Relation as R
from whichone.language.program import Scale as S
from whichone.models import Models
from whichone.perception import Perceiver
from whichone.reasoning import Layout, Status

sim = pytest.importorskip("whichone.lab.sim")


@pytest.fixture(scope="module")
def world():
    items = {category: some[0] for category, some in sim.Catalogue.procedural().by_category().items()}
    places = [("book", 0, 0), ("mug", -0.26, 0), ("mug", 0, 0.24), ("bowl", 0.28, 0), ("can", 0, -0.22)]
    world = sim.World(
        [sim.Placement.upright(items[name], x, y) for name, x, y in [*places, ("can", 1, 1), ("ball", 1, 2)]]
    )
    world.move(5, (0, 0, items["book"].body.size_m[2] + 0.01))
    world.move(6, (0.28, 0, 0.03))
    world.settle()
    return world


@pytest.mark.slow
@pytest.mark.parametrize(("pitch_deg", "roll_deg"), [(30, 0), (45, 0), (45, 25), (90, 0)])
def test_relations_hold_on_the_table_however_the_camera_is_turned(models, ground, world, pitch_deg, roll_deg):
    viewpoint = sim.Viewpoint.looking_at((0, 0, 0), distance_m=1.0, pitch_deg=pitch_deg, roll_deg=roll_deg)
    shot = world.render(viewpoint, sensor=sim.Sensor())
    layout = Layout.from_view(Perceiver(models).look(shot.frame, masks=shot.masks))
    scene = layout, Labels([seen.item.category for seen in shot.objects])
    for phrase, expected in [
        (the("mug", related(R.LEFT_OF, "book")), 1),
        (the("mug", related(R.BEHIND, "book")), 2),
        (the("can", related(R.IN_FRONT_OF, "book")), 4),
        (the("", related(R.ON, "book")), 5),
        (the("", related(R.INSIDE, "bowl")), 6),
        (the("", Ranked((S.NEAR,))), 4),
    ]:
        belief = ground(phrase, scene)
        assert (belief.status, belief.members) == (Status.FOUND, (expected,)), belief.trace[-1]
    assert ground(the("mug", related(R.ON, "book")), scene).status is Status.NOT_FOUND


@pytest.mark.slow
def test_training_writes_factors_that_perception_loads(tmp_path):
    from whichone.lab.train.spatial import train
    from whichone.lab.train.spatial_priors import PRIORS

    figures = train(tmp_path, quick=True)
    gates = Perceiver(Models(weights=tmp_path)).look(Frame.sample()).factors.gates
    assert gates.keys() == PRIORS.gates.keys() and gates["beside"] != PRIORS.gates["beside"]
    assert figures["beside_balanced_accuracy"] > 0.95


@pytest.mark.parametrize("content", ["not json", json.dumps({"on": 3}), "{}"])
def test_a_damaged_weights_file_is_named(tmp_path, content):
    (tmp_path / "spatial.json").write_text(content)
    with pytest.raises(SetupError, match="whichone train spatial"):
        Perceiver(Models(weights=tmp_path))
