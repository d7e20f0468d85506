"""One scene, saved in every form that whichone reads, through the whole pipeline."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from helpers.camera_files import calibration_texts, matrix_of, pcd_bytes, save_depth
from helpers.ros_messages import record
from PIL import Image
from typer.testing import CliRunner

from whichone import Frame
from whichone.apps.cli import build_app
from whichone.frames import Distortion

SAMPLE = replace(Frame.sample(), camera_to_base=None)
TEXT = "the mug behind the red box"
LENS = (-0.18, 0.06, 0.002, -0.001, 0.0)


@pytest.fixture(scope="module")
def target(grounder):
    return grounder.look(SAMPLE).find(TEXT).object


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    for name in ("c.png", "c.jpg", "c.webp"):
        Image.fromarray(SAMPLE.rgb).save(folder / name, quality=92)
    for name in ("d.png", "d.tif", "d.npy", "d.npz"):
        save_depth(SAMPLE, folder / name)
    for name, text in calibration_texts(SAMPLE.camera).items():
        (folder / name).write_bytes(text.encode())
    return folder


def error_mm(grounder, frame, target):
    return 1000 * np.linalg.norm(np.subtract(grounder.look(frame).find(TEXT).object.position_m, target.position_m))


@pytest.mark.parametrize(
    "names",
    [
        ("c.png", "d.png", "ost.yaml"),
        ("c.jpg", "d.tif", "realsense.json"),
        ("c.webp", "d.npy", "open3d.json"),
        ("c.png", "d.npz", "scene_camera.json"),
    ],
    ids="+".join,
)
def test_files_give_the_same_position(grounder, files, target, names):
    assert error_mm(grounder, Frame.from_files(*(files / name for name in names)), target) < 2


def test_a_cloud_gives_the_same_position(grounder, target):
    assert error_mm(grounder, Frame.from_files(pcd_bytes(SAMPLE, "binary_compressed")), target) < 2


def test_through_a_distorting_lens_positions_hold_and_masks_fit_the_raw_image(grounder):
    k = np.reshape(matrix_of(SAMPLE.camera), (3, 3))
    pixels = np.dstack(np.meshgrid(np.arange(640.0), np.arange(480.0))).reshape(-1, 1, 2)
    sources = cv2.undistortPoints(pixels, k, np.array(LENS), P=k).reshape(480, 640, 2).astype(np.float32)

    def bent(image):
        return cv2.remap(image, sources, None, cv2.INTER_NEAREST)

    frame = Frame(bent(SAMPLE.rgb), bent(SAMPLE.depth_m), replace(SAMPLE.camera, distortion=Distortion(LENS)))
    target = grounder.look(SAMPLE).find("the green bowl").object
    expected = bent(target.mask.view(np.uint8)).view(bool)
    found = grounder.look(frame).find("the green bowl").object
    assert (found.mask & expected).sum() / (found.mask | expected).sum() > 0.92

    # Masks are given here, since resampling the image also changes a little what the segmenter makes of it.
    def position_m(frame, mask):
        return np.array(grounder.look(frame, masks=[mask]).objects[0].position_m)

    true_m = position_m(SAMPLE, target.mask)
    assert np.linalg.norm(position_m(frame, expected) - true_m) < 0.002
    assert np.linalg.norm(position_m(replace(frame, camera=SAMPLE.camera), expected) - true_m) > 0.004


def test_find_takes_separate_files(files, target):
    options = {"--color": "c.png", "--depth": "d.png", "--camera": "ros2_echo.yaml"}
    arguments = [word for option, name in options.items() for word in (option, str(files / name))]
    run = CliRunner().invoke(build_app(), ["find", *arguments, TEXT, "--json"])
    assert run.exit_code == 0
    assert np.allclose(json.loads(run.stdout)["object"]["position_m"], target.position_m, atol=0.002)


def test_find_writes_a_line_for_each_frame_of_a_bag(tmp_path, target):
    run = CliRunner().invoke(build_app(), ["find", str(record(tmp_path, "mcap", [SAMPLE] * 3)), TEXT])
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    assert [line["object"]["box"] for line in lines] == [list(target.box)] * 3
    assert np.allclose(lines[0]["object"]["position_m"], target.position_m, atol=0.002)
    assert len({line["stamp_ns"] for line in lines}) == 3
