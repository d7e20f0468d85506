import subprocess
import sys

import numpy as np
import pytest
from helpers.sample_truth import BOXES
from hypothesis import given
from hypothesis import strategies as st

from whichone import Frame, Grounder, InputError, SetupError
from whichone.lab.papers.model.chain import chain_of
from whichone.lab.papers.model.weights import FILE
from whichone.lab.papers.training.scoring import held_out_row
from whichone.language.program import Verb


def name_of(thing):
    return list(BOXES)[thing.id]


def test_it_grounds_scenes_that_it_was_not_trained_on(paper, simulation):
    assert held_out_row(paper, simulation, with_depth=False)["Average"] > 80


def test_the_tags_give_back_the_program_of_held_out_sentences(paper, simulation):
    sentences = [sample.sentence for sample in simulation.test]
    right = [chain_of(paper.parts.parser.parse(one.text)[0].program.target) == one.chain for one in sentences]
    assert np.mean(right) > 0.9


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the red mug", "mug_red"),
        ("Pick up the BLUE mug.", "mug_blue"),
        ("the leftmost mug", "mug_red"),
        ("the mug behind the bowl", "mug_blue"),
    ],
)
def test_it_finds_things_in_the_sample(scene, text, expected):
    assert name_of(scene.find(text).candidates[0].object) == expected


def test_relations_come_from_the_boxes_alone(paper, scene):
    flat = paper.look(Frame(rgb=Frame.sample().rgb), masks=[thing.mask for thing in scene.objects])
    for text in ("the thing behind the bowl", "the closest thing"):
        assert np.allclose(scene.find(text).belief.probabilities, flat.find(text).belief.probabilities, atol=0.02)


def test_it_asks_and_takes_an_answer(scene):
    result = scene.find("pick up the mug")
    assert result.status == "ambiguous" and result.question.text
    action = result.answer("the blue one").action
    assert (action.verb, name_of(action.object)) == (Verb.PICK, "mug_blue")


@pytest.mark.parametrize(
    "text",
    [
        "don't pick the knife",
        "don't pick the red mug",
        "leave the red mug alone",
        "stop",
        "where is the red mug?",
        "pick up the mug that is not red",
        "pick up the red stapler",
        "pick up the second mug from the left",
        "pick up the red mug on the bowl",
        "put the red mug left of the bowl",
        "the red one is my mug",
    ],
)
def test_no_action_for_what_is_forbidden_asked_or_beyond_the_tags(scene, text):
    result = scene.find(text)
    assert result.action is None
    assert result.answer(scene.objects[0]).action is None


def test_it_names_the_words_that_it_cannot_use(scene):
    assert scene.find("the stapler").status == "not_understood"
    result = scene.find("the green stapler")
    assert (result.object, result.unparsed) == (None, ("stapler",))


WORDS = ("the", "red", "mug", "left", "of", "behind", "not", "one", "it", ",", "my", "is", "next", "to", "3", "é", "?")


@given(words=st.lists(st.sampled_from(WORDS), max_size=9))
def test_any_words_give_a_result(scene, words):
    result = scene.find(" ".join(words))
    assert result.message and 0 <= result.belief.probabilities.sum() <= 1 + 1e-9


def test_an_empty_scene_has_nothing(paper):
    assert paper.look(Frame.sample(), boxes=[]).find("the red mug").status == "not_found"


def test_finding_loads_neither_pytorch_nor_siglip(trained):
    script = f"""
import sys, whichone
from whichone.models.siglip import SigLIP
SigLIP.__init__ = None
scene = whichone.Grounder(preset="paper", weights={str(trained)!r}).look(whichone.Frame.sample())
print(scene.find("the mug").answer("the red one").message, scene.describe(scene.objects[0]))
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_grasps_are_planned_after_the_check_for_hands(scene):
    assert len(scene.grasps(scene.find("the red mug").candidates[0].object))


def test_what_cannot_work_says_so(paper, scene, trained, tmp_path):
    with pytest.raises(SetupError, match="whichone train paper"):
        Grounder(preset="paper")
    (tmp_path / FILE).write_bytes((trained / FILE).read_bytes()[:5000])
    with pytest.raises(SetupError, match="damaged"):
        Grounder(preset="paper", weights=tmp_path)
    with pytest.raises(InputError, match="default, paper"):
        Grounder(preset="papr")
    with pytest.raises(InputError, match="memory"):
        Grounder(preset="paper", weights=trained, memory=tmp_path / "words.sqlite")
    with pytest.raises(InputError, match="cannot be taught"):
        paper.teach(scene.objects[0], "my mug")
    with pytest.raises(InputError, match="camera's left"):
        paper.look(Frame.sample(), boxes=[], speaker="opposite")
