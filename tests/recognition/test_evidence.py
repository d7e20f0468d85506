import cv2
import numpy as np
import pytest
from helpers.sample_truth import BOXES

from whichone import Frame
from whichone.language.concepts import Aspect, Concept
from whichone.language.prompts import common_prompts
from whichone.models.siglip import SigLIP
from whichone.perception import Perceiver, SceneObject
from whichone.recognition import Appearance
from whichone.recognition.crops import BLANK, FADING, crop_of

EVERY_OBJECT = np.ones(len(BOXES), bool)


@pytest.fixture(scope="module")
def view(models):
    return Perceiver(models).look(Frame.sample(), boxes=list(BOXES.values()))


@pytest.fixture(scope="module")
def evidence(models, view):
    return Appearance(models).evidence(view)


@pytest.mark.parametrize(
    ("aspect", "words", "true_of"),
    [
        (Aspect.NAME, "mug", {"mug_red", "mug_blue"}),
        (Aspect.NAME, "bananna", {"banana"}),
        (Aspect.NAME, "condiment", {"mustard_bottle"}),
        (Aspect.NAME, "french's mustard", {"mustard_bottle"}),
        (Aspect.NAME, "stapler", set()),
        (Aspect.NAME, "saxophone", set()),
        (Aspect.PRINT, "cheez-it", {"cracker_box"}),
        (Aspect.PURPOSE, "to drink my coffee from", {"mug_red", "mug_blue"}),
        (Aspect.PURPOSE, "to cut paper with", set()),
        (Aspect.ATTRIBUTE, "blue", {"mug_blue"}),
        (Aspect.ATTRIBUTE, "purple", set()),
    ],
)
def test_what_is_true_of_which(evidence, aspect, words, true_of):
    probabilities = evidence.probability(Concept(aspect, words), EVERY_OBJECT)
    assert {name for name, probability in zip(BOXES, probabilities, strict=True) if probability > 0.5} == true_of


def test_only_what_is_asked_for_is_embedded_and_only_once(models, view, monkeypatch):
    sides, embed = [], SigLIP.embed_images
    monkeypatch.setattr(SigLIP, "embed_images", lambda self, crops: sides.extend(map(len, crops)) or embed(self, crops))
    evidence, among = Appearance(models).evidence(view), np.array([name == "banana" for name in BOXES])
    for words in ("banana", "fruit", "banana"):
        assert (evidence.probability(Concept(Aspect.NAME, words), among) > 0).tolist() == among.tolist()
    assert len(sides) == len(set(sides)) > 0


def test_a_crop_fades_the_neighbours_and_keeps_the_object():
    rgb = np.zeros((100, 100, 3), np.uint8)
    bowl_mask = np.ones((80, 80), bool)
    bowl_mask[20:60, 20:60] = False
    bowl = SceneObject(0, (10, 10, 90, 90), bowl_mask, (100, 100))
    ball = SceneObject(1, (30, 30, 70, 70), np.ones((40, 40), bool), (100, 100))
    assert crop_of(rgb, bowl, [bowl, ball])[[112, 40], [112, 40], 0].tolist() == [FADING * BLANK, 0]
    assert crop_of(rgb, ball, [bowl, ball])[[112, 2], [112, 2], 0].tolist() == [0, FADING * BLANK]


def test_the_shipped_lexicon_is_that_of_the_vocabulary(models):
    lexicon = Appearance(models).lexicon
    with np.load(models.trained_file("lexicon.npz")) as stored:
        assert stored["prompts"].tolist() == common_prompts(lexicon.vocabulary)
        assert len(stored["purposes"]) == len(lexicon.vocabulary.fit_of_purpose)
    assert lexicon.embedding("a photo of a mug") @ models.get(SigLIP).embed_text("a photo of a mug", exact=True) > 0.998


def test_a_thin_thing_does_not_take_the_name_of_what_it_lies_on(grounder, sample_scene):
    box = sample_scene.find("the cracker box").object
    x0, y0, x1, y1 = box.box
    cable = cv2.line(np.zeros(box.frame_shape, np.uint8), (x0, y0), (x1, y1), 1, 6) > 0
    rgb = np.where(cable[..., None], np.uint8(30), sample_scene.frame.rgb)
    scene = grounder.look(Frame(rgb=rgb), masks=[cable, box.mask & ~cable])
    assert scene.find("the box").object is scene.objects[1]


def test_a_glance_that_leaves_no_doubt_needs_no_large_crop(grounder, monkeypatch):
    sides, embed = [], SigLIP.embed_images
    monkeypatch.setattr(SigLIP, "embed_images", lambda self, crops: sides.append(len(crops[0])) or embed(self, crops))
    scene = grounder.look(Frame.sample(), boxes=list(BOXES.values()))
    assert scene.find("the mug behind the red box").object.box == BOXES["mug_blue"]
    assert set(sides) == {SigLIP.low_res_px}
