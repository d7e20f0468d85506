import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from helpers.camera_files import matrix_of, small_frame
from PIL import Image

from whichone import Camera, Frame, InputError
from whichone.frames import Distortion

FRAME = small_frame()


def test_a_caller_who_reuses_buffers_does_not_change_the_frame():
    rgb, depth, pose = FRAME.rgb.copy(), FRAME.depth_m.copy(), np.eye(4)
    frame = Frame(rgb, depth, FRAME.camera, pose)
    rgb[:], depth[:], pose[:] = 0, 0, 0
    assert np.array_equal(frame.rgb, FRAME.rgb)
    assert np.array_equal(frame.depth_m, FRAME.depth_m)
    assert np.allclose(frame.camera_to_base, np.eye(4))


@pytest.mark.parametrize("conversion", [cv2.COLOR_RGB2BGR, cv2.COLOR_RGB2BGRA])
def test_red_and_blue_are_not_swapped_for_opencv_images(conversion):
    assert np.array_equal(Frame.from_bgr(cv2.cvtColor(FRAME.rgb, conversion)).rgb, FRAME.rgb)


@pytest.mark.parametrize(
    "pixels",
    [FRAME.rgb / 255, FRAME.rgb.astype(np.uint16) * 257, FRAME.rgb.tolist(), np.dstack([FRAME.rgb, FRAME.rgb[..., 0]])],
)
def test_other_forms_of_the_same_colours(pixels):
    assert np.array_equal(Frame(pixels).rgb, FRAME.rgb)


