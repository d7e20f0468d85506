"""A long command that is stopped as it writes leaves the earlier output as it was, and nothing beside it."""

import signal
import subprocess
import sys

import pytest

from whichone.lab.sim import Catalogue
from whichone.lab.sim.dataset import generate

# Runs the command line, and signals itself just after the named writer has written its file.
STOPPED_WHILE_WRITING = """
import os, pkgutil, sys
from whichone.apps.cli import main

number, owner, name = sys.argv[1:4]
del sys.argv[1:4]
owner = pkgutil.resolve_name(owner)
write = getattr(owner, name)
setattr(owner, name, lambda *arguments, **options: (write(*arguments, **options), os.kill(os.getpid(), int(number))))
main()
"""


def stopped(how, owner, name, *arguments):
    command = [sys.executable, "-c", STOPPED_WHILE_WRITING, int(how), owner, name, *arguments]
    run = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert run.returncode == (130 if how is signal.SIGINT else -how), run.stderr
    assert "Traceback" not in run.stderr


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def benchmark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmark")
    generate(folder, Catalogue.procedural(), scenes=1)
    return folder


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (folder := tmp_path / "out").mkdir()
    return folder


def test_a_video_killed_while_it_is_encoded(out):
    (video := out / "pick.mp4").write_text("earlier")
    arguments = ("sim", "pick", "stop", "--rows", 240, "--video", video)
    stopped(signal.SIGKILL, "whichone.lab.picking.film:Film", "write", *arguments)
    assert list(contents(out).values()) == [b"earlier"]


def test_an_evaluation_interrupted_while_it_writes_its_failures(benchmark, out):
    (page := out / "failures.html").write_text("earlier")
    stopped(signal.SIGINT, "pathlib:Path", "write_text", "eval", benchmark, "--given", "--failures", page)
    assert list(contents(out).values()) == [b"earlier"]


def test_a_resumed_generation_removes_what_a_kill_left(benchmark, out):
    stopped(signal.SIGKILL, "pathlib:Path", "write_bytes", "sim", "generate", out, "--scenes", 1)
    assert list(out.glob("*partial*"))
    generate(out, Catalogue.procedural(), scenes=1)
    assert contents(out) == contents(benchmark)
