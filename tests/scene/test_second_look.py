"""What the first look missed is found once a sentence names it."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from helpers.sample_truth import BOXES

from whichone import Frame, Grounder
from whichone.base.boxes import box_ious
from whichone.chat import Chat
from whichone.parts import default_parts
from whichone.perception.proposals import Proposer


def is_banana(thing):
    return box_ious(np.array([thing.box], float), np.array([BOXES["banana"]], float)).item() > 0.5


class Overlooking:
    """The real finder, but it misses the banana, or sees only its left end and knows that something is amiss."""

    def __init__(self, finder):
        self.finder, self.leaves_a_piece = finder, False

    def look(self, frame, **options):
        view = self.finder.look(frame, **options)
        objects = []
        for thing in view.objects:
            x0, y0, _, y1 = thing.box
            if not is_banana(thing):
                objects.append(thing)
            elif self.leaves_a_piece:
                objects.append(replace(thing, box=(x0, y0, x0 + 35, y1), mask_in_box=thing.mask_in_box[:, :35]))
        return replace(
            view, objects=tuple(objects), detected=view.second_look.detected if self.leaves_a_piece else None
        )


@pytest.fixture(scope="module")
def forgetful():
    def parts(models, memory):
        own = default_parts(models, memory)
        return replace(own, finder=Overlooking(own.finder))

    return Grounder(preset=parts)


@pytest.fixture(scope="module")
def scene(forgetful):
    return forgetful.look(Frame.sample())


def test_it_is_appended_with_a_new_id_and_nothing_else_changes(scene):
    before = scene.objects
    result = scene.find("pick up the banana")
    assert is_banana(result.object) and result.object.id not in [thing.id for thing in before]
    assert result.scene.objects == (*before, result.object) and scene.objects == before
    assert scene.find("the yellow banana").object.id not in [thing.id for thing in before]
    assert scene.find("the banana").object is result.object


def test_the_first_scene_serves_for_what_was_added(scene):
    banana = scene.find("the banana").object
    assert scene.grasps(banana) and scene.placements(banana, "left of the bowl")
    assert "banana" in scene.describe(banana) and banana.rests_on in scene.fixtures


def test_a_missing_landmark_and_a_question_call_for_it_too(scene):
    assert is_banana(scene.find("put the ball next to the banana").action.destination.objects[0])
    assert scene.ask("is there a banana?").value is True


def test_a_chat_keeps_what_was_added(scene):
    chat = Chat(scene)
    banana = chat.say("the banana").result.object
    assert chat.say("the bowl").result.status == "found" and banana in chat.scene.objects


def test_a_piece_and_the_whole_are_never_both_candidates(forgetful, monkeypatch):
    monkeypatch.setattr(forgetful.parts.finder, "leaves_a_piece", True)
    scene = forgetful.look(Frame.sample())
    result = scene.find("the banana")
    assert is_banana(result.object) and len(result.candidates) == len(scene.objects)
    assert len(result.scene.objects) == len(scene.objects) + 1 and scene.grasps(result.object)


def test_a_stream_goes_on_following_it(forgetful):
    watch, frame = forgetful.watch(), Frame.sample()
    watch.look(frame)
    banana = watch.find("the banana").object
    watch.look(frame)
    assert watch.result.object is banana
    watch.look(replace(frame, rgb=np.roll(frame.rgb, 9, axis=1), depth_m=np.roll(frame.depth_m, 9, axis=1)))
    assert watch.result.object.id == banana.id and watch.result.object.box != banana.box


def test_nothing_is_added_to_given_boxes(grounder):
    scene = grounder.look(Frame.sample(), boxes=[box for name, box in BOXES.items() if name != "banana"])
    assert scene.find("the banana").status == "not_found"


def test_a_target_in_plain_view_costs_no_detector(grounder, monkeypatch):
    monkeypatch.setattr(Proposer, "detect", lambda *_: pytest.fail("the detector looked"))
    scene = grounder.look(Frame.sample())
    assert scene.grasps(scene.find("pick up the mug behind the red box").object)


def test_what_may_be_hidden_is_not_called_absent(sample_scene):
    assert "may be hidden behind the red box" in sample_scene.find("the spoon behind the red box").message
    assert "hidden" not in sample_scene.find("the spoon").message


def test_a_scene_that_has_grown_is_freed(forgetful):
    frame = Frame.sample()
    forgetful.look(frame).find("the banana")
    frame = weakref.ref(frame)
    gc.collect()
    assert frame() is None
