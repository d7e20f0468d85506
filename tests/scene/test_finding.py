from dataclasses import replace

import numpy as np
import pytest
from helpers.naming import named, true_name
from helpers.sample_truth import BOXES, POSITIONS_M
from hypothesis import given
from hypothesis import strategies as st

from whichone import Frame, InputError, Status


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("the mug behind the red box", "mug_blue"),
        ("pick up the banana", "banana"),
        ("the red mug", "mug_red"),
        ("the leftmost mug", "mug_red"),
        ("campbell's soup", "soup_can"),
        ("Cheez-Its, please", "cracker_box"),
        ("the fruit", "banana"),
        ("the mug that is not red", "mug_blue"),
        ("the green thing in front of the can", "bowl_green"),
        ("the ball between the mustard and the crackers", "tennis_ball"),
        ("the mug behind the box that is left of the soup", "mug_blue"),
    ],
)
def test_finds(sample_scene, text, name):
    result = sample_scene.find(text)
    assert (result.status, true_name(result.object)) == (Status.FOUND, name)
    assert result.candidates[0].object is result.object


@pytest.mark.parametrize(
    "text", ["the scissors", "the green mug", "the mug on top of the box", "the bowl behind the hammer"]
)
def test_what_is_not_there_is_not_found(sample_scene, text):
    result = sample_scene.find(text)
    assert (result.status, result.object, result.action) == (Status.NOT_FOUND, None, None)
    assert len(result.candidates) == len(sample_scene.objects)


def test_asks_which_of_two(sample_scene):
    result = sample_scene.find("the mug")
    assert (result.status, result.object) == (Status.AMBIGUOUS, None)
    assert {true_name(one.object) for one in result.candidates[:2]} == {"mug_red", "mug_blue"}


def test_takes_any_one_and_all(sample_scene):
    assert true_name(sample_scene.find("a mug").object) in ("mug_red", "mug_blue")
    assert {true_name(thing) for thing in sample_scene.find("all the mugs").objects} == {"mug_red", "mug_blue"}


def test_an_unknown_word_is_not_dropped_for_a_confident_answer(sample_scene):
    assert sample_scene.find("the blorfy mug").status is not Status.FOUND
    assert sample_scene.find("the wug").status is not Status.FOUND


def test_positions_agree_with_the_simulator(sample_scene):
    assert sorted(map(true_name, sample_scene.objects)) == sorted(BOXES)
    for thing in sample_scene.objects:
        assert np.linalg.norm(np.subtract(thing.position_m, POSITIONS_M[true_name(thing)])) < 0.03


@pytest.mark.parametrize("depth", [True, False])
def test_the_callers_boxes_become_the_objects(grounder, depth):
    frame = Frame.sample() if depth else Frame(rgb=Frame.sample().rgb)
    scene = grounder.look(frame, boxes=list(BOXES.values()))
    assert [thing.box for thing in scene.objects] == list(BOXES.values())
    found = scene.find("the mug behind the red box").object
    assert found.box == BOXES["mug_blue"]
    assert (found.position_m is not None) == depth


def test_a_photo_needs_no_depth(grounder):
    scene = grounder.look(Frame(rgb=Frame.sample().rgb))
    found = scene.find("the mug behind the red box").object
    assert true_name(found) == "mug_blue"
    assert scene.grasps(found).reason == "no_depth"


def test_the_order_of_sentences_does_not_matter(grounder):
    texts = ["the cup", "the yellow bottle", "the tin next to the bowl"]
    forwards, backwards = grounder.look(Frame.sample()), grounder.look(Frame.sample())
    first = {text: forwards.find(text).to_json() for text in texts}
    assert first == {text: backwards.find(text).to_json() for text in reversed(texts)}


@pytest.mark.parametrize("text", ["don't pick the banana", "stop", "is the banana yellow?", "where is the banana?"])
def test_prohibitions_and_questions_give_no_action(sample_scene, text):
    assert sample_scene.find(text).action is None


def test_a_forbidden_object_is_not_handed_over(sample_scene):
    assert sample_scene.find("do not touch the banana").object is None


def test_an_instruction_gives_its_action_and_a_free_place(sample_scene):
    assert sample_scene.find("go to the soup can").action.verb == "go_to"
    action = sample_scene.find("put the tennis ball to the right of the blue mug").action
    assert (action.verb, true_name(action.object)) == ("place", "tennis_ball")
    assert [true_name(thing) for thing in action.destination.objects] == ["mug_blue"]
    for where in (action.destination, "right of the blue mug"):
        place = sample_scene.placements(action.object, where)[0]
        assert place.pose_in_camera.position_m[0] > POSITIONS_M["mug_blue"][0] + 0.05


@pytest.mark.parametrize(
    ("question", "value"),
    [("how many mugs are there?", 2), ("is there a banana?", True), ("what colour is the bowl?", "green")],
)
def test_answers_questions(sample_scene, question, value):
    assert sample_scene.ask(question).value == value


def test_each_description_finds_its_object(sample_scene):
    for thing in sample_scene.objects:
        assert sample_scene.find(sample_scene.describe(thing)).object is thing


def test_attributes(sample_scene):
    can, box = (sample_scene.attributes(named(sample_scene, name)) for name in ("soup_can", "cracker_box"))
    assert min(can["cylindrical"], can["metallic"], box["rectangular"], box["cardboard"], box["red"], box["big"]) > 0.5
    assert max(can["rectangular"], box["cylindrical"], box["blue"], box["glass"], box["small"]) < 0.3


def test_an_object_of_another_scene_is_refused(sample_scene):
    with pytest.raises(InputError, match="not one of this scene's objects"):
        sample_scene.grasps(replace(sample_scene.objects[0]))
    with pytest.raises(InputError, match="None unless"):
        sample_scene.grasps(None)


JUMBLES = st.lists(st.sampled_from(["the", "mug", "not", "left", "of", "and", "two", "behind", "it", ",", "?"]))


@given(st.text(max_size=40) | JUMBLES.map(" ".join))
def test_any_text_gets_a_status(sample_scene, text):
    result = sample_scene.find(text)
    assert (result.object is not None) == (result.status is Status.FOUND)
    assert all(0 <= one.probability <= 1 + 1e-9 for one in result.candidates)
    assert result.message
