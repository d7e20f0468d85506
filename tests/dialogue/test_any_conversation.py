import pytest
from hypothesis import given
from hypothesis import strategies as st

from whichone import Frame, Grounder, Status

OPENINGS = ["the mug", "pick up the dax", "the thing", "the green mug", "put the ball next to the mug", "all the mugs"]
REPLIES = [
    *("I don't know", "yes", "no", "the other one", "neither", "either", "never mind", "stop", "", "2"),
    *("the left one", "it is behind the box", "red", "not the blue one", "no, I meant the bowl", "put it in the bowl"),
    (110, 300),
    (5, 5),
]


@pytest.fixture(scope="module")
def scene():
    """With a grounder of its own, since some replies teach."""
    return Grounder().look(Frame.sample())


@given(st.sampled_from(OPENINGS), st.lists(st.sampled_from(REPLIES), max_size=5))
def test_any_replies_leave_a_coherent_result(scene, opening, replies):
    result, stopped = scene.find(opening), False
    for reply in replies:
        result, stopped = result.answer(reply), stopped or reply == "stop"
        assert result.message
        assert (result.question is not None) == (result.status is Status.AMBIGUOUS)
        assert (result.object is not None) == (result.status is Status.FOUND)
        assert not (stopped and (result.object or result.action))


def test_a_made_up_noun_can_be_asked_about_without_any_description(scene):
    result = scene.find("pick up the blick")
    questions = []
    while result.status is Status.AMBIGUOUS:
        questions.append(result.question.text)
        result = result.answer("I don't know")
    assert len(set(questions)) == len(questions) > 2
