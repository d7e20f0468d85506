"""Real processes that are stopped, or whose reader goes away, at a moment that the test can see."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from helpers.ros_messages import record

from whichone import Frame
from whichone.apps import cli
from whichone.recognition.memory import Example, Lesson, Memory, Word
from whichone.recognition.memory.exchange import export_memory


def started(*arguments):
    command = [sys.executable, "-m", "whichone", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    """Its output is more than a pipe holds, so the command cannot finish before it is stopped."""
    return record(tmp_path_factory.mktemp("bag"), "mcap", [Frame.sample()] * 30)


@pytest.mark.parametrize("stop", ["interrupt", "close"])
def test_a_recording_stops_without_a_word(bag, stop):
    with started("find", bag, "the banana") as process:
        assert json.loads(process.stdout.readline())["status"] == "found"
        process.send_signal(signal.SIGINT) if stop == "interrupt" else process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == (cli.INTERRUPTED if stop == "interrupt" else 1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_export_leaves_a_whole_backup(tmp_path, number):
    memory, backup = Memory(tmp_path / "memory.sqlite"), tmp_path / "words.json"
    memory.add([Lesson(Word("first"), [Example(b"picture", b"abc")])])
    export_memory(memory, backup)
    memory.add(Lesson(Word(f"part {n}"), [Example(os.urandom(200_000), b"abc")]) for n in range(100))
    with started("memory", "export", backup, "--overwrite") as process:
        while process.poll() is None and not any(tmp_path.glob(".*")):
            time.sleep(0.001)
        process.send_signal(number)
        assert "Traceback" not in process.stderr.read()
    assert len(json.loads(backup.read_text())["words"]) in (1, 101)


@pytest.mark.parametrize("in_a_compiled_library", [False, True])
def test_ctrl_c_during_start_up_gives_no_traceback(monkeypatch, in_a_compiled_library):
    def build_app():
        if in_a_compiled_library:
            raise ImportError("initialization failed") from KeyboardInterrupt()
        raise KeyboardInterrupt

    monkeypatch.setattr(cli, "build_app", build_app)
    with pytest.raises(SystemExit, match=str(cli.INTERRUPTED)):
        cli.main()