def test_every_mark_for_no_reading_becomes_zero():
    depth = FRAME.depth_m.astype(np.float64)
    depth[10, :5] = np.nan, np.inf, -np.inf, -1, 1e300
    assert replace(FRAME, depth_m=depth[..., None]).depth_m[10, :6].tolist() == [0] * 5 + [FRAME.depth_m[10, 5]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"depth_m": (FRAME.depth_m * 1000).astype(np.uint16)}, "uint16.*metres"),
        ({"depth_m": FRAME.depth_m * 1000}, "implausible.*--depth-units-per-metre"),
        ({"depth_m": FRAME.depth_m / 1000}, "implausible.*--depth-units-per-metre"),
        ({"depth_m": -FRAME.depth_m}, "negative"),
        ({"depth_m": FRAME.depth_m[::2, ::2]}, "32x24 but colour is 64x48; align"),
        ({"depth_m": FRAME.depth_m.T}, "48x64.*on its side"),
        ({"depth_m": FRAME.rgb / 255}, "shape"),
        ({"camera": None}, "intrinsics"),
        ({"camera": np.eye(3)}, "whichone.Camera"),
        ({"camera": Camera(120, 120, 64, 36, 128, 72)}, "128x72 but the image is 64x48; use"),
        ({"camera": Camera(120, 120, 64, 36)}, "128x72 but the image is 64x48; use"),
        ({"camera": Camera(1.9, 1.9, 32, 24)}, "in pixels"),
        ({"rgb": FRAME.rgb.transpose(2, 0, 1)}, "channels last"),
        ({"rgb": FRAME.rgb.astype(float)}, "0 to 1"),
        ({"rgb": FRAME.rgb / 255 / 255}, "255 twice"),
        ({"rgb": FRAME.rgb // 255}, "only 0 and 1"),
        ({"camera": Camera(60, 60, 32 / 0.85, 24 / 0.85)}, "crop"),
        ({"camera": Camera(60, 60, 32 * 0.85, 24 * 0.85)}, "resize"),
        ({"camera": Camera(60, 60, 40, 24)}, "crop"),
        ({"rgb": "color.png"}, "Frame.load"),
        ({"rgb": np.zeros((0, 0, 3), np.uint8)}, "at least"),
        ({"camera_to_base": np.diag([1, 1, -1, 1])}, "rigid"),
        ({"camera_to_base": np.eye(4) + np.eye(4, k=-3)}, "transpose"),
        ({"camera_to_base": np.eye(4) + 700 * np.eye(4, k=3)}, "metres"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        replace(FRAME, **change)


@pytest.mark.parametrize("fields", [{"fx": 0}, {"cy": np.nan}, {"fy": "wide"}, {"width": None}, {"height": 4.5}])
def test_bad_intrinsics_are_refused(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        replace(FRAME.camera, **fields)


@pytest.mark.parametrize(
    "distortion",
    [
        Distortion((-0.28, 0.07, 0.002, -0.001, 0.01)),
        Distortion((0.5, -2.6, 0.001, 0.0002, 1.5, 0.38, -2.4, 1.4), "rational_polynomial"),
        Distortion((-0.01, 0.04, -0.04, 0.007), "equidistant"),
    ],
)
def test_distortion_agrees_with_opencv_both_ways(distortion):
    camera = Camera(600, 610, 322, 238, distortion=distortion)
    points = np.random.default_rng(0).uniform((-0.4, -0.3, 0.8), (0.4, 0.3, 1.2), (200, 3))
    model = cv2.fisheye if distortion.model == "equidistant" else cv2
    k, still = np.reshape(matrix_of(camera), (3, 3)), np.zeros(3)
    pixels = model.projectPoints(points[None], still, still, k, np.array(distortion.coefficients))[0].reshape(-1, 2)
    assert np.allclose(camera.project(points), pixels, atol=1e-6)
    assert np.allclose(camera.unproject(*pixels.T, points[:, 2]), points, atol=1e-6)


def test_corners_that_the_lens_model_cannot_invert_lose_their_depth_and_nothing_else():
    frame = replace(FRAME, camera=replace(FRAME.camera, distortion=Distortion((-0.42, 0, 0, 0))))
    v, u = np.nonzero(frame.depth_m)
    assert frame.depth_m[-1, -1] == 0
    assert len(u) > 0.8 * frame.depth_m.size
    assert np.allclose(frame.camera.project(frame.camera.unproject(u, v, frame.depth_m[v, u])), np.c_[u, v], atol=1e-3)


def test_importing_frames_loads_no_heavy_library():
    code = "import sys, whichone.frames; print({'cv2', 'scipy', 'yaml', 'pydantic', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_masked_depth_is_no_reading():
    frame = replace(FRAME, depth_m=np.ma.masked_where(FRAME.depth_m > 0.8, FRAME.depth_m))
    assert np.array_equal(frame.depth_m, np.where(FRAME.depth_m > 0.8, 0, FRAME.depth_m))


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_colour_that_fills_part_of_16_bits_keeps_its_brightness(bits):
    deep = FRAME.rgb.astype(np.uint16) << (bits - 8)
    assert np.array_equal(Frame(deep).rgb, FRAME.rgb)
    for suffix in (".png", ".tiff"):
        assert np.array_equal(Frame.from_files(cv2.imencode(suffix, deep[..., ::-1])[1].tobytes()).rgb, FRAME.rgb)


def test_a_pillow_image_of_floats_is_not_black():
    assert np.array_equal(Frame(Image.fromarray(FRAME.rgb[..., 0] / np.float32(255))).rgb[..., 0], FRAME.rgb[..., 0])


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_tensors_that_require_grad(dtype):
    torch = pytest.importorskip("torch")
    rgb, depth, pose = (
        torch.tensor(array, dtype=getattr(torch, dtype), requires_grad=True)
        for array in (FRAME.rgb / 255, FRAME.depth_m, np.eye(4))
    )
    frame = Frame(rgb, depth, FRAME.camera, pose)
    assert np.allclose(frame.rgb, FRAME.rgb, atol=1)
    assert np.allclose(frame.depth_m, FRAME.depth_m, atol=0.004)
    with pytest.raises(InputError, match="convert it to NumPy"):
        Frame([rgb[0]] * 8)


@pytest.mark.parametrize("camera", [Camera(60, 60, 32.4, 28), Camera(60, 60, 50, 40, 64, 48)])
def test_a_real_lenses_offset_or_a_stated_size_is_trusted(camera):
    assert replace(FRAME, camera=camera).camera == camera
