from dataclasses import replace

import numpy as np
import pytest
from helpers.sample_truth import BOXES, POSITIONS_M
from helpers.talk import name_of, talk, thing
from hypothesis import given, settings
from hypothesis import strategies as st

from whichone import Frame, InputError, Status, Topic
from whichone.chat import Chat

ON_THE_RED_MUG, ON_THE_TABLE = (110, 300), (620, 20)
REPLIES = [
    *("yes", "no", "the other one", "neither", "either", "I don't know", "never mind", "", "???", "1", "thanks"),
    *("red", "the left one", "no, I meant the bowl", "the giraffe", "put it behind the mug", "pick it up", "the mugs"),
    *("where is it?", ON_THE_RED_MUG, ON_THE_TABLE),
]


def test_two_mugs_of_two_colours_get_a_question_about_colour(scene):
    result = scene.find("the mug")
    assert (result.status, result.object, result.question.topic) == (Status.AMBIGUOUS, None, Topic.COLOUR)
    assert set(result.question.options) == {"red", "blue"}
    assert result.question.text == result.message
    assert scene.find("the banana").question is None


@pytest.mark.parametrize(
    ("reply", "meant"),
    [
        ("blue", "mug_blue"),
        ("  RED. ", "mug_red"),
        ("the blue one", "mug_blue"),
        ("the left one", "mug_red"),
        ("the one behind the box", "mug_blue"),
        ("not the red one", "mug_blue"),
        ("no, I meant the bowl", "bowl_green"),
        (ON_THE_RED_MUG, "mug_red"),
        (np.array([350.5, 90.0]), "mug_blue"),
    ],
)
def test_an_answer_settles_it_and_the_command_is_kept(scene, reply, meant):
    asked = scene.find("pick up the mug")
    result = asked.answer(reply)
    assert name_of(result) == meant
    assert (result.action.verb, result.action.object) == ("pick", result.object)
    assert asked.status is Status.AMBIGUOUS


def test_an_option_may_be_given_by_its_place(scene):
    asked = scene.find("the mug")
    second = asked.answer(asked.question.options[1]).object
    assert second is not None
    assert {asked.answer(place).object for place in ("2", "the second one", "the latter")} == {second}


def test_pointing_outweighs_the_words(scene):
    assert name_of(talk(scene, "the mug", thing(scene, "banana"))) == "banana"


@pytest.mark.parametrize("reply", [(640, 10), (-1, 5), (1, 2, 3), None, 7, (float("nan"), 1), b"red"])
def test_what_is_neither_words_nor_a_pixel_of_the_frame_is_refused(scene, reply):
    with pytest.raises(InputError):
        scene.find("the mug").answer(reply)


@pytest.mark.parametrize("reply", ["yes", "the other one", "I don't know", "", "the green one", ON_THE_TABLE])
def test_an_answer_that_settles_nothing_picks_nothing(scene, reply):
    assert talk(scene, "the mug", reply).object is None


def test_either_takes_one_and_neither_or_never_mind_takes_none(scene):
    assert name_of(talk(scene, "the mug", "either")) in ("mug_red", "mug_blue")
    assert talk(scene, "the mug", "neither").status is Status.NOT_FOUND
    assert talk(scene, "the mug", "never mind").cancelled
    assert talk(scene, "pick up the mug", "never mind", "yes", ON_THE_RED_MUG).object is None


def test_no_question_comes_twice_and_they_run_out(scene):
    result, asked = scene.find("the mug"), []
    while result.question and len(asked) < 20:
        asked.append(result.question.text)
        result = result.answer("I don't know")
    assert 3 < len(asked) == len(set(asked)) < 20
    assert result.status is Status.NOT_FOUND


@pytest.mark.parametrize("pointing", [True, False])
def test_yes_and_no_are_about_the_object_of_the_question(scene, pointing):
    result = scene.with_pointing(pointing).find("the mug")
    while result.question.topic is not Topic.CONFIRM:
        result = result.answer("I don't know")
    shown = result.question.object
    assert ("this one" in result.question.text) is pointing
    assert result.answer("yes").object is shown
    assert result.answer("no").candidates[0].object is not shown
    assert result.answer("the other one").object not in (shown, None)


def test_a_mistaken_answer_rules_nothing_out(scene):
    mistaken = talk(scene, "pick up the mug", "blue")
    assert all(candidate.probability > 0 for candidate in mistaken.candidates)
    for correction in ("no, the other one", "no, the red one", "the red one", ON_THE_RED_MUG):
        assert name_of(mistaken.answer(correction)) == "mug_red"
        assert mistaken.answer(correction).action.verb == "pick"


def test_a_bare_no_never_leaves_the_same_pick(scene):
    assert talk(scene, "pick up the banana", "no").object is None
    assert name_of(talk(scene, "pick up the red mug", "no")) in (None, "mug_blue")


def test_words_that_are_not_understood_hold_a_pick_until_it_is_confirmed(scene):
    assert talk(scene, "pick up the banana", "???").action is None
    assert talk(scene, "pick up the banana", "???", "yes").action.verb == "pick"


