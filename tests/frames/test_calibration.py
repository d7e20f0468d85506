import json
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from helpers.camera_files import calibration_texts, matrix_of
from hypothesis import given, settings
from hypothesis import strategies as st

from whichone import Camera, InputError
from whichone.frames import Distortion
from whichone.frames.calibration import Images, camera_from_info, read_calibration, read_extrinsics

CAMERA = Camera(615.25, 616.5, 318.75, 243.125, 640, 480)
LENS = (-0.2, 0.05, 1e-05, -0.001, 0.01)
TEXTS = calibration_texts(CAMERA, LENS)
K = matrix_of(CAMERA)


@pytest.mark.parametrize("name", TEXTS)
def test_each_tools_file(tmp_path, name):
    (tmp_path / name).write_bytes(TEXTS[name].encode())
    camera = read_calibration(tmp_path / name).camera
    assert matrix_of(camera) == K
    assert camera.distortion == (Distortion(LENS) if "-0.2" in TEXTS[name] else None)
    assert (camera.width, camera.height) == ((640, 480) if "640" in TEXTS[name] else (None, None))


@pytest.mark.parametrize("name", ["ost.yaml", "ros2_echo.yaml", "opencv.yml", "realsense.json"])
@pytest.mark.parametrize(("clean", "typed"), [(": ", ":\u00a0"), ("\n  ", "\n\t"), ("%YAML", "# left camera\n%YAML")])
def test_pasted_and_hand_edited_files(name, clean, typed):
    edited = TEXTS[name].replace(clean, typed)
    assert read_calibration(edited.encode()).camera == read_calibration(TEXTS[name].encode()).camera


@pytest.mark.parametrize(
    "typed",
    [
        "615.25,616.5,318.75,243.125",
        "[615.25 616.5; 318.75 243.125]",
        (615.25, 616.5, 318.75, 243.125),
        np.reshape(K, (3, 3)),
    ],
)
def test_numbers_in_place_of_a_file(typed):
    assert read_calibration(typed).camera == replace(CAMERA, width=None, height=None)


@pytest.mark.parametrize(
    "lens",
    [{"D": LENS}, {"dist": [LENS]}, {"distCoeffs": LENS}, dict(zip(("k1", "k2", "p1", "p2", "k3"), LENS, strict=True))],
)
@pytest.mark.parametrize("matrix", ["K", "camera_matrix"])
def test_distortion_in_home_made_files_is_not_dropped(matrix, lens):
    assert read_calibration({matrix: K, "distance": 0.5, **lens}).camera.distortion == Distortion(LENS)


def test_bop_entries_are_picked_by_the_images_number():
    entries = json.dumps({str(n): {"cam_K": [600 + n, *K[1:]], "depth_scale": 0.1} for n in (0, 12)}).encode()
    assert read_calibration(entries, Images("rgb/000012.png")).camera.fx == 612
    assert read_calibration(entries, Images("rgb/000000.png")).camera.fx == 600
    with pytest.raises(InputError, match="file name"):
        read_calibration(entries, Images("color.png"))


def test_camera_info_of_a_binned_window():
    roi = {"x_offset": 100, "y_offset": 40, "width": 400, "height": 300}
    camera = camera_from_info({"k": K, "width": 640, "height": 480, "binning_x": 2, "binning_y": 2, "roi": roi})
    point = np.array([0.1, -0.05, 1])
    assert np.allclose(camera.project(point), (CAMERA.project(point) - (100, 40)) / 2)
    assert (camera.width, camera.height) == (200, 150)


def test_rectified_images_use_the_projection_matrix():
    info = {"k": K, "d": LENS, "p": [590, 0, 321, 0, 0, 591, 241, 0, 0, 0, 1, 0]}
    assert camera_from_info(info, rectified=True) == Camera(590, 591, 321, 241)


