"""Calibrations as each vendor's tool writes them."""

import json
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
import pytest
import yaml
from helpers import camera_files as files
from helpers.camera_files import DEPTH_TO_COLOUR, OTHER_SYSTEMS, matrix_of, png_bytes
from hypothesis import given, settings
from hypothesis import strategies as st

from whichone import Camera, Frame, InputError
from whichone.frames import Distortion
from whichone.frames.calibration import Images, read_calibration

LENS, FISHEYE = (-0.055, 0.066, 0.0007, -0.0004, 0.0), (-0.02, 0.004, -0.001, 0.0002)
CAMERA = Camera(614.4, 616.5, 642.5, 358.75, 1280, 720, Distortion(LENS))
OTHER = Camera(420.0, 420.0, 423.0, 241.0, 848, 480)
K, HD = np.reshape(matrix_of(CAMERA), (3, 3)), Images(size=(1280, 720))
KINECT_COLOUR = [643 / 1280, 479.25 / 960, 614.4 / 1280, 616.5 / 960, *LENS[:2], 0, 0, 0, 0, 0, 0, LENS[3], LENS[2]]
KINECT_DEPTH = [0.5, 0.51, 0.49, 0.49, 0.3, 0.02, 0.001, 0.6, 0.04, 0.005, 0, 0, -7e-5, 2e-5]
OPENCV = {"image_width": 1280, "image_height": 720, "camera_matrix": K, "distortion_coefficients": np.array([LENS]).T}
TRIPLED = Camera(*(3 * value for value in (CAMERA.fx, CAMERA.fy, CAMERA.cx, CAMERA.cy)), 3840, 2160)
MONO = Camera(800, 800, 640, 400, 1280, 800), ()
REALSENSE = {"width": 1280, "height": 720, "fx": 614.4, "fy": 616.5, "ppx": 642.5, "ppy": 358.75, "coeffs": LENS}
TEXTS = {
    "ost.txt": files.ost_text(CAMERA, LENS),
    "opencv.xml": files.opencv_text(".xml", calibration_time="Sat 9 Jan", **OPENCV, fisheye_model=0),
    "opencv.yml": files.opencv_text(".yml", **OPENCV),
    "camchain.yaml": yaml.dump(
        {
            "cam0": files.kalibr_entry(replace(CAMERA, fx=500), LENS, "/camera/infra1/image_rect_raw"),
            "cam1": files.kalibr_entry(CAMERA, LENS, "/camera/color/image_raw", T_cn_cnm1=np.eye(4).tolist()),
        }
    ),
    "orb_slam2.yaml": files.orb_slam_text(CAMERA, LENS, "Camera"),
    "orb_slam3.yaml": files.orb_slam_text(CAMERA, LENS, "Camera1"),
    "kinect.json": files.azure_kinect_text(KINECT_COLOUR, KINECT_DEPTH, DEPTH_TO_COLOUR),
    "oak.json": files.depthai_text({2: MONO, 1: MONO, 0: (TRIPLED, LENS)}),
    "rs-enumerate-devices.txt": files.realsense_listing(
        [("Depth", replace(CAMERA, fx=500), [0] * 5), ("Color", OTHER, LENS), ("Color", CAMERA, LENS)], DEPTH_TO_COLOUR
    ),
    "rs_printed.txt": "[ 1280x720  p[642.5 358.75]  f[614.4 616.5]  Inverse Brown Conrady "
    "[-0.055 0.066 0.0007 -0.0004 0] ]",
    "rs_name.json": json.dumps({"distortion": "Inverse Brown Conrady"} | REALSENSE),
    "rs_enum.json": json.dumps(REALSENSE | {"model": "<distortion.inverse_brown_conrady: 2>"}),
    "rs_number.json": json.dumps(REALSENSE | {"distortion_model": 2.0}),
    "rs_unnamed.json": json.dumps({"distortion": None} | REALSENSE),
}


def error_mm(camera, true=CAMERA):
    u, v = np.meshgrid(np.linspace(0, true.width - 1, 5), np.linspace(0, true.height - 1, 5))
    return 1000 * np.abs(camera.unproject(u, v, np.ones_like(u)) - true.unproject(u, v, np.ones_like(u))).max()


def read(text, size=(1280, 720)):
    return read_calibration(text.encode(), Images(size=size))


@pytest.mark.parametrize("name", TEXTS)
def test_each_file_gives_the_same_positions_however_it_was_saved(name):
    for system, save in OTHER_SYSTEMS.items():
        assert error_mm(read_calibration(save(TEXTS[name]), HD).camera) < 0.01, system


@pytest.mark.parametrize("name", ["orb_slam2.yaml", "orb_slam3.yaml"])
def test_orb_slam_states_the_depth_unit(name):
    assert read(TEXTS[name]).depth_units_per_metre == 5000