def test_thanks_does_not_repeat_the_command(scene):
    result = talk(scene, "pick up the banana", "Thanks!")
    assert (name_of(result), result.action) == ("banana", None)


def test_not_found_names_the_part_that_failed_and_can_be_corrected(scene):
    result = scene.find("the green mug")
    assert (result.status, result.message) == (Status.NOT_FOUND, "I see two mugs, but none is green.")
    assert name_of(result.answer("the red one")) == "mug_red"


def test_it_means_the_object_that_was_found(scene):
    action = talk(scene, "the banana", "put it left of the bowl").action
    assert (action.verb, action.object) == ("place", thing(scene, "banana"))
    assert action.destination.objects == (thing(scene, "bowl_green"),)
    assert name_of(talk(scene, "put the banana left of the bowl", "the bottle")) == "mustard_bottle"
    assert talk(scene, "put the banana left of the bowl", "the bottle").action is None


@pytest.mark.parametrize("colour", ["red", "blue"])
def test_an_ambiguous_landmark_is_asked_about_and_the_answer_moves_the_place(scene, colour):
    asked = scene.find("put the ball next to the mug")
    assert (asked.status, asked.action) == (Status.AMBIGUOUS, None)
    result = asked.answer(colour)
    assert result.action.destination.objects == (thing(scene, f"mug_{colour}"),)
    spot_m = scene.placements(result.object, result.action.destination)[0].pose_in_camera.position_m
    assert np.linalg.norm(np.subtract(spot_m, POSITIONS_M[f"mug_{colour}"])) < 0.2


def test_a_missing_landmark_gives_no_action_until_it_is_corrected(scene):
    result = scene.find("put the ball next to the laptop")
    assert (name_of(result), result.action) == ("tennis_ball", None)
    assert result.answer("I meant the bowl").action.destination.objects == (thing(scene, "bowl_green"),)


@settings(max_examples=15)
@given(st.sampled_from([("don't pick the banana",), ("pick up the mug", "stop")]), st.lists(st.sampled_from(REPLIES)))
def test_no_answer_revives_a_prohibition(scene, opening, replies):
    result = talk(scene, *opening, *replies[:4])
    assert (result.prohibited, result.object, result.action, result.question) == (True, None, None, None)


@settings(max_examples=25)
@given(
    st.sampled_from(["the mug", "a mug", "the mugs", "hello", "the green mug", "put the mug behind the can"]),
    st.lists(st.sampled_from(REPLIES), max_size=5),
)
def test_any_talk_keeps_a_result_consistent(scene, opening, replies):
    result = talk(scene, opening, *replies)
    belief = result.belief
    assert belief.probabilities.sum() + belief.absent + belief.misunderstood == pytest.approx(1)
    assert (result.question is not None) is (result.status is Status.AMBIGUOUS)
    assert (result.object is not None) is (result.status is Status.FOUND)
    assert result.message and (result.action is None or result.action.object is result.object)


@pytest.mark.parametrize("reply", REPLIES)
def test_an_empty_table_takes_any_answer(grounder, reply):
    assert talk(grounder.look(Frame.sample(), boxes=[]), "the dax", reply).object is None


def test_the_cost_of_a_wrong_pick_sets_how_readily_it_asks(scene):
    def costing(cost):
        return replace(scene, context=replace(scene.context, wrong_pick_cost=cost))

    assert costing(1.5).find("the mug").status is Status.FOUND
    assert talk(costing(100), "the mug", "blue").status is Status.AMBIGUOUS


def test_a_question_outlives_its_frame(grounder, scene):
    watch, boxes = grounder.watch(), list(BOXES.values())
    watch.look(scene.frame, boxes=boxes)
    asked = watch.find("the mug")
    later = watch.look(scene.frame, boxes=boxes[::-1])
    assert watch.result.question is asked.question
    for reply in ("red", ON_THE_RED_MUG, later.objects[-1]):
        assert watch.result.answer(reply).object is later.objects[-1]


def test_a_chat_routes_requests_answers_and_questions(scene):
    chat = Chat(scene)
    assert chat.say("how many mugs are there?").answer.value == 2
    assert chat.say("pick up the mug").result.question
    assert name_of(chat.say("blue").result) == "mug_blue"
    assert chat.say("what colour is it?").answer.value == "blue"
    assert chat.say("how many things are there?").answer.value == len(scene.objects)
    assert chat.say(" ").answer is None
    assert chat.say("don't pick the banana").result.prohibited
    assert chat.say("yes").result.object is None
    assert name_of(chat.say("pick up the bowl").result) == "bowl_green"


def test_a_question_with_several_answers_does_not_swallow_the_next_request(scene):
    chat = Chat(scene)
    assert len(chat.say("what is behind the box?").answer.objects) > 1
    turn = chat.say("the banana")
    assert (name_of(turn.result), turn.answer) == ("banana", None)
