from types import SimpleNamespace

import pytest

from whichone.lab.evaluation.benchmark import TrueObject
from whichone.lab.evaluation.dialogue import SimulatedUser, Truth


@pytest.mark.parametrize(("target", "answer"), [(1, "the second smallest one"), (12, "the one in the middle")])
def test_a_place_by_size_is_given_however_many_there_are(target, answer):
    mugs = [TrueObject(id=n, box=(40 * n, 0, 40 * n + 10 + n, 10 + n), name="mug") for n in range(25)]
    question = SimpleNamespace(text="I see many mugs. Do you mean the big one or the small one?")
    assert SimulatedUser(Truth.of_boxes(mugs), target)(SimpleNamespace(text="the mug", question=question)) == answer
