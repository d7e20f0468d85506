import io
import json
import struct
import zlib
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
import pytest
from helpers.camera_files import calibration_texts, pcd_bytes, points_of, save_depth, small_frame, units_of
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from whichone import Frame, InputError
from whichone.base.errors import TooLargeError
from whichone.frames import Distortion

FRAME = small_frame()
LENS = Distortion((-0.2, 0.05, 1e-05, -0.001, 0.01))
BENT = replace(FRAME, camera=replace(FRAME.camera, distortion=LENS))
CLOUDS = {encoding: pcd_bytes(FRAME, encoding) for encoding in ("ascii", "binary", "binary_compressed")}


def encoded(pixels, form="PNG", **options):
    stream = io.BytesIO()
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(stream, form, **options)
    return stream.getvalue()


def saved(write, *arrays, **named):
    stream = io.BytesIO()
    write(stream, *arrays, **named)
    return stream.getvalue()


COLOUR, DEPTH = encoded(FRAME.rgb), encoded(units_of(FRAME))


def assert_same(frame, expected=FRAME):
    assert np.array_equal(frame.rgb, expected.rgb)
    assert np.allclose(points_of(frame), points_of(expected), atol=1e-4)


@pytest.mark.parametrize("name", ["d.png", "d.tif", "float.tiff", "d.npy", "d.npz"])
def test_depth_formats(tmp_path, name):
    assert_same(Frame.from_files(COLOUR, save_depth(FRAME, tmp_path / name), FRAME.camera))


@pytest.mark.parametrize("encoding", CLOUDS)
def test_a_cloud_needs_no_other_file(tmp_path, encoding):
    (tmp_path / "cloud.pcd").write_bytes(CLOUDS[encoding])
    assert_same(Frame.load(tmp_path / "cloud.pcd"))


def test_a_cloud_from_a_distorting_lens():
    assert_same(Frame.from_files(pcd_bytes(BENT, "binary")), BENT)


def test_colour_in_a_text_cloud_printed_as_a_float():
    head, body = CLOUDS["ascii"].decode().split("DATA ascii\n")
    rows = [row.rsplit(" ", 1) for row in body.splitlines()]
    body = "".join(f"{xyz} {np.uint32(int(colour) & 0xFFFFFF).view(np.float32):.9g}\n" for xyz, colour in rows)
    assert_same(Frame.from_files(f"{head}DATA ascii\n{body}".encode()))


@pytest.mark.parametrize("per_metre", [1000, 4000, 5000, 10000])
def test_every_depth_unit_gives_the_same_points(per_metre):
    depth = encoded(units_of(FRAME, per_metre))
    assert_same(Frame.from_files(COLOUR, depth, FRAME.camera, depth_units_per_metre=per_metre))


def test_a_unit_that_no_file_states_is_not_assumed_silently(caplog):
    Frame.from_files(COLOUR, DEPTH, FRAME.camera, depth_units_per_metre=1000)
    assert not caplog.text
    Frame.from_files(COLOUR, DEPTH, FRAME.camera)
    assert "millimetres" in caplog.text
    with pytest.raises(InputError, match="--depth-units-per-metre"):
        Frame.from_files(COLOUR, encoded(units_of(FRAME, 10000)), FRAME.camera)


@pytest.mark.parametrize(("name", "scale"), [("realsense.json", 0.00025), ("open3d.json", 4000), ("bop", 0.25)])
def test_depth_scale_means_what_its_writer_means(name, scale):
    texts = calibration_texts(FRAME.camera)
    fields = json.loads(texts["scene_camera.json"])["0"] if name == "bop" else json.loads(texts[name])
    camera = json.dumps(fields | {"depth_scale": scale}).encode()
    assert_same(Frame.from_files(COLOUR, encoded(units_of(FRAME, 4000)), camera))
    assert_same(Frame.from_files(COLOUR, saved(np.save, FRAME.depth_m), camera))


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(np.rot90(FRAME.rgb), "JPEG", exif=exif, quality=100, subsampling=0)


