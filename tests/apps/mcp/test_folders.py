import os

import pytest

from whichone import InputError
from whichone.apps.mcp.folders import Folders


@pytest.fixture
def root(tmp_path, monkeypatch):
    """Beside it lies `frames-private`, whose name begins as its own does."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for folder in ("frames", "frames-private"):
        (tmp_path / folder / "deep").mkdir(parents=True)
        (tmp_path / folder / "photo.png").touch()
    root = tmp_path / "frames"
    (root / "latest.png").symlink_to("photo.png")
    (root / "out.png").symlink_to("../frames-private/photo.png")
    (root / "away").symlink_to("../frames-private/deep")
    (root / "loop").symlink_to("loop")
    os.mkfifo(root / "pipe.png")
    return root


@pytest.mark.parametrize("name", ["photo.png", "deep/../photo.png", "latest.png", "~/frames/photo.png"])
def test_a_file_inside_is_admitted_under_its_own_name(root, name):
    path = Folders([root]).admit(name)
    assert path.samefile(root / "photo.png")
    assert name.endswith(path.name)


@pytest.mark.parametrize(
    "name",
    ["..", "../frames-private/photo.png", "../absent.png", "~/frames-private", "out.png", "away", "away/../photo.png"],
)
def test_a_path_that_leads_outside_is_refused(root, name):
    with pytest.raises(InputError, match="leads outside"):
        Folders([root]).admit(name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.png", "No such file"),
        ("loop/../out.png", "cannot read|leads outside"),
        ("pipe.png", "is a pipe"),
        ("a\0.png", "null character"),
        ("a" * 5000, "too long"),
    ],
    ids=["absent", "loop", "pipe", "null", "long"],
)
def test_what_is_no_ordinary_file_is_refused(root, name, cause):
    with pytest.raises(InputError, match=cause):
        Folders([root]).admit(name)


def test_a_link_may_lead_into_another_given_folder_even_one_given_by_a_link(root):
    assert Folders([root, root / "away" / ".."]).admit("out.png") == root / "out.png"


def test_only_folders_can_be_given(root):
    with pytest.raises(InputError, match="is not a folder"):
        Folders([root / "photo.png"])
