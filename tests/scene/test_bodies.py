"""A robot's arm and a person's hand are no objects, and what they hold gets no grasp."""

from dataclasses import replace

import numpy as np
import pytest
from helpers.workplaces import is_at, reached_into

from whichone import Frame, InputError
from whichone.perception.bodies import Bodies
from whichone.perception.labels import Label


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("who", ["person", "robot"])
@pytest.mark.parametrize("given", [False, True])
def test_only_the_free_object_gets_a_grasp(grounder, who, seed, given):
    shot = reached_into(who, seed)
    scene = grounder.look(shot.frame, boxes=shot.boxes if given else None)
    off_limits = shot.mask_of(Label[who.upper()]) | shot.masks[0]
    grasped = [thing for thing in scene.objects if scene.grasps(thing)]
    assert not any(off_limits[thing.mask].mean() > 0.2 for thing in grasped)
    assert any(is_at(thing, shot, 1) and thing.held_by is None for thing in grasped)
    assert not [
        thing for thing in scene.objects if thing.objectness > 0.5 and not (shot.instances[thing.mask] > 0).any()
    ]
    for held in scene.objects[:1] if given else ():
        assert (held.held_by, held.rests_on, scene.grasps(held).reason) == (who, None, who)


@pytest.mark.slow
def test_a_hand_too_near_to_have_depth_still_guards_what_it_holds(grounder):
    shot = reached_into("person", 0)
    view = grounder.look(shot.frame, boxes=shot.boxes).view
    unread = Frame(shot.frame.rgb, np.where(shot.mask_of(Label.PERSON), 0, shot.frame.depth_m), shot.frame.camera)
    bodies = Bodies(replace(view.bodies.labels, frame=unread))
    assert [bodies.is_near_a_person(thing, None) for thing in view.objects] == [True, False]


def test_a_robot_mask_leaves_out_what_it_covers(grounder, sample_scene):
    banana = sample_scene.find("the banana").object
    scene = grounder.look(sample_scene.frame, robot_mask=banana.mask)
    assert len(scene.objects) == len(sample_scene.objects) - 1
    assert scene.find("the banana").status == "not_found"
    given = grounder.look(sample_scene.frame, boxes=[banana.box], robot_mask=banana.mask)
    assert given.grasps(given.objects[0]).reason == "robot"


def test_an_empty_robot_mask_is_fine_and_one_of_another_size_is_not(grounder, sample_scene):
    frame = Frame.sample()
    assert len(grounder.look(frame, robot_mask=np.zeros(frame.shape, bool)).objects) == len(sample_scene.objects)
    with pytest.raises(InputError, match="robot_mask has shape"):
        grounder.look(frame, robot_mask=np.zeros((10, 10), bool))
