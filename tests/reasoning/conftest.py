import pytest
from helpers.tabletops import parsed

from whichone.reasoning import GeometricRelations, Reasoner


@pytest.fixture(scope="session")
def reasoner():
    return Reasoner(GeometricRelations())


@pytest.fixture(scope="session")
def ground(reasoner):
    return lambda phrase, scene, **options: reasoner.ground([parsed(phrase)], *scene, **options)
