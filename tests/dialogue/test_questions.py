from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from helpers.sample_truth import BOXES
from scipy.stats import entropy

from whichone import Frame, Status, Topic
from whichone.dialogue.context import Assumed
from whichone.dialogue.inquiry import Inquiry
from whichone.dialogue.question import information_gain
from whichone.lab.evaluation.benchmark import TrueObject
from whichone.lab.evaluation.dialogue import SimulatedUser, Truth
from whichone.lab.evaluation.dialogue.conversing import converse, figures_of, talks_about
from whichone.language.concepts import Aspect, Concept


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


def test_twins_are_asked_about_by_place_and_each_option_means_its_own(grounder):
    asked = pasted(grounder, ["mug_red"] * 4, [(20 + 200 * place, 200) for place in range(4)]).find("the mug")
    assert asked.question.topic is Topic.LOCATION
    assert tuple(asked.answer(option).object for option in asked.question.options) == asked.scene.objects


def test_no_question_offers_more_than_four_options(row):
    asked = row.find("the mug")
    later = [asked.answer(reply) for reply in (*asked.question.options, "I don't know")]
    assert {len(one.question.options) for one in (asked, *later) if one.question} <= {0, 2, 3, 4}


def test_what_the_sentence_said_is_not_asked(grounder):
    scene = pasted(grounder, ["mug_red", "mug_blue", "mug_red"], [(100, 200), (400, 200), (700, 200)])
    for text, said in (("the red mug", "colour"), ("the mug that is red or blue", "colour")):
        assert said not in scene.find(text).question.text
    tiers = pasted(grounder, ["mug_red"] * 3, [(100, 40), (102, 340), (800, 200)])
    assert "left" not in " ".join(tiers.find("the mug on the left").question.options)


def test_a_doubtful_object_is_not_called_what_was_asked_for(grounder, scene):
    """Two objects are each a little like a stapler."""
    stapler, fits = Concept(Aspect.NAME, "stapler"), np.where(np.arange(len(scene.objects)) < 2, 0.2, 0.001)
    evidence = Assumed(scene.context.evidence, {stapler: fits})
    context = replace(
        scene.context, recognition=replace(scene.context.recognition, evidence=evidence, lenient=evidence)
    )
    text = Inquiry.begun(context, context.ground(context.parse("the stapler"))).question.text
    assert text.startswith("I am not sure that I see a stapler. Is it this one, ") and text.count("stapler") == 1


def test_the_user_needs_only_the_words_of_a_question(row):
    def reply(text):
        heard = SimpleNamespace(text="the mug", question=SimpleNamespace(text=text, object=None))
        return SimulatedUser(truth_of(row), 1)(heard)

    assert reply("Do you mean the second mug from the left?") == "yes"
    assert reply("Do you mean the second mug from the right?") == "no"
    assert reply("Do you mean the blue mug?") == "no"
    assert reply("Do you mean the mug next to the leftmost mug?") == "yes"
    assert reply("What colour is it: blue or red?") == "the red one"
    assert reply("I see six mugs. Do you mean the leftmost one or the second one from the left?").endswith("the left")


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
    assert SimulatedUser(truth_of(row), 1)(asked) == "on the left"
    assert SimulatedUser(mirrored, 1)(asked) == "on the right"
    assert SimulatedUser(mirrored, 1, wrong_share=1)(asked) != "on the right"


def test_a_conversation_ends_after_three_questions(row):
    result, lines = converse(row.find("the mug"), lambda _: "I don't know")
    assert (result.status, len(lines)) == (Status.AMBIGUOUS, 7)
