from pathlib import Path

import numpy as np
import pytest
from helpers.camera_files import png_bytes, points_of, small_frame, units_of

from whichone import Frame, InputError

FRAME = small_frame()
# FRAME's colours, stored on their side as a phone does. pi-heif cannot encode, so pillow-heif wrote it.
HEIC = (Path(__file__).parent / "data" / "turned.heic").read_bytes()


def test_a_heic_photo_is_turned_upright():
    frame = Frame.from_files(HEIC, png_bytes(units_of(FRAME)), FRAME.camera)
    assert np.abs(frame.rgb.astype(int) - FRAME.rgb).mean() < 3
    assert np.allclose(points_of(frame), points_of(FRAME))


@pytest.mark.parametrize("length", [20, 300, len(HEIC) - 100])
def test_a_heic_photo_that_breaks_off(length):
    with pytest.raises(InputError, match="truncated or damaged"):
        Frame.from_files(HEIC[:length])


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_ply_file_is_told_what_is_needed(newline):
    with pytest.raises(InputError, match=r"PLY.*--depth and --camera.*\.pcd"):
        Frame.from_files(newline.join([b"ply", b"format ascii 1.0", b"element vertex 0", b"end_header"]))
