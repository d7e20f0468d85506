from dataclasses import replace

import pytest
from helpers.sample_truth import BOXES

from whichone import Frame, Grounder
from whichone.recognition import OpenVocabularyModel


@pytest.fixture(scope="session")
def scene(grounder):
    """The sample, with the objects in the order of BOXES. Teach it nothing."""
    return grounder.look(Frame.sample(), boxes=list(BOXES.values()))


@pytest.fixture
def pupil_of(grounder):
    """Makes grounders that share the session's models, each with a memory of its own."""

    def make(path=None):
        def parts(_, memory):
            return replace(grounder.parts, evidence=OpenVocabularyModel(grounder.taught_words.appearance, memory))

        return Grounder(preset=parts, memory=path)

    return make


@pytest.fixture
def pupil(pupil_of):
    return pupil_of()


@pytest.fixture
def lesson_scene(pupil, scene):
    return pupil.scene_of(scene.view, known_features=scene.context.appearance.features_by_index)
