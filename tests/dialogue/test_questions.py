import numpy as np
import pytest
from helpers.sample_truth import BOXES
from scipy.stats import entropy

from whichone import Frame, Status, Topic
from whichone.dialogue.question import information_gain
from whichone.lab.evaluation.benchmark import TrueObject
from whichone.lab.evaluation.dialogue import SimulatedUser, Truth
from whichone.lab.evaluation.dialogue.conversing import converse, figures_of, talks_about


def pasted(grounder, names, corners):
    """A photo of copies of the sample's objects, and their boxes."""
    sample, canvas, boxes = Frame.sample().rgb, np.full((480, 960, 3), 190, np.uint8), []
    for name, (x, y) in zip(names, corners, strict=True):
        x0, y0, x1, y1 = BOXES[name]
        boxes.append((x, y, x + x1 - x0, y + y1 - y0))
        canvas[y : boxes[-1][3], x : boxes[-1][2]] = sample[y0:y1, x0:x1]
    return grounder.look(Frame(rgb=canvas), boxes=boxes).with_pointing(False)


@pytest.fixture(scope="module")
def row(grounder):
    return pasted(grounder, ["mug_red"] * 6, [(20 + 150 * place, 200) for place in range(6)])


def truth_of(scene):
    return Truth.of_boxes([TrueObject(id=one.id, box=one.box, name="mug", colour="red") for one in scene.objects])


def test_information_gain_is_the_expected_fall_in_entropy():
    rng = np.random.default_rng(0)
    prior, likelihoods = rng.dirichlet(np.ones(5)), rng.dirichlet(np.ones(3), 5)
    after = sum((prior @ column) * entropy(prior * column, base=2) for column in likelihoods.T)
    assert information_gain(prior, likelihoods) == pytest.approx(entropy(prior, base=2) - after)


def test_twins_are_asked_about_by_place_and_each_option_means_its_own(row):
    asked = row.find("the mug")
    assert asked.question.topic is Topic.LOCATION
    assert tuple(asked.answer(option).candidates[0].object for option in asked.question.options) == row.objects


def test_twins_one_behind_the_other_are_not_asked_about_left_and_right(grounder):
    asked = pasted(grounder, ["mug_red"] * 2, [(400, 60), (402, 300)]).find("the mug")
    assert "left" not in asked.question.text and "colour" not in asked.question.text
    assert asked.answer("the front one").object.id == 1


def test_after_a_colour_places_count_among_that_colour(grounder):
    scene = pasted(grounder, ["mug_blue", "mug_red", "mug_red"], [(100, 200), (400, 200), (700, 200)])
    narrowed = scene.find("the mug").answer("the red one")
    assert narrowed.status is Status.AMBIGUOUS and "two red mugs" in narrowed.question.text
    assert narrowed.answer("the left one").object.id == 1


def test_a_truthful_user_gets_each_twin(row):
    talks = talks_about(row, truth_of(row), "the mug", range(6), range(6), group="row", wrong_share=0, seed=(0,))
    figures = figures_of(list(talks))["words only"]
    assert figures["right_object"] == 100 and figures["mean_questions"] <= 2


def test_the_user_answers_from_the_truth_whatever_the_robot_believes(row):
    mirrored = Truth.of_boxes([one.model_copy(update={"id": 5 - one.id}) for one in truth_of(row).objects])
    asked = row.find("the mug")
    assert SimulatedUser(truth_of(row), 1)(asked) == "the second one from the left"
    assert SimulatedUser(mirrored, 1)(asked) == "the second one from the right"
    assert SimulatedUser(mirrored, 1, wrong_share=1)(asked) != "the second one from the right"


def test_a_conversation_ends_after_three_questions(row):
    result, lines = converse(row.find("the mug"), lambda _: "I don't know")
    assert (result.status, len(lines)) == (Status.AMBIGUOUS, 7)
