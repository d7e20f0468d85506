"""The command, in processes of its own."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from itertools import islice

import httpx
import psutil
import pytest

from whichone.lab.evaluation.serving import running_server
from whichone.recognition.memory import Memory

NAMES = [f"{owner}'s {noun}" for owner in ("Ana", "Ben", "Cleo", "Dev") for noun in ("dax", "wug", "blicket")]


def serve(*options):
    command = [sys.executable, "-m", "whichone", "serve", *options]
    environment = os.environ | {"WHICHONE_TOKEN": ""}
    return subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment, check=False)


def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--host", "robot.test"), "needs a token"),
        (("--device", "abacus"), "abacus"),
        (("--source", "absent.mcap"), "no such file"),
    ],
)
def test_it_does_not_stay_up_with_bad_options(options, cause):
    done = serve("--port", "0", *options)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = serve("--port", str(taken.getsockname()[1]))
    assert done.returncode == 2
    assert "another --port" in done.stderr


def test_a_kill_during_teaching_loses_nothing_that_was_confirmed(tmp_path):
    with running_server(tmp_path) as server, server.client() as client, ThreadPoolExecutor(4) as pool:
        path = f"/api/scenes/{client.post('/api/sample').json()['id']}"
        banana = client.post(f"{path}/find", json={"text": "the banana"}).json()["object"]

        def teach(name):
            with suppress(httpx.TransportError):
                lesson = {"object_id": banana["id"], "text": name}
                return client.post(f"{path}/teach", json=lesson).raise_for_status().json()["text"]

        lessons = [pool.submit(teach, name) for name in NAMES]
        list(islice(as_completed(lessons), 4))
        server.process.kill()
        confirmed = {lesson.result() for lesson in lessons} - {None}
    assert 4 <= len(confirmed) < len(NAMES)
    memory = Memory(tmp_path / "memory.sqlite")
    assert all(len(memory.examples(word.text)) == 1 for word in memory.words())

    with running_server(tmp_path) as server, server.client() as client:
        assert confirmed <= {word["text"] for word in client.get("/api/words").json()}
        path = f"/api/scenes/{client.post('/api/sample').json()['id']}/find"
        assert client.post(path, json={"text": min(confirmed)}).json()["candidates"][0]["object"] == banana
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == -signal.SIGINT
    assert "Traceback" not in (tmp_path / "server.log").read_text()
