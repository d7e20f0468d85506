"""Faults that users of similar tools report, checked from the frame to the answer."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from helpers.naming import true_name

from whichone import Frame, Grounder, Status
from whichone.lab.sim import Catalogue, Placement, Room, Viewpoint, World


def render(*placements):
    world = World(list(placements), room=Room.plain())
    world.settle()
    return world.render(Viewpoint.looking_at((0, 0, 0.03), distance_m=0.7, pitch_deg=45)).frame


def mirrored(frame):
    camera = replace(frame.camera, cx=frame.shape[1] - 1 - frame.camera.cx)
    return Frame(rgb=frame.rgb[:, ::-1], depth_m=frame.depth_m[:, ::-1], camera=camera)


@pytest.fixture(scope="module")
def twin_mugs():
    mug = Catalogue.procedural().by_category()["mug"][1]
    return render(Placement.upright(mug, -0.15, 0), Placement.upright(mug, 0.1, 0.02))


@pytest.mark.slow
def test_an_absent_banana_is_not_found(grounder, twin_mugs):
    for frame in (twin_mugs, render(), Frame(rgb=np.full((480, 640, 3), 255, np.uint8))):
        result = grounder.look(frame).find("the banana")
        assert (result.status, result.object) == (Status.NOT_FOUND, None)


@pytest.mark.slow
def test_the_left_twin_flips_in_the_mirror(grounder, twin_mugs):
    straight, flipped = (grounder.look(frame).find("the left mug").object for frame in (twin_mugs, mirrored(twin_mugs)))
    assert straight.position_m[0] == pytest.approx(-0.15, abs=0.03)
    assert flipped.position_m[0] == pytest.approx(-0.1, abs=0.03)


def test_a_question_gives_the_target_and_never_the_landmark(sample_scene):
    result = sample_scene.find("where is the mug behind the box?")
    assert [true_name(thing) for thing in result.objects] == ["mug_blue"]


@pytest.mark.parametrize("text", ["banana", "the banana", "Banana.", "  BANANA "])
def test_case_spacing_and_articles_do_not_matter(sample_scene, text):
    assert true_name(sample_scene.find(text).object) == "banana"


def test_channel_order_is_explicit(grounder):
    frame = Frame.sample()
    scene = grounder.look(Frame.from_bgr(frame.rgb[..., ::-1], depth_m=frame.depth_m, camera=frame.camera))
    assert [true_name(scene.find(f"the {colour} mug").object) for colour in ("red", "blue")] == ["mug_red", "mug_blue"]


@pytest.mark.parametrize("units", [4000, 5000, 10000])
def test_depth_units_do_not_move_the_object(grounder, sample_scene, tmp_path, units):
    Frame.sample().save(tmp_path, depth_units_per_metre=units)
    found = grounder.look(Frame.load(tmp_path)).find("the banana").object
    assert found.position_m == pytest.approx(sample_scene.find("the banana").object.position_m, abs=0.002)


def test_the_same_frame_gives_the_same_output_in_two_processes(grounder):
    script = (
        "import whichone; grounder = whichone.Grounder()\n"
        "for _ in range(5): print(grounder.look(whichone.Frame.sample()).find('the blue mug').to_json())"
    )
    lines = {grounder.look(Frame.sample()).find("the blue mug").to_json()}
    for hash_seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        lines |= set(subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).splitlines())
    assert len(lines) == 1


def test_threads_share_one_grounder_and_one_scene(grounder, sample_scene):
    texts = ["the blue mug", "the tin of tomato soup", "the ball left of the box", "a condiment"] * 2
    shared = grounder.look(Frame.sample())

    def find(number):
        return (shared if number % 3 else grounder.look(Frame.sample())).find(texts[number]).to_json()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(find, range(len(texts)))) == [sample_scene.find(text).to_json() for text in texts]


def test_threads_teach_forget_and_find_on_one_grounder(tmp_path):
    grounder = Grounder(memory=tmp_path / "words.sqlite")
    scene = grounder.look(Frame.sample())
    banana, bowl = (scene.find(text).object for text in ("the banana", "the bowl"))
    grounder.teach(banana, "my lunch")

    def work(number):
        if number % 2:
            grounder.teach(bowl, f"spare part {number}")
            if number % 4 == 1:
                grounder.memory.forget(f"spare part {number}")
        return scene.find("my lunch").object

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(12))) == {banana}
    assert {word.text for word in grounder.memory.words()} == {"my lunch", *(f"spare part {n}" for n in (3, 7, 11))}


def test_what_is_excepted_is_never_picked(sample_scene):
    found = sample_scene.find("pick up everything but the banana").objects
    assert len(found) == len(sample_scene.objects) - 1
    assert "banana" not in map(true_name, found)


def test_the_main_job_loads_no_training_library():
    script = (
        "import sys, whichone; assert 'numpy' not in sys.modules\n"
        "scene = whichone.Grounder().look(whichone.Frame.sample()); scene.grasps(scene.find('the banana').object)\n"
        "print(*{'torch', 'mujoco', 'transformers', 'ray', 'onnx', 'huggingface_hub'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
