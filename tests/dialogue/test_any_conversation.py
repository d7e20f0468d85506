import pytest
from hypothesis import given
from hypothesis import strategies as st

from whichone import Frame, Grounder, InputError, Status
from whichone.chat import Chat
from whichone.export import ResultJson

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


WORDS = "the mug mugs red one it of left behind not between two 99 put is no what everything but and this my , ?"
ODD = ["", "\0", "\u200b", "\u0301", "\u0130", "\u00b2", "\u0663", "\U0001f34c", "\\1", "{0}", "_", "'", "\n"]
LINES = (
    st.lists(st.sampled_from([*WORDS.split(), *ODD]), max_size=12).map(" ".join)
    | st.integers(1, 40).map(lambda depth: "the mug" + " behind the box next to the mug" * depth)
    | st.text(max_size=12)
)


@given(st.lists(LINES, min_size=1, max_size=3))
def test_any_lines_give_json_or_one_clear_error(scene, lines):
    chat = Chat(scene)
    for line in lines:
        try:
            turn = chat.say(line)
        except InputError as error:
            assert "at most" in str(error) or "with fewer" in str(error)
        else:
            assert turn.message
            assert ResultJson.model_validate_json(turn.result.to_json()).status is turn.result.status
