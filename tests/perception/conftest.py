import pytest

from whichone.frames import Frame
from whichone.perception import Perceiver


@pytest.fixture(scope="session")
def look(models):
    return Perceiver(models).look


@pytest.fixture(scope="session")
def sample():
    return Frame.sample()