@pytest.mark.parametrize("model", [5, "Kannala Brandt4", "RS2_DISTORTION_KANNALA_BRANDT4"])
def test_realsense_fisheye(model):
    fields = json.loads(TEXTS["realsense.json"]) | {"model": model, "coeffs": [0.1, 0.2, 0.3, 0.4, 0]}
    assert read_calibration(fields).camera.distortion == Distortion((0.1, 0.2, 0.3, 0.4), "equidistant")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"k": [0] * 9}), "not calibrated"),
        (json.dumps({"k": K, "d": [1], "distortion_model": "omni"}), "'omni' is not one of"),
        (json.dumps({"fx": 600, "fy": 600, "cx": 320}), "cy is missing"),
        (json.dumps({"focal": 600}), "no intrinsics among the fields focal"),
        (TEXTS["open3d.json"][:40], "truncated"),
        ("615,25;616,5;318,75;243,125", "8 numbers.*decimal"),
        ("1 2 3 4 5 6 7 8 9", "not of the form"),
        ("fx cx fy cy\n600 320 600 240", "'fx'"),
        ('{"a":' * 100_000, "nested"),
        ("k: " + "[" * 5000, "nested"),
        ("a: &a [1,1,1,1,1]\nb: &b [*a,*a,*a,*a,*a]\nk: [*b,*b,*b,*b,*b]", "more than 16"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_calibration_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_calibration(text.encode())


def test_extrinsics_as_a_pose_or_a_matrix():
    matrix = [[0, 0, 1, 0.1], [-1, 0, 0, 0.2], [0, -1, 0, 0.7], [0, 0, 0, 1]]
    for source in ("0.1,0.2,0.7,-0.5,0.5,-0.5,0.5", matrix, json.dumps({"camera_to_base": matrix}).encode()):
        assert np.allclose(read_extrinsics(source), matrix)


KEYS = "k d p fx fy cx cy ppx ppy width height roi binning_x coeffs model camera_matrix intrinsic cam_K 0 data"
KEYS += " depth_scale distortion_model camera_to_base"
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.just(K),
    lambda inner: st.lists(inner, max_size=9) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=12,
)


def read_or_refuse(data):
    with suppress(InputError):
        camera = read_calibration(data).camera
        assert min(camera.fx, camera.fy) > 0


@settings(max_examples=300)
@given(st.sampled_from([text for text in TEXTS.values() if text[0] == "{"]), st.sampled_from(KEYS.split()), VALUES)
def test_any_value_in_any_field_is_read_or_refused(text, key, value):
    read_or_refuse(json.dumps(json.loads(text) | {key: value}).encode())


@settings(max_examples=300)
@given(
    st.sampled_from(list(TEXTS.values())),
    st.integers(0, 400),
    st.integers(0, 9),
    st.text(":-[]{},\n 09e.&*!?%\0", max_size=4),
)
def test_any_edit_to_the_text_is_read_or_refused(text, position, removed, added):
    read_or_refuse((text[:position] + added + text[position + removed :]).encode())


FISHEYE = (-0.02, 0.004, -0.001, 0.0002)


@pytest.mark.parametrize(
    ("line", "model"),
    [
        ("fisheye_model: 1", "equidistant"),
        ("is_fisheye: true", "equidistant"),
        ("camera_model: OPENCV_FISHEYE", "equidistant"),
        ("model_type: KANNALA_BRANDT", "equidistant"),
        ("lens: Fisheye", "equidistant"),
        ("distortion_model: equi", "equidistant"),
        ("fisheye_model: 0", "plumb_bob"),
        ("camera_model: pinhole\ndistortion_model: radtan", "plumb_bob"),
        ("camera_model: RealSense D435", "plumb_bob"),
        ("model: Mech-Eye 3D", "plumb_bob"),
    ],
)
def test_the_lens_model_under_other_keys(line, model):
    text = f"{line}\ncamera_matrix: {K}\ndistortion_coefficients: {list(FISHEYE)}"
    assert read_calibration(text.encode()).camera.distortion == Distortion(FISHEYE, model)


@pytest.mark.parametrize(
    "lens",
    [
        {"camera_model": "omni", "d": FISHEYE},
        {"projection_type": "double_sphere"},
        {"distortion_type": "division", "d": FISHEYE},
        {"xi": 1.2, "d": FISHEYE},
        {"radial_distortion": FISHEYE[:2]},
        {"lens": {"model": "fisheye", "k": FISHEYE}},
    ],
    ids=lambda lens: next(iter(lens)),
)
def test_a_lens_that_would_be_lost_is_refused_by_its_key(lens):
    with pytest.raises(InputError, match=next(iter(lens))):
        read_calibration({"camera_matrix": K, **lens})


@pytest.mark.parametrize(("scale", "units"), [(0.1, 10000), (1.0, 1000), (0.00025, 4000), (5000, 5000)])
def test_depth_scale_beside_plain_intrinsics_as_in_bops_camera_json(scale, units):
    fields = {"cx": 320, "cy": 240, "depth_scale": scale, "fx": 600, "fy": 600, "height": 480, "width": 640}
    assert read_calibration(fields).depth_units_per_metre == pytest.approx(units)
