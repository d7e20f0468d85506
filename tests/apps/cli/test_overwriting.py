import inspect
import shlex
import shutil
from pathlib import Path

import pytest

from whichone.apps.cli import build_app
from whichone.apps.cli.overwriting import OUTPUTS


@pytest.fixture
def files(benchmark, tmp_path):
    """Gives the content of every file in the folder where the command runs."""
    shutil.copytree(benchmark, tmp_path / "set")
    for name in ("w/paper.npz", "w/parser.onnx", "vg/attributes.json", "meshes/skin.png", "bag/0.mcap", "m.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    shutil.copy("set/table/color.png", "whichone-check.png")
    Path("memory.sqlite").touch()
    Path("scene").symlink_to("set/table")
    Path("linked").mkdir()
    Path("linked/table").symlink_to("../set/table")
    Path("hard.png").hardlink_to("set/table/depth.png")
    Path("whichone-failures.html").symlink_to("set/queries.jsonl")
    for name in ("scene/camera.json", "bag/0.mcap", "memory.sqlite", "w/parser.onnx"):
        Path(f"to-{Path(name).stem}.png").symlink_to(name)
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "find set/table mug --out set/table/depth.png",
        "find set/table mug --out bag/../scene/color.png",
        "find scene mug --out hard.png",
        "find scene mug --out to-camera.png",
        "find scene mug --out to-memory.png",
        "find scene mug --memory m.png --out m.png",
        "find scene mug --weights w --out to-parser.png",
        "find whichone-check.png mug --out ./whichone-check.png",
        "find mug --color scene/color.png --depth hard.png --out scene/depth.png",
        "find mug --color scene/color.png --camera scene/camera.json --out to-camera.png",
        "chat scene --out scene/color.png",
        "chat scene --memory new.png --out new.png",
        "check whichone-check.png",
        "check bag --out to-0.png",
        "eval set",
        "eval set --failures scene/objects.json",
        "eval linked --failures set/table/color.png",
        "memory export memory.sqlite --overwrite",
        "adapt --sim set --real set --weights w --out w --overwrite",
        "train attributes --visual-genome vg --out vg --overwrite",
        "reproduce attributes --visual-genome vg --out vg",
        "sim pick --objects meshes --picture meshes/skin.png",
    ],
)
def test_no_command_writes_over_what_it_reads(whichone, files, command):
    before = files()
    code, _, err = whichone(*shlex.split(command))
    assert (code, files()) == (2, before)
    assert "would replace the input" in err


def test_an_earlier_drawing_in_a_scene_folder_is_drawn_again(whichone, files):
    Path("scene/why.png").write_text("earlier")
    assert whichone("find", "scene", "the banana", "--out", "scene/why.png")[0] == 0
    assert Path("scene/why.png").read_bytes().startswith(b"\x89PNG")


def test_each_path_parameter_is_known_as_an_input_or_an_output():
    """A new output whose name is not in OUTPUTS would go unchecked."""

    def paths(app):
        for command in app.registered_commands:
            parameters = inspect.signature(command.callback).parameters.values()
            yield from (one.name for one in parameters if "Path" in str(one.annotation))
        for group in app.registered_groups:
            yield from paths(group.typer_instance)

    inputs = "color commands data depth file folder frame glove memory objects photos real robot sim visual_genome"
    assert set(paths(build_app())) == {*OUTPUTS, *inputs.split(), "weights", "benchmarks", "folders"}