@pytest.mark.parametrize(
    "text",
    [
        files.ost_text(CAMERA, FISHEYE),
        files.orb_slam_text(CAMERA, FISHEYE, "Camera1", "KannalaBrandt8"),
        yaml.dump({"cam0": files.kalibr_entry(CAMERA, FISHEYE, "/cam0", "equidistant")}),
        files.depthai_text({0: (CAMERA, FISHEYE)}).replace('"cameraType": 0', '"cameraType": 1'),
    ],
    ids=["ost", "ORB-SLAM", "Kalibr", "DepthAI"],
)
def test_fisheye_lenses(text):
    assert read(text).camera.distortion == Distortion(FISHEYE, "equidistant")


def test_orb_slams_rectified_camera_has_no_lens():
    assert read(files.orb_slam_text(CAMERA, LENS, "Camera1", "Rectified")).camera.distortion is None


def test_an_oaks_tilted_sensor():
    lens = (*LENS, 0, 0, 0, 0, 0, 0, 0, -0.004, 0.006)
    camera = read(files.depthai_text({0: (CAMERA, lens)})).camera
    point = np.array([[0.6, -0.3, 1.0]])
    pixel = cv2.projectPoints(point, np.zeros(3), np.zeros(3), K, np.array(lens))[0][0]
    assert np.allclose(camera.unproject(*pixel.T, np.ones(1)), point, atol=1e-5)


def test_a_kinects_four_by_three_modes_are_not_cropped():
    camera = read(TEXTS["kinect.json"], (2048, 1536)).camera
    assert (camera.fx, camera.cx, camera.cy) == pytest.approx((614.4 * 1.6, 643 * 1.6 - 0.5, 479.25 * 1.6 - 0.5))


def zed_text(k1):
    eyes = [
        f"[{side}_CAM_{mode}]\nfx={focal}\nfy={focal}\ncx={cx}\ncy={cy}\nk1={k1}\nk2={-k1 / 7}\n\n"
        for mode, focal, cx, cy in (("2K", 1400, 1103.5, 620.5), ("HD", 700, 639.5, 359.5))
        for side in ("LEFT", "RIGHT")
    ]
    return "".join(eyes) + "[STEREO]\nBaseline=119.9\nCV_HD=0\nRX_HD=0\nRZ_HD=0\n"


def test_a_zeds_resolution_is_chosen_by_the_images_size(caplog):
    for save in OTHER_SYSTEMS.values():
        assert error_mm(read_calibration(save(zed_text(0)), HD).camera, Camera(700, 700, 639.5, 359.5, 1280, 720)) < 2
    assert read(zed_text(0), (2208, 1242)).camera.fx == pytest.approx(1400, abs=2)
    assert "more exact" in caplog.text


def test_a_zeds_camera_is_the_rectified_one():
    camera = read(zed_text(-0.17)).camera
    assert camera.distortion is None
    assert 660 < camera.fx < 690  # undoing a barrel widens the view


STEREO_CHAIN = {f"cam{n}": files.kalibr_entry(CAMERA, LENS, f"/cam{n}/image_raw") for n in (0, 1)}


