import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from helpers.perception_scenes import block, breakfast, iou, ious, item, made, match
from helpers.sample_truth import BOXES, POSITIONS_M
from scipy.spatial.transform import Rotation

from whichone.base.boxes import box_ious
from whichone.frames import Camera, Frame
from whichone.lab.sim import Placement, Sensor, Viewpoint, World, meshes, paints


def test_every_object_of_the_sample_is_found_in_its_place(look, sample):
    objects = look(sample).objects
    overlaps = box_ious(np.array(list(BOXES.values()), float), np.array([thing.box for thing in objects], float))

    assert [thing.id for thing in objects] == list(range(len(BOXES)))
    assert overlaps.max(axis=1).min() > 0.8
    found = [objects[index] for index in overlaps.argmax(axis=1)]
    np.testing.assert_allclose([thing.position_m for thing in found], [POSITIONS_M[name] for name in BOXES], atol=0.02)
    assert all(thing.position_reliable and thing.objectness > 0.8 for thing in objects)


@pytest.mark.slow
def test_oriented_box_matches_a_known_block(look):
    shot = World([Placement.upright(block((0.16, 0.06, 0.1), (200, 60, 40)), 0.05, 0, yaw_deg=35)]).render()
    (thing,) = look(shot.frame).objects

    np.testing.assert_allclose(thing.size_m, (0.16, 0.06, 0.1), atol=0.008)
    np.testing.assert_allclose(thing.position_m, shot.objects[0].position_m, atol=0.006)
    axes = Rotation.from_quat(shot.objects[0].orientation_xyzw).inv() * Rotation.from_quat(thing.orientation_xyzw)
    np.testing.assert_allclose(np.abs(axes.as_matrix()), np.eye(3), atol=0.06)
    inside = Rotation.from_quat(thing.orientation_xyzw).inv().apply(thing.points_m - thing.position_m)
    assert (np.abs(inside) < np.divide(thing.size_m, 2) + 0.008).all()


@pytest.mark.slow
def test_hidden_half_of_a_ball_is_inside_its_box(look):
    shot = World([Placement.upright(item("ball"), 0, 0)]).render(Viewpoint.looking_at(pitch_deg=20, distance_m=0.6))
    (thing,) = look(shot.frame).objects
    np.testing.assert_allclose(thing.size_m, shot.objects[0].size_m, rtol=0.15)


@pytest.mark.slow
def test_touching_and_stacked_objects_are_apart_and_each_rests_on_its_own_support(look):
    world = World(
        [
            Placement.upright(block((0.2, 0.14, 0.05), (40, 70, 180)), 0, 0),
            Placement.upright(item("can"), 0, 0, z_m=0.05),
            Placement.upright(block((0.07, 0.1, 0.12), (220, 190, 40)), 0.135, 0),
        ]
    )
    shot = world.render(Viewpoint.looking_at(yaw_deg=-15))
    view = look(shot.frame)

    assert len(view.objects) == 3
    assert ious(view, shot).min() > 0.85
    things = [match(view, mask) for mask in shot.masks]
    bottoms = [view.support.to_table(np.array(thing.position_m))[2] - thing.size_m[2] / 2 for thing in things]
    np.testing.assert_allclose(bottoms, [0, 0.05, 0], atol=0.008)


@pytest.mark.slow
def test_box_cut_in_two_by_what_stands_before_it_is_one_object(look):
    behind, before = block((0.24, 0.05, 0.08), (30, 140, 70)), block((0.05, 0.05, 0.24), (200, 50, 40))
    shot = World([Placement.upright(behind, 0, 0.06), Placement.upright(before, 0, -0.04)]).render()
    assert cv2.connectedComponents(shot.masks[0].view(np.uint8))[0] - 1 == 2

    view = look(shot.frame)

    assert len(view.objects) == 2
    assert ious(view, shot).min() > 0.85


@pytest.mark.slow
def test_mug_keeps_its_handle_and_fruit_is_not_its_bowl(look):
    world = World(
        [
            Placement.upright(item("mug"), -0.15, 0),
            Placement.upright(item("bowl"), 0.08, 0),
            Placement.upright(item("apple"), 0.08, 0, z_m=0.012),
        ]
    )
    shot = world.render(Viewpoint.looking_at(pitch_deg=55, distance_m=0.7))
    view = look(shot.frame)

    assert len(view.objects) == 3
    np.testing.assert_allclose(match(view, shot.masks[0]).box, shot.boxes[0], atol=5)
    assert ious(view, shot).min() > 0.75


