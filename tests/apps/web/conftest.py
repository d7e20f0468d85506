import pytest
from fastapi.testclient import TestClient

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
    """The real command, with a memory of its own."""
    with running_server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def remote(server):
    """A client of `server`; what the test teaches is forgotten afterwards."""
    with server.client() as client:
        yield client
        for word in client.get("/api/words").json():
            client.delete("/api/words", params={"text": word["text"]}).raise_for_status()
