"""Which lines of a chat go on from the last request, and what they do to it."""

import itertools

import pytest
from helpers.talk import NAMES, name_of

from whichone import Status
from whichone.chat import Chat

REQUESTS = [
    *("pick up the red mug", "the biggest object", "how many mugs are there?", "the blue one", "the giraffe"),
    *("put the ball left of the bowl", "the mug on the left", "point at something yellow", "ok, now the bowl"),
]


def chat(scene, *lines):
    talk = Chat(scene)
    return [talk.say(line) for line in lines][-1]


def outcome(turn):
    action = turn.result.action
    return turn.message, turn.result.objects, action and (action.verb, action.destination and action.destination.text)


def test_a_request_after_a_settled_one_ends_as_it_does_alone(scene):
    settled = [request for request in REQUESTS if not chat(scene, request).result.question]
    assert len(settled) > 6
    for first, second in itertools.product(settled, REQUESTS):
        assert outcome(chat(scene, first, second)) == outcome(chat(scene, second)), (first, second)


@pytest.mark.parametrize(
    ("line", "meant", "verb"),
    [
        ("the other mug", "mug_blue", "pick"),
        ("no, the other one", "mug_blue", "pick"),
        ("point at the other one", "mug_blue", "point_at"),
        ("no, pick up the other one", "mug_blue", "pick"),
        ("the bowl instead", "bowl_green", "pick"),
        ("I meant the banana", "banana", "pick"),
        ("put it behind the can", "mug_red", "place"),
        ("ok", "mug_red", None),
        ("Great, thanks!", "mug_red", None),
        ("put it outside the bowl", "mug_red", "place"),
        ("put it upside down", "mug_red", None),
        ("no, the bowl, later", None, None),
        ((500, 340), "bowl_green", None),
    ],
)
def test_a_line_that_says_so_goes_on(scene, line, meant, verb):
    result = chat(scene, "pick up the red mug", line).result
    assert (name_of(result), result.action and result.action.verb) == (meant, verb)


@pytest.mark.parametrize(
    ("line", "relation", "landmark"),
    [
        ("no, right of the bowl", "right_of", "bowl_green"),
        ("no, behind the box", "behind", "cracker_box"),
        ("in the bowl instead", "inside", "bowl_green"),
        ("no, put it next to the banana", "next_to", "banana"),
    ],
)
def test_another_place_replaces_the_destination(scene, line, relation, landmark):
    action = chat(scene, "put the ball left of the bowl", line).result.action
    assert NAMES[action.object.id] == "tennis_ball"
    assert (action.destination.relation, NAMES[action.destination.objects[0].id]) == (relation, landmark)


@pytest.mark.parametrize(
    "line", ["no", "no, not there", "no, further left", "no, outside the bowl", "no, on the right"]
)
def test_a_refused_place_does_not_stand(scene, line):
    assert chat(scene, "put the ball left of the bowl", line).result.action is None


def test_a_corrected_landmark_is_not_called_by_its_old_words(scene):
    place = chat(scene, "put the ball next to the red mug", "no, the other mug").result.action.destination
    assert NAMES[place.objects[0].id] == "mug_blue"
    assert "red" not in place.text


@pytest.mark.parametrize("before", [(), ("pick up the red mug",), ("pick up the mug",)])
def test_cancel_and_stop_are_neither_absence_nor_refusal(scene, before):
    cancelled, stopped = (chat(scene, *before, line).result for line in ("cancel", "stop"))
    assert (cancelled.cancelled, cancelled.status, cancelled.action) == (True, Status.NOT_UNDERSTOOD, None)
    assert (stopped.prohibited, stopped.message) == (True, "All right, stopping.")


@pytest.mark.parametrize(
    "reply", ["the red one is dangerous", "the red one is hot", "red, but later", "either, but not yet"]
)
def test_an_answer_with_more_to_it_chooses_nothing(scene, reply):
    result = scene.find("pick up the mug").answer(reply)
    assert (result.status, result.action) == (Status.AMBIGUOUS, None)
    assert result.message.startswith("I did not understand")
    assert name_of(result.answer("the blue one")) == "mug_blue"


@pytest.mark.parametrize(
    "lines",
    [
        ["is the banana my snack?"],
        ["should I call the banana my snack"],
        *(["the banana", line] for line in ("is this my snack", "this is my snack?", "maybe this is my snack")),
        ["the banana", "this is not my snack"],
    ],
)
def test_a_question_or_a_doubt_never_writes(pupil, lesson_scene, lines):
    chat(lesson_scene, *lines)
    assert not pupil.memory.words()
