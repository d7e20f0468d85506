import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"
SLOW = ["lab", "apps/web/test_page.py", "apps/web/test_schema.py", "models/test_against_transformers.py"]
"""Slow as a whole, and not even imported by the quick suite, which may lack their libraries."""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The tests train tiny networks, on which PyTorch's threads only wait for each other, and for long on a busy machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the benchmarks and meshes in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def models():
    from whichone.models import Models

    return Models()


@pytest.fixture(scope="session")
def grounder():
    """Shared by all tests, so teach it nothing."""
    from whichone import Grounder

    return Grounder()


@pytest.fixture(autouse=True)
def private_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("WHICHONE_MEMORY", str(tmp_path / "memory.sqlite"))


@pytest.fixture(scope="session")
def sample_scene(grounder):
    from whichone import Frame

    return grounder.look(Frame.sample())


def _is_slow(path):
    return any(path.is_relative_to(Path(__file__).parent / slow) for slow in SLOW)


def pytest_ignore_collect(collection_path, config):
    return True if config.option.markexpr == "not slow" and _is_slow(collection_path) else None


def pytest_itemcollected(item):
    if _is_slow(item.path):
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    # They take minutes each. Left to the end, they would keep one process busy after the other has finished.
    items.sort(key=lambda item: item.path.name != "test_regression.py")


@pytest.fixture(autouse=True)
def no_work_ahead_outlives_its_test():
    yield
    from whichone.models.idle import idle_work

    idle_work.begin(()).result()
