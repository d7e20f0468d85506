import copy

import pytest
from sample_truth import BOXES

from whichone import Frame
from whichone.appearance.teachings import Teachings
from whichone.memory import Memory


@pytest.fixture(scope="session")
def scene(grounder):
    """The sample, with the objects in the order of BOXES. Teach it nothing."""
    return grounder.look(Frame.sample(), boxes=list(BOXES.values()))


@pytest.fixture
def pupil_of(grounder):
    """Makes grounders that share the session's models, each with a memory of its own."""

    def make(path=None):
        pupil = copy.copy(grounder)
        pupil.memory = Memory(path)
        pupil.teachings = Teachings(pupil.memory, grounder.appearance)
        return pupil

    return make


@pytest.fixture
def pupil(pupil_of):
    return pupil_of()


@pytest.fixture
def lesson_scene(pupil, scene):
    return pupil.scene_of(scene.view, carried=scene.evidence.sights)
