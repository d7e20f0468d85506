import pytest
from tabletops import parsed

from whichone.reasoning import Reasoner


@pytest.fixture(scope="session")
def reasoner(models):
    return models.get(Reasoner)


@pytest.fixture(scope="session")
def ground(reasoner):
    return lambda phrase, scene, **options: reasoner.ground([parsed(phrase)], *scene, **options)
