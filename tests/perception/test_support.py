from dataclasses import replace

import numpy as np
import pytest
from helpers.perception_scenes import breakfast, ious

from whichone.base.errors import InputError, NeedsDepthError
from whichone.frames import Camera, Frame
from whichone.lab.sim import Room, Viewpoint, World
from whichone.perception.support_search import find_support


def without_extrinsics(frame):
    return replace(frame, camera_to_base=None)


def assert_is_table(support, shot):
    assert support.seen
    np.testing.assert_allclose(support.camera_to_table[2], shot.viewpoint.camera_to_base[2], atol=0.008)


@pytest.mark.slow
@pytest.mark.parametrize(("pitch", "roll"), [(45, 0), (20, 0), (45, 30), (45, 90), (50, 180), (90, 0)])
@pytest.mark.parametrize("extrinsics", [False, True])
def test_pitched_rolled_or_overhead_camera_gives_the_same_table_axes(look, pitch, roll, extrinsics):
    shot = breakfast().render(Viewpoint.looking_at(pitch_deg=pitch, roll_deg=roll))
    view = look(shot.frame if extrinsics else without_extrinsics(shot.frame))

    # The camera stands at -y of the base frame, so the table's axes are the base's.
    np.testing.assert_allclose(view.support.camera_to_table[:3, :3], shot.viewpoint.camera_to_base[:3, :3], atol=0.02)
    assert_is_table(view.support, shot)
    assert len(view.objects) == 3
    assert ious(view, shot).min() > 0.8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("room", "viewpoint"),
    [
        (
            {"table_size_m": (0.6, 0.45), "wall_y_m": 0.25},
            {"pitch_deg": 18, "target_m": (0, 0, 0.2), "distance_m": 1.1},
        ),
        ({"table_size_m": (0.6, 0.45), "table_height_m": 0.4}, {"pitch_deg": 65, "distance_m": 1.3}),
    ],
    ids=["wall", "floor"],
)
def test_wall_or_floor_larger_than_the_table_is_not_the_support(look, room, viewpoint):
    shot = breakfast(Room.plain(**room)).render(Viewpoint.looking_at(**viewpoint))
    assert shot.table_mask.mean() < 0.25

    view = look(without_extrinsics(shot.frame))

    assert_is_table(view.support, shot)
    assert len(view.objects) == 3
    np.testing.assert_allclose(np.ptp(view.support.outline_m[:, 0]), 0.6, atol=0.07)


@pytest.mark.slow
def test_empty_table_over_a_larger_floor_is_the_support_and_holds_nothing(look):
    shot = World(room=Room.plain(table_size_m=(0.6, 0.5))).render(Viewpoint.looking_at(distance_m=1.3))
    view = look(without_extrinsics(shot.frame))
    assert_is_table(view.support, shot)
    assert view.objects == ()


@pytest.mark.slow
def test_outline_distance_is_negative_inside_and_in_metres_outside():
    shot = World(room=Room.plain(table_size_m=(0.6, 0.5))).render(Viewpoint.looking_at(pitch_deg=90, distance_m=1.0))
    support = find_support(shot.frame)
    points = support.to_table(shot.viewpoint.to_camera(np.array([[0, 0, 0], [0.5, 0, 0], [0, -0.35, 0]])))
    np.testing.assert_allclose(support.beyond_outline_m(points), [-0.25, 0.2, 0.1], atol=0.03)


@pytest.mark.slow
def test_workspace_in_the_base_frame_keeps_only_the_objects_inside(look):
    shot = breakfast().render()
    (only,) = look(shot.frame, workspace=((0.08, -0.3, 0), (0.5, 0.3, 0.4))).objects
    np.testing.assert_allclose(only.position_m, shot.objects[2].position_m, atol=0.02)


@pytest.mark.slow
def test_workspace_without_extrinsics_is_in_the_optical_frame(look):
    shot = breakfast().render()
    (only,) = look(without_extrinsics(shot.frame), workspace=(-0.5, -1, 0.1, -0.1, 1, 2)).objects
    np.testing.assert_allclose(only.position_m, shot.objects[0].position_m, atol=0.02)


@pytest.mark.slow
def test_workspace_chooses_the_floor_when_the_user_says_so(look):
    shot = breakfast(Room.plain(table_size_m=(0.6, 0.5))).render(Viewpoint.looking_at(distance_m=1.3))
    view = look(shot.frame, workspace=((-2, -2, -0.75), (2, 2, -0.4)))
    assert view.support.camera_to_table[2, 3] == pytest.approx(shot.viewpoint.camera_to_base[2, 3] + 0.72, abs=0.03)


@pytest.mark.parametrize(
    ("workspace", "message"),
    [
        ((0, 1, 2), "shape"),
        ("table", "not a list of numbers"),
        (((0, 0, 1), (1, 1, 0)), "holds nothing"),
        (((0, 0, 0), (1, 1, float("nan"))), "holds nothing"),
        (((100, 100, 100), (900, 900, 900)), "in metres"),
    ],
)
def test_bad_workspace_is_refused_with_the_cause(look, sample, workspace, message):
    with pytest.raises(InputError, match=message):
        look(sample, workspace=workspace)


def test_workspace_needs_depth(look, sample):
    with pytest.raises(NeedsDepthError):
        look(Frame(rgb=sample.rgb), workspace=((0, 0, 0), (1, 1, 1)))


def test_depth_with_no_flat_surface_gives_a_guessed_support():
    depth = np.random.default_rng(0).uniform(0.5, 1.5, (240, 320))
    frame = Frame(rgb=np.zeros((240, 320, 3), np.uint8), depth_m=depth, camera=Camera(fx=300, fy=300, cx=160, cy=120))
    assert not find_support(frame).seen
