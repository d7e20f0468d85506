"""Depth and extrinsics in other conventions are refused with the cause, and right ones never are."""

from dataclasses import replace

import numpy as np
import pytest
from helpers.solid_scenes import CAMERA, Block, camera_to_base, look, render
from scipy.spatial.transform import Rotation

from whichone import Frame, InputError
from whichone.manipulation import Refusal, plan_grasps
from whichone.perception.support_search import find_support

THINGS = [Block((0.06, 0.08, 0.1), (-0.1, 0.05, 0), 20), Block((0.07, 0.05, 0.05), (0.1, 0, 0))]
GREY = np.full((480, 640, 3), 128, np.uint8)
RAYS = CAMERA.unproject(*np.indices((480, 640))[::-1], np.ones((480, 640)))
LINK, OPENGL = np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]]), np.diag([1, -1, -1])


def table(heading_deg=0, things=THINGS, **options):
    depth, _, to_base = render(things, **options)
    return Frame(GREY, depth, CAMERA, turned(to_base, about_z(heading_deg) @ to_base[:3, :3]))


def about_z(degrees):
    return Rotation.from_euler("z", degrees, degrees=True).as_matrix()


def turned(to_base, rotation):
    return np.block([[rotation, to_base[:3, 3:]], [to_base[3:]]])


def z_buffer(depth_m, near, far):
    return (1 / near - 1 / depth_m.clip(near, far)) / (1 / near - 1 / far)


@pytest.mark.parametrize(("heading_deg", "pitch_deg"), [(0, 50), (-90, 35), (140, 70)])
@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda rotation: rotation @ LINK, "camera_link"),
        (lambda rotation: rotation @ OPENGL, "OpenGL"),
        (lambda rotation: rotation.T, "invert it"),
        (lambda rotation: (rotation @ OPENGL).T, "is the inverse and has the camera axes of OpenGL"),
        (lambda rotation: Rotation.from_quat(np.roll(Rotation.from_matrix(rotation).as_quat(), 1)).as_matrix(), "w,x"),
    ],
)
def test_extrinsics_in_another_convention(heading_deg, pitch_deg, mistake, cause):
    frame = table(heading_deg, pitch_deg=pitch_deg)
    wrong = turned(frame.camera_to_base, mistake(frame.camera_to_base[:3, :3]))
    with pytest.raises(InputError, match=cause):
        find_support(replace(frame, camera_to_base=wrong))


def test_the_remedy_in_the_message_gives_the_right_extrinsics_even_with_a_workspace(grounder):
    frame = table(30)
    wrong = turned(frame.camera_to_base, frame.camera_to_base[:3, :3] @ LINK)
    with pytest.raises(InputError, match="camera_link") as refusal:
        grounder.look(replace(frame, camera_to_base=wrong), workspace=((-0.1, -0.1, 0), (0.1, 0.1, 0.1)))
    assert f"on the right by {np.linalg.inv(LINK).astype(int).tolist()}" in str(refusal.value)


@pytest.mark.parametrize("noise_m", [0, 0.001])
@pytest.mark.parametrize("pitch_deg", [40, 65])
@pytest.mark.parametrize(
    ("convert", "cause"),
    [
        (lambda depth: depth * np.linalg.norm(RAYS, axis=2), "along each ray"),
        (lambda depth: z_buffer(depth, 0.01, 50), "z-buffer"),
        (lambda depth: z_buffer(depth, 0.1, 10), "z-buffer"),
        (lambda depth: z_buffer(depth, 0.25, 3), "z-buffer"),
        (lambda depth: 1 - z_buffer(depth, 0.2, 10), "z-buffer"),
        (lambda depth: 1 / depth, "disparity"),
    ],
)
def test_depth_that_is_not_metres_along_z(noise_m, pitch_deg, convert, cause):
    frame = table(pitch_deg=pitch_deg, noise_m=noise_m)
    for extrinsics in (frame.camera_to_base, None):
        with pytest.raises(InputError, match=cause):
            find_support(replace(frame, depth_m=convert(frame.depth_m), camera_to_base=extrinsics))


@pytest.mark.parametrize("noise_m", [0, 0.002])
@pytest.mark.parametrize("roll_deg", [0, 35, 90, 180])
@pytest.mark.parametrize(("pitch_deg", "distance"), [(20, 0.7), (45, 0.4), (80, 0.8), (90, 0.98), (90, 1.0)])
def test_right_geometry_passes_from_any_side(noise_m, roll_deg, pitch_deg, distance):
    frame = table(90, pitch_deg=pitch_deg, roll_deg=roll_deg, distance=distance, noise_m=noise_m)
    assert find_support(frame).camera_to_table[2] == pytest.approx(frame.camera_to_base[2], abs=0.01)


@pytest.mark.parametrize("heading_deg", [0, 90, 180, 270, 40])
@pytest.mark.parametrize(
    ("things", "pitch_deg", "roll_deg"),
    [
        (THINGS, 0, 0),
        (THINGS, 20, 0),
        (THINGS, -15, 0),
        (THINGS, 10, 30),
        (THINGS, 0, 180),
        ([], 0, 90),
        ([], 45, 0),
        ([], 0, 180),
    ],
)
def test_a_wall_with_no_level_surface_in_view_passes(heading_deg, things, pitch_deg, roll_deg):
    depth, *_ = render(things, pitch_deg=90 + pitch_deg, roll_deg=roll_deg)
    to_base = camera_to_base(pitch_deg, roll_deg)
    frame = Frame(GREY, depth, CAMERA, turned(to_base, about_z(heading_deg) @ to_base[:3, :3]))
    assert not find_support(frame).seen


@pytest.mark.slow
def test_real_frames_pass_with_and_without_extrinsics_fitted_to_their_support(shared):
    depth_files = sorted(shared.glob("data/*/*/depth.png"))
    assert depth_files
    for index, file in enumerate(depth_files):
        frame = Frame.load(file.parent)
        to_table = find_support(frame).camera_to_table
        fitted = replace(frame, camera_to_base=turned(to_table, about_z(45 * index) @ to_table[:3, :3]))
        assert find_support(fitted) is not None


def test_depth_with_no_readings_is_said_and_withholds_grasps(caplog):
    depth, masks, to_base = render(THINGS)
    grasps = plan_grasps(look(depth * 0, masks, to_base), 0)
    assert grasps.reason == Refusal.NO_DEPTH
    assert "no readings" in grasps.explanation
    assert "no readings" in caplog.text
