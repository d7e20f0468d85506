import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from whichone import Frame, InputError
from whichone.apps.cli import build_app
from whichone.apps.cli.frame_options import FrameOptions
from whichone.export.diagnostics import Diagnostics, depth_shift_px, draw_diagnostics
from whichone.perception import Perceiver

SAMPLE = Frame.sample()


def test_a_sound_frame_passes_and_is_drawn(tmp_path):
    SAMPLE.save(tmp_path)
    run = CliRunner().invoke(build_app(), ["check", str(tmp_path), "--json", "--out", str(tmp_path / "check.png")])
    report = json.loads(run.stdout)
    assert (run.exit_code, report["problems"]) == (0, [])
    assert report["camera_pitch_deg"] == pytest.approx(50, abs=1)
    assert Image.open(report["picture"]).size == (1280, 480)


def test_unaligned_depth_is_measured():
    shifted = replace(SAMPLE, depth_m=np.roll(SAMPLE.depth_m, (-6, 22), axis=(0, 1)))
    assert depth_shift_px(shifted) == pytest.approx((22, -6), abs=2)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"depth_m": SAMPLE.depth_m * 5}, "--depth-units-per-metre"),
        ({"depth_m": SAMPLE.depth_m * 0}, "no readings"),
        ({"depth_m": SAMPLE.depth_m * (np.arange(640) < 160)}, "0% of the middle"),
        ({"depth_m": np.roll(SAMPLE.depth_m, 25, axis=1)}, "align depth"),
        ({"rgb": SAMPLE.rgb // 8}, "dark"),
        ({"rgb": SAMPLE.rgb[..., 1]}, "grey"),
        ({"camera_to_base": np.eye(4)}, "camera_to_base"),
    ],
)
def test_each_fault_is_named(models, change, problem):
    view = Perceiver(models).look(replace(SAMPLE, **change))
    assert problem in str(Diagnostics.of(view))
    assert draw_diagnostics(view).height == 480


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        (None, {}, "either"),
        ("scene", {"color": "c.png"}, "not both"),
        ("scene", {"depth_topic": "/depth"}, "--depth-topic is for recordings"),
        ("drive.mcap", {"depth": "d.png"}, "--depth-topic"),
    ],
)
def test_options_that_would_be_ignored_are_refused(tmp_path, path, options, message):
    with pytest.raises(InputError, match=message):
        FrameOptions(**options).open(path and tmp_path / path)


def test_a_frame_that_perception_refuses_is_reported_and_drawn(tmp_path):
    replace(SAMPLE, camera_to_base=np.linalg.inv(SAMPLE.camera_to_base)).save(tmp_path)
    run = CliRunner().invoke(build_app(), ["check", str(tmp_path), "--json", "--out", str(tmp_path / "check.png")])
    report = json.loads(run.stdout)
    assert run.exit_code == 1
    assert ["invert it" in problem for problem in report["problems"]] == [True]
    assert Image.open(report["picture"]).height == 480
