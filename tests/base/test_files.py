import os

import pytest

from whichone import InputError
from whichone.base.files import replacing


def write(path, text):
    with replacing(path) as partial:
        partial.write_text(text)


def test_an_interruption_leaves_the_old_content_and_nothing_else(tmp_path):
    write(tmp_path / "a.txt", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a.txt") as partial:
        partial.write_text("ha")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.txt", "old")]


def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o600)
    link.symlink_to(real.name)
    write(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir])
def test_what_is_no_ordinary_file_is_left_in_place(tmp_path, make):
    make(tmp_path / "out")
    with pytest.raises(InputError, match="ordinary file"):
        write(tmp_path / "out", "new")
    assert not (tmp_path / "out").is_file()
