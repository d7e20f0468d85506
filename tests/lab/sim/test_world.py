import dataclasses

import mujoco
import numpy as np
import pytest
from helpers.sample_truth import BOXES
from helpers.sim_things import cuboid

from whichone.frames import Camera, Frame
from whichone.lab.sim import Catalogue, Clutter, Placement, Room, Sensor, Viewpoint, World, random_stage
from whichone.lab.sim.sample import sample_shot

CATALOGUE = Catalogue.procedural()
FLAWLESS = Sensor(
    noise_at_1m_m=0,
    step_at_1m_m=0,
    warp=0,
    baseline_m=0,
    edge_jitter_px=0,
    grazing_deg=89.99,
    hole_share=0,
    colour_offset_px=(0, 0),
)


def from_above(distance_m):
    return Viewpoint.looking_at((0, 0, 0), distance_m=distance_m, pitch_deg=90)


def points_in_base(frame, mask):
    rows, columns = np.nonzero(mask)
    points = frame.camera.unproject(columns, rows, frame.depth_m[mask])
    return points @ frame.camera_to_base[:3, :3].T + frame.camera_to_base[:3, 3]


@pytest.fixture(scope="module")
def cube_world():
    return World([Placement.upright(cuboid((0.1, 0.1, 0.1)), 0.1, 0.05)])


@pytest.mark.parametrize(
    "viewpoint",
    [
        Viewpoint.looking_at(),
        from_above(0.8),
        Viewpoint.looking_at(pitch_deg=30, yaw_deg=70, roll_deg=25, size_px=(321, 203), focal_px=250),
        dataclasses.replace(Viewpoint.looking_at(), camera=Camera(fx=500, fy=560, cx=300, cy=260)),
    ],
)
def test_depth_intrinsics_extrinsics_and_masks_agree(cube_world, viewpoint):
    shot = cube_world.render(viewpoint, sensor=None)
    assert np.abs(points_in_base(shot.frame, shot.table_mask)[:, 2]).min() < 1e-5
    from_centre = np.abs(points_in_base(shot.frame, shot.instances == 1) - (0.1, 0.05, 0.05)).max(1)
    np.testing.assert_allclose(from_centre, 0.05, atol=2e-4)
    (seen,) = shot.objects
    np.testing.assert_allclose(viewpoint.camera_to_base @ [*seen.position_m, 1], (0.1, 0.05, 0.05, 1), atol=1e-9)
    assert seen.visible_share > 0.98
    red, green, blue = shot.frame.rgb[shot.masks[0]].mean(0)
    assert red > 2 * max(green, blue)


def test_depth_noise_grows_with_the_square_of_the_range():
    world, sensor = World(room=Room.plain(table_size_m=(3, 3))), dataclasses.replace(FLAWLESS, noise_at_1m_m=0.003)
    near, far = (world.render(from_above(distance), sensor=sensor).frame.depth_m.std() for distance in (1, 2))
    assert near == pytest.approx(0.003, rel=0.25)
    assert far / near == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize("side", [1, -1])
def test_the_shadow_falls_away_from_the_projector_and_is_as_wide_as_the_disparity(side):
    world = World([Placement.upright(cuboid((0.1, 0.1, 0.2)), 0, 0)])
    shot = world.render(from_above(0.8), sensor=dataclasses.replace(FLAWLESS, baseline_m=0.05 * side))
    (holes,) = np.nonzero(shot.frame.depth_m[240] == 0)
    assert len(holes) == pytest.approx(570 * 0.05 * (1 / 0.6 - 1 / 0.8), abs=1.5)
    assert (np.sign(holes - 320) == -side).all()


def test_holes_and_colour_offset(cube_world):
    sensor = dataclasses.replace(FLAWLESS, colour_offset_px=(3, 0), hole_share=0.01)
    shot = cube_world.render(from_above(0.8), sensor=sensor)
    depth, true_depth = shot.frame.depth_m[:, 3:], shot.true_depth_m[:, :-3]
    assert (depth == 0).mean() == pytest.approx(0.01, rel=0.2)
    np.testing.assert_allclose(depth[depth > 0], true_depth[depth > 0], atol=6e-4)


