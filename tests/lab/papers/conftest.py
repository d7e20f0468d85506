import pytest

from whichone import Frame, Grounder
from whichone.lab.papers.model.weights import FILE
from whichone.lab.papers.training.modules import trained_in
from whichone.lab.papers.training.scenes import eight_categories
from whichone.lab.papers.training.simulation import Simulation


@pytest.fixture(scope="session")
def simulation(tmp_path_factory):
    return Simulation.of(eight_categories(), 60, tmp_path_factory.mktemp("scenes"), glove=None)


@pytest.fixture(scope="session")
def trained(simulation, tmp_path_factory):
    """A folder of weights, trained for a third of the usual time."""
    folder = tmp_path_factory.mktemp("paper")
    trained_in(simulation, 0, steps=400).save(folder / FILE)
    return folder


@pytest.fixture(scope="session")
def paper(trained):
    return Grounder(preset="paper", weights=trained)


@pytest.fixture(scope="session")
def scene(paper):
    """Of the sample's scanned objects, it was trained on mugs, bowls and their colours, though on other shapes."""
    from helpers.sample_truth import BOXES

    return paper.look(Frame.sample(), boxes=BOXES.values())