@pytest.mark.parametrize(
    ("text", "size", "message"),
    [
        (
            files.ost_text(CAMERA, LENS, "left") + files.ost_text(CAMERA, LENS, "right"),
            HD.size,
            r"left \(1280x720\), right",
        ),
        (yaml.dump(STEREO_CHAIN), HD.size, r"cam0 \(1280x720\), cam1.*keep only"),
        (files.opencv_text(".xml", M1=K, D1=np.zeros(5), M2=K, D2=np.zeros(5)), HD.size, "m1, m2.*keep only"),
        (TEXTS["orb_slam3.yaml"] + "Camera2.fx: 600", HD.size, "camera1, camera2.*keep only"),
        (TEXTS["oak.json"], (640, 400), "socket 2.*socket 1.*does not tell"),
        (TEXTS["oak.json"], (300, 300), "no camera for an image of 300x300"),
        (TEXTS["kinect.json"], (640, 480), r"640x480, only 720P \(1280x720\)"),
        (zed_text(0), (2560, 720), r"2560x720, only 2K \(2208x1242\), HD"),
        (zed_text(0).replace("fx=700", "fx=700,5"), HD.size, "'700,5'"),
        (TEXTS["rs-enumerate-devices.txt"].replace("848x480", "1280x720"), HD.size, "several devices"),
        (TEXTS["camchain.yaml"].replace("pinhole", "omni"), HD.size, "'omni' is not one of"),
        (TEXTS["ost.txt"].partition(" 0.000000\n\nrect")[0], HD.size, "rectification is missing"),
        (TEXTS["opencv.xml"][:300], HD.size, "XML is truncated"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', HD.size, "DOCTYPE"),
        ("<a>" * 2**20, HD.size, "limit of 2 MB"),
        ("<a>" * 10_000 + "</a>" * 10_000, HD.size, "no intrinsics"),
    ],
    ids=range(16),
)
def test_what_is_ambiguous_or_wrong_is_named(text, size, message):
    with pytest.raises(InputError, match=message):
        read(text, size)


@settings(max_examples=150, deadline=None)
@given(
    st.sampled_from([*TEXTS.values(), zed_text(-0.17)]),
    st.floats(0, 1),
    st.integers(0, 30),
    st.text(':=<>"-[]{},\n 09e.', max_size=4),
)
def test_any_edit_is_read_or_refused(text, share, removed, added):
    position = int(share * len(text))
    with suppress(InputError):
        edited = (text[:position] + added + text[position + removed :]).encode()
        assert read_calibration(edited, Images(size=HD.size, depth_size=(640, 576))).camera.fx > 0


SMALL, SMALL_DEPTH = Camera(300.0, 301.0, 161.0, 118.0, 320, 240), Camera(200.0, 200.0, 158.0, 121.0, 320, 240)
WIDE_DEPTH = Camera(210.0, 210.0, 211.0, 121.0, 424, 240)


def frame_of(colour, depth, text, **options):
    rgb = np.full((colour.height, colour.width, 3), 99, np.uint8)
    depth_mm = np.rint(files.depth_seen_by(depth, DEPTH_TO_COLOUR) * 1000).astype(np.uint16)
    return Frame.from_files(png_bytes(rgb), png_bytes(depth_mm), text.encode(), **options)


def test_a_kinects_raw_depth_is_registered():
    lens = Distortion((0.3, 0.02, 2e-5, -7e-5, 0.001, 0.6, 0.04, 0.005), "rational_polynomial")
    depth = Camera(0.49 * 512, 0.49 * 512, 256 - 96.5, 0.51 * 512 - 90.5, 320, 288, lens)
    pinhole = files.azure_kinect_text(KINECT_COLOUR[:4] + [0] * 10, KINECT_DEPTH, DEPTH_TO_COLOUR)
    files.assert_same_scene(frame_of(CAMERA, depth, pinhole))


@pytest.mark.parametrize("depth_first", [True, False])
def test_depth_is_registered_along_a_kalibr_chain(depth_first):
    first, last = files.kalibr_entry(WIDE_DEPTH, [0] * 4, "/infra1"), files.kalibr_entry(SMALL, LENS, "/color")
    step = files.rigid_of((0.1, 0, 0.2), (0.05, 0, 0))
    whole = DEPTH_TO_COLOUR if depth_first else np.linalg.inv(DEPTH_TO_COLOUR)
    first, last = (first, last) if depth_first else (last, first)
    between = files.kalibr_entry(WIDE_DEPTH, [0] * 4, "/infra2", T_cn_cnm1=step.tolist())
    chain = {"cam0": first, "cam1": between, "cam2": last | {"T_cn_cnm1": (whole @ np.linalg.inv(step)).tolist()}}
    files.assert_same_scene(frame_of(SMALL, WIDE_DEPTH, yaml.dump(chain)))


def test_depth_of_the_colours_size_is_registered_only_when_asked(caplog):
    listing = files.realsense_listing([("Color", SMALL, LENS), ("Depth", SMALL_DEPTH, [0] * 5)], DEPTH_TO_COLOUR)
    files.assert_same_scene(frame_of(SMALL, SMALL_DEPTH, listing, register_depth=True))
    as_given = frame_of(SMALL, SMALL_DEPTH, listing, register_depth=False)
    assert "--register-depth" not in caplog.text
    assert np.array_equal(frame_of(SMALL, SMALL_DEPTH, listing).depth_m, as_given.depth_m)
    assert "--register-depth" in caplog.text


def test_registering_needs_a_depth_camera_and_everything_in_metres():
    with pytest.raises(InputError, match="no depth camera of 320x240"):
        frame_of(SMALL, SMALL_DEPTH, files.ost_text(SMALL, LENS), register_depth=True)
    streams = [("Color", SMALL, LENS), ("Depth", WIDE_DEPTH, [0] * 5)]
    with pytest.raises(InputError, match="in metres"):
        frame_of(SMALL, WIDE_DEPTH, files.realsense_listing(streams, files.rigid_of((0, 0, 0), (32, 0, 0))))
    with pytest.raises(InputError, match="--depth-units-per-metre"):
        frame_of(SMALL, WIDE_DEPTH, files.realsense_listing(streams, DEPTH_TO_COLOUR), depth_units_per_metre=1e6)