def test_glass_has_a_mask_but_never_its_own_depth():
    world = World([Placement.upright(CATALOGUE["glass-0-transparent"], 0, 0)])
    shots = [world.render(sensor=FLAWLESS, seed=seed) for seed in range(4)]
    heights = np.concatenate([points_in_base(s.frame, s.masks[0] & (s.frame.depth_m > 0))[:, 2] for s in shots])
    assert shots[0].objects[0].pixels > 2000
    assert 0 < len(heights) < 4 * shots[0].objects[0].pixels
    assert np.abs(heights).max() < 0.002


def test_a_moved_object_is_rendered_where_it_went_and_a_hidden_one_is_not_listed():
    world = World([Placement.upright(cuboid((0.3, 0.05, 0.3)), 0, 0), Placement.upright(cuboid(), 0, 0.1)])
    assert [seen.id for seen in world.render().objects] == [1]
    world.move(1, (0.3, -0.1, 0.05))
    world.settle()
    np.testing.assert_allclose(world.render().objects[1].placement.origin_m, (0.3, -0.1, 0), atol=0.004)


def test_two_worlds_do_not_share_textures():
    red, blue = (World([Placement.upright(cuboid(colour=colour), 0, 0)]) for colour in ("red", "blue"))
    before = red.picture(from_above(0.5))
    assert blue.picture(from_above(0.5))[240, 320].argmax() == 2
    np.testing.assert_array_equal(red.picture(from_above(0.5)), before)
    del blue
    np.testing.assert_array_equal(red.picture(from_above(0.5)), before)


def test_the_specification_can_be_extended_and_the_addition_is_unlabelled():
    def add_ball(spec):
        spec.worldbody.add_body(pos=(0, 0, 0.1)).add_geom(type=mujoco.mjtGeom.mjGEOM_SPHERE, size=(0.05, 0, 0))

    shot = World(extend=add_ball).render(from_above(1), sensor=None)
    assert shot.true_depth_m[240, 320] == pytest.approx(0.85, abs=0.003)
    assert shot.objects == ()


def assert_holds_a_cube(vessel):
    height = vessel.body.size_m[2]
    cube = Placement.upright(cuboid((0.02, 0.02, 0.02)), *vessel.body.cavity.centre_m, z_m=height)
    world = World([Placement.upright(vessel, 0, 0), cube])
    world.settle()
    assert world.placements[1].points_m[:, 2].min() == pytest.approx(vessel.body.cavity.floor_m, abs=0.003)
    assert world.placements[0].is_upright


@pytest.mark.parametrize("category", ["bowl", "mug", "cup"])
def test_things_settle_inside_built_in_vessels(category):
    assert_holds_a_cube(CATALOGUE.by_category()[category][0])


def test_things_settle_inside_scanned_vessels(shared):
    catalogue = Catalogue.from_folder(shared / "assets")
    for name in ("bowl_red", "mug_red", "mug_white", "cup_green"):
        assert_holds_a_cube(catalogue[name])


@pytest.mark.parametrize("clutter", Clutter)
def test_random_scenes_rest_on_the_table_without_sinking_into_one_another(clutter):
    for seed in range(2):
        world = random_stage(CATALOGUE, seed, clutter=clutter).world
        lowest = np.array([placement.points_m[:, 2].min() for placement in world.placements])
        assert 5 <= len(lowest) <= 15
        assert lowest.min() > -0.004
        assert world.data.contact.dist.min() > -0.005
        if clutter is Clutter.SPREAD:
            assert lowest.max() < 0.004
        elif clutter is not Clutter.TOUCHING:
            assert lowest.max() > 0.003


def test_look_alikes_are_the_only_ones_of_their_category():
    items = random_stage(CATALOGUE, 3, count=(10, 10), look_alikes=6).world.items
    assert [item.category == items[0].category for item in items] == [True] * 6 + [False] * 4


def test_an_empty_random_scene_renders():
    assert random_stage(CATALOGUE, 0, count=(0, 0), harsh=True).render().objects == ()


def test_the_shipped_sample_is_what_its_function_renders(shared):
    shot = sample_shot(shared / "assets")
    np.testing.assert_allclose(shot.boxes, [BOXES[seen.item.name] for seen in shot.objects], atol=2)
    assert np.abs(shot.frame.rgb - Frame.sample().rgb.astype(float)).mean() < 4
