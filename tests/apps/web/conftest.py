import pytest
from fastapi.testclient import TestClient
from helpers.moving_banana import with_banana_moved
from helpers.ros_messages import record

from whichone import Frame
from whichone.apps.web import create_app
from whichone.lab.evaluation.serving import files_of, running_server


@pytest.fixture(scope="session")
def files():
    return files_of(Frame.sample())


@pytest.fixture(scope="session")
def client(grounder):
    """In this process, on the shared grounder: teach it nothing."""
    with TestClient(create_app(lambda: grounder), base_url="http://localhost") as client:
        yield client


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """The real command, with a memory of its own, and a recording in which the banana slides to and fro."""
    folder = tmp_path_factory.mktemp("server")
    recording = record(folder, "sqlite3", [with_banana_moved(shift_px) for shift_px in (0, -30, -60, -30, -15)])
    with running_server(folder, "--source", str(recording)) as server:
        yield server


@pytest.fixture
def remote(server):
    """A client of `server`; what the test teaches is forgotten afterwards."""
    with server.client() as client:
        yield client
        for word in client.get("/api/words").json():
            client.delete("/api/words", params={"text": word["text"]}).raise_for_status()