@pytest.mark.slow
def test_pen_and_cable_lying_flat_are_found(look):
    along = np.linspace(-0.15, 0.15, 30)
    cable = made([meshes.tube(np.c_[along, 0.03 * np.sin(along * 20), 0 * along], 0.005, paints.plain((25, 25, 25)))])
    shot = World([Placement.upright(item("pen"), 0, -0.1, yaw_deg=25), Placement.upright(cable, 0, 0.08)]).render()
    view = look(shot.frame)

    assert len(view.objects) == 2
    assert ious(view, shot).min() > 0.55
    assert all(thing.size_m[2] < 0.02 and thing.size_m[0] > 0.1 for thing in view.objects)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("category", "reading"),
    [
        *((category, reading) for category in ("glass", "cup") for reading in ("zero", "nan")),
        ("cup", "table"),
        pytest.param("glass", "table", marks=pytest.mark.xfail(strict=True, reason="a limit in docs/limits.md")),
    ],
)
def test_glass_is_found_and_its_position_is_unreliable_but_near(look, category, reading):
    neighbour = Placement.upright(item("can"), 0.15, 0)
    viewpoint = Viewpoint.looking_at(distance_m=0.7)
    shot = World([Placement.upright(item(category), -0.05, 0), neighbour]).render(viewpoint)
    behind = {"zero": 0, "nan": np.nan, "table": World([neighbour]).render(viewpoint).frame.depth_m}[reading]
    glass = cv2.dilate(shot.masks[0].view(np.uint8), np.ones((5, 5))) > 0

    view = look(replace(shot.frame, depth_m=np.where(glass, behind, shot.frame.depth_m)))

    found = match(view, shot.masks[0])
    assert iou(found.mask, shot.masks[0]) > 0.6
    assert not found.position_reliable
    assert np.linalg.norm(found.position_m - shot.objects[0].position_m) < 0.08
    assert match(view, shot.masks[1]).position_reliable


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sensor", "viewpoint"),
    [
        (Sensor(noise_at_1m_m=0.004, noise_grain_px=8, smoothing_px=2, edge_jitter_px=1.5), {}),
        (Sensor(hole_share=0.08, blind_border_px=35), {}),
        (Sensor(exposure=0.35, colour_noise=4, colour_offset_px=(4, -3)), {}),
        (Sensor(), {"focal_px": 320, "distance_m": 0.7}),
        (Sensor(), {"focal_px": 1070, "distance_m": 1.3}),
        (Sensor(), {"focal_px": 910, "size_px": (1280, 720)}),
        (Sensor(), {"focal_px": 285, "size_px": (320, 240)}),
    ],
    ids=["stereo noise", "holes", "dim and out of register", "wide", "narrow", "1280x720", "320x240"],
)
def test_noise_holes_or_another_field_of_view_give_the_same_objects(look, sensor, viewpoint):
    shot = breakfast().render(Viewpoint.looking_at(**viewpoint), sensor=sensor)
    view = look(shot.frame)

    assert len(view.objects) == 3
    assert ious(view, shot).min() > 0.75
    positions = [match(view, mask).position_m for mask in shot.masks]
    np.testing.assert_allclose(positions, [thing.position_m for thing in shot.objects], atol=0.025)


def test_mirrored_frame_gives_mirrored_objects(look, sample):
    camera = sample.camera
    mirrored = Camera(fx=camera.fx, fy=camera.fy, cx=sample.shape[1] - 1 - camera.cx, cy=camera.cy)
    view = look(Frame(rgb=sample.rgb[:, ::-1], depth_m=sample.depth_m[:, ::-1], camera=mirrored))
    for thing in look(sample).objects:
        twin = match(view, thing.mask[:, ::-1])
        np.testing.assert_allclose(np.multiply(twin.position_m, (-1, 1, 1)), thing.position_m, atol=0.012)


def test_threads_and_another_process_give_identical_objects(look, sample):
    with ThreadPoolExecutor(3) as pool:
        reports = set(pool.map(lambda _: repr(look(sample).objects), range(3)))
    script = (
        "from whichone.frames import Frame; from whichone.models import Models; "
        "from whichone.perception import Perceiver; print(Perceiver(Models()).look(Frame.sample()).objects)"
    )
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, env=os.environ)
    assert reports == {other.stdout.strip()}


def test_dots_on_the_cloth_are_no_objects(look, sample):
    things = cv2.dilate(
        np.any([thing.mask for thing in look(sample).objects], axis=0).view(np.uint8), np.ones((25, 25))
    )
    rgb = sample.rgb.copy()
    for x, y in np.mgrid[30:640:70, 130:480:70].reshape(2, -1).T.tolist():
        if not things[y - 14 : y + 14, x - 20 : x + 20].any():
            cv2.ellipse(rgb, (x, y), (20, 14), 0, 0, 360, (30, 40, 170), -1)
    assert len(look(replace(sample, rgb=rgb)).objects) == len(BOXES)