@pytest.mark.parametrize(
    "data",
    [
        encoded(Image.fromarray(FRAME.rgb).convert("RGBA")),
        encoded(FRAME.rgb, "WEBP", lossless=True),
        encoded(Image.fromarray(FRAME.rgb).convert("CMYK"), "TIFF"),
        cv2.imencode(".png", FRAME.rgb[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
        turned_by_exif(),
    ],
    ids=["rgba", "webp", "cmyk", "16-bit", "exif"],
)
def test_colour_forms(data):
    assert np.abs(Frame.from_files(data, DEPTH, FRAME.camera).rgb.astype(int) - FRAME.rgb).max() <= 4


@pytest.mark.parametrize("grey", [FRAME.rgb[..., 0], FRAME.rgb[..., 0].astype(np.uint16) * 257])
def test_grey_images(grey):
    assert np.array_equal(Frame.from_files(encoded(grey)).rgb, FRAME.rgb[..., [0, 0, 0]])


def tiff_claiming(width):
    tag = struct.pack("<HHI", 256, 4, 1)
    return encoded(FRAME.depth_m, "TIFF").replace(tag + struct.pack("<I", 64), tag + struct.pack("<I", width))


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + DEPTH[24:29]
    return DEPTH[:12] + header + struct.pack(">I", zlib.crc32(header)) + DEPTH[33:]


def npy_claiming(shape):
    return saved(np.lib.format.write_array_header_1_0, {"descr": "<f4", "fortran_order": False, "shape": shape})


BAD_FILES = {
    "swapped": (DEPTH, COLOUR, "swapped"),
    "colourised": (COLOUR, encoded(cv2.applyColorMap(FRAME.rgb[..., 0], cv2.COLORMAP_JET)), "colourised"),
    "8-bit": (COLOUR, encoded(FRAME.rgb[..., 0]), "8-bit"),
    "other size": (COLOUR, encoded(units_of(small_frame(32, 24))), "32x24 but colour is 64x48"),
    "empty": (b"", DEPTH, "empty"),
    "text": (b"<html>404</html>", DEPTH, "not a PNG"),
    "cut colour": (COLOUR[:100], DEPTH, "truncated"),
    "cut array": (COLOUR, saved(np.save, FRAME.depth_m)[:500], "truncated"),
    "cut archive": (COLOUR, saved(np.savez, FRAME.depth_m)[:500], "truncated"),
    "pickle": (COLOUR, saved(np.save, np.full((48, 64), None)), "object"),
    "two arrays": (COLOUR, saved(np.savez, a=FRAME.depth_m, b=FRAME.depth_m), r"\[a, b\]"),
    "large image": (COLOUR, png_claiming(6000, 6000), "16 megapixels"),
    "bomb": (png_claiming(12000, 12000), None, "52 megapixels"),
    "huge image": (png_claiming(60000, 60000), None, "52 megapixels"),
    "huge tiff": (COLOUR, tiff_claiming(2**30), "megapixels"),
    "huge array": (COLOUR, npy_claiming((10**6, 10**6)), "megapixels"),
    "cloud and depth": (CLOUDS["binary"], DEPTH, "own depth"),
    "unorganised": (CLOUDS["binary"].replace(b"HEIGHT 48", b"HEIGHT 1"), None, "unorganised"),
    "no colour": (CLOUDS["binary"].replace(b" rgb ", b" intensity "), None, "needs x y z and rgb"),
    "huge cloud": (CLOUDS["binary"].replace(b"HEIGHT 48", b"HEIGHT 48000000"), None, "megapixels"),
    **{f"cut {encoding}": (data[: len(data) // 2], None, "truncated") for encoding, data in CLOUDS.items()},
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", BAD_FILES)
def test_bad_files_get_one_line_with_the_cause(case):
    colour, depth, message = BAD_FILES[case]
    with pytest.raises(InputError, match=message) as raised:
        Frame.from_files(colour, depth, FRAME.camera)
    assert "\n" not in str(raised.value)


def test_a_cloud_moved_out_of_the_optical_frame_is_refused():
    with pytest.raises(InputError, match="optical frame"):
        Frame.from_files(CLOUDS["binary"].replace(b"FIELDS x y z", b"FIELDS y x z"))


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "color.png").open("wb") as sparse:
        sparse.truncate(2**34)
    with pytest.raises(TooLargeError, match="256 MB"):
        Frame.load(tmp_path)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@settings(max_examples=300)
@given(
    st.sampled_from(
        [
            *CLOUDS.values(),
            DEPTH,
            encoded(FRAME.depth_m, "TIFF"),
            encoded(FRAME.rgb, "WEBP"),
            saved(np.save, FRAME.depth_m),
            saved(np.savez_compressed, FRAME.depth_m),
        ]
    ),
    st.integers(0, 260),
    st.binary(max_size=3) | st.sampled_from([b"0", b"-1", b"9999999999", b" ", b"\n"]),
)
def test_damaged_files_raise_only_input_errors(data, position, noise):
    data = data[:position] + noise + data[position + 1 :]
    with suppress(InputError):
        frame = Frame.from_files(data) if b"WIDTH" in data else Frame.from_files(COLOUR, data, FRAME.camera)
        assert np.isfinite(points_of(frame)).all()


def test_a_saved_frame_loads_the_same(tmp_path):
    pose = np.array([[0, 0, 1, 0.1], [-1, 0, 0, 0.2], [0, -1, 0, 0.7], [0, 0, 0, 1]])
    replace(BENT, camera_to_base=pose).save(tmp_path / "scene")
    loaded = Frame.load(tmp_path / "scene")
    assert_same(loaded, BENT)
    assert loaded.camera == BENT.camera
    assert np.allclose(loaded.camera_to_base, pose)


def test_saving_over_a_scene_leaves_none_of_its_depth(tmp_path):
    FRAME.save(tmp_path)
    Frame(FRAME.rgb).save(tmp_path)
    assert Frame.load(tmp_path).depth_m is None


def test_folders_that_lack_a_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        Frame.load(tmp_path / "typo")
    with pytest.raises(InputError, match="is empty"):
        Frame.load(tmp_path)
    for inner, cause in (("labels", r"no color\.png"), ("rgb", "a sequence in rgb/")):
        (tmp_path / inner).mkdir()
        with pytest.raises(InputError, match=cause):
            Frame.load(tmp_path)
    FRAME.save(tmp_path)
    with pytest.raises(InputError, match="depth alone"):
        Frame.load(tmp_path / "depth.png")
    (tmp_path / "camera.json").unlink()
    with pytest.raises(InputError, match=r"camera\.json"):
        Frame.load(tmp_path)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    FRAME.save("~/scene")
    assert (tmp_path / "scene/color.png").exists()
    assert_same(Frame.load("~/scene"))
    assert_same(Frame.from_files("~/scene/color.png", "~/scene/depth.png", "~/scene/camera.json"))


@pytest.mark.parametrize("per_metre", [1, 1e6])
def test_a_unit_that_would_lose_the_depth_is_not_saved(tmp_path, per_metre):
    with pytest.raises(InputError, match="would lose"):
        FRAME.save(tmp_path, depth_units_per_metre=per_metre)
    assert not any(tmp_path.iterdir())


def test_a_folder_with_a_camera_file_and_no_depth_opens_with_a_warning(tmp_path, caplog):
    FRAME.save(tmp_path)
    (tmp_path / "depth.png").rename(tmp_path / "depth_0001.png")
    assert Frame.load(tmp_path).depth_m is None
    assert "camera file but no depth" in caplog.text


def test_a_bop_entry_may_lie_further_off_centre_than_typed_numbers():
    matrix = [60, 0, 40, 0, 60, 24, 0, 0, 1]
    assert Frame.from_files(COLOUR, camera=json.dumps({"0": {"cam_K": matrix}}).encode()).camera.cx == 40
    with pytest.raises(InputError, match="crop"):
        Frame.from_files(COLOUR, camera=matrix)
