import gc
import sqlite3
import weakref
from contextlib import closing

import numpy as np
import pytest
from helpers.sample_truth import BOXES
from helpers.talk import name_of, talk, thing
from PIL import Image

from whichone import Frame, InputError, Status, Topic
from whichone.recognition.examples import TaughtView
from whichone.recognition.memory import Kind, Word


def test_spelling_and_twenty_unrelated_lessons_do_not_change_the_object(pupil, lesson_scene):
    texts = ["bowl", "the bowl", "Bowl.", "  BOWL ", "mug", "the mug", "Mug.", "  MUG "]
    before = [lesson_scene.find(text) for text in texts]
    assert [name_of(result) for result in before[:4]] == ["bowl_green"] * 4
    assert len({result.candidates[0].object for result in before[4:]}) == 1
    others = [TaughtView.of(one, one.id, lesson_scene.context.appearance) for one in lesson_scene.objects[4:]]
    for number in range(20):
        pupil.taught_words.learn(Word(f"spare part {number}"), [others[number % len(others)]])
    pupil.teach(thing(lesson_scene, "mug_blue"), "my mug")
    for text, earlier in zip(texts, before, strict=True):
        assert np.array_equal(lesson_scene.find(text).belief.probabilities, earlier.belief.probabilities)
    assert name_of(lesson_scene.find("my mug")) == "mug_blue"


@pytest.mark.slow
def test_after_a_restart_the_taught_object_is_found_and_its_look_alike_is_not(pupil_of, tmp_path):
    pytest.importorskip("mujoco")
    from whichone.lab.evaluation.dialogue.stages import look_at, shot_showing
    from whichone.lab.sim import Catalogue

    kinds, rng = Catalogue.procedural().by_category(), np.random.default_rng(0)
    mine, alike = (next(mug for mug in kinds["mug"] if mug.colour == colour) for colour in ("red", "orange"))

    def seen_by(pupil, item):
        """Upright each time: a side that no lesson showed may not be recognised."""
        shots = (shot_showing([item, kinds["bowl"][0]], rng) for _ in range(10))
        return look_at(pupil, next(shot for shot, seen in shots if seen.placement.is_upright), given=True)

    teacher = pupil_of(tmp_path / "words.sqlite")
    assert teacher.teach([seen_by(teacher, mine).objects[0] for _ in range(3)], "my travel mug").views == 3
    restarted = pupil_of(tmp_path / "words.sqlite")
    assert seen_by(restarted, mine).find("my travel mug").object.id == 0
    missing = seen_by(restarted, alike).find("my travel mug")
    assert (missing.status, missing.message) == (Status.NOT_FOUND, "I do not see your travel mug.")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("my travel mug", "MY TRAVEL-MUG"),
        ("my travel mug", "the travel mug"),
        ("Mr. Left Behind", "mr left behind"),
        ("the thing from Paris", "the thing from paris"),
        ("Zoë's R2-D2", "zoe\u2019s r2 d2"),
        ("dax", "the dax"),
    ],
)
def test_a_name_is_recognised_in_sentences_however_it_is_worded(pupil, lesson_scene, name, said):
    pupil.teach(thing(lesson_scene, "mug_red"), name)
    result = lesson_scene.find(text := f"pick up {said} please")
    assert (name_of(result), result.action.verb) == ("mug_red", "pick")
    assert all(text[word.start : word.end] == word.text for word in result.trace.words)
    assert name_of(lesson_scene.find(f"the ball next to {said}")) == "tennis_ball"
    assert lesson_scene.find(f"don't touch {said}").prohibited


@pytest.mark.parametrize("name", ["stop", "don't pick", "yes", "leftmost", "never mind", "pick it up", "move the mug"])
def test_a_name_that_would_change_what_commands_mean_is_refused(pupil, lesson_scene, name):
    with pytest.raises(InputError, match="another name"):
        pupil.teach(lesson_scene.objects[0], name)


def test_teaching_an_ordinary_noun_adds_to_its_meaning(pupil, lesson_scene):
    pupil.teach(thing(lesson_scene, "soup_can"), "bowl")
    fitting = {one.object for one in lesson_scene.find("the bowl").candidates if one.probability > 0.2}
    assert fitting == {thing(lesson_scene, "soup_can"), thing(lesson_scene, "bowl_green")}


def test_two_names_for_one_object_both_work_until_forgotten(pupil, lesson_scene):
    for name in ("dax", "Old Faithful"):
        pupil.teach(thing(lesson_scene, "mug_blue"), name)
    assert name_of(lesson_scene.find("the dax")) == name_of(lesson_scene.find("old faithful")) == "mug_blue"
    pupil.memory.forget("dax")
    assert (name_of(lesson_scene.find("the dax")), name_of(lesson_scene.find("old faithful"))) == (None, "mug_blue")


def test_synonyms_stand_for_nouns_adjectives_and_taught_names(pupil, lesson_scene):
    pupil.teach(thing(lesson_scene, "soup_can"), "my lunch")
    for words, means in (("cuppa", "mug"), ("rouge", "red"), ("nosh", "my lunch"), ("brew", "cuppa")):
        pupil.teach_synonym(words, means=means)
    assert lesson_scene.find("the cuppa").status is Status.AMBIGUOUS
    assert name_of(lesson_scene.find("the rouge mug")) == name_of(lesson_scene.find("the red brew")) == "mug_red"
    pupil.teach_synonym("zorbly", means="blue")
    assert name_of(lesson_scene.find("the zorbly mug")) == "mug_blue"
    assert name_of(lesson_scene.find("the nosh")) == "soup_can"


def test_an_adjective_carries_over_to_another_kind_of_object(pupil, lesson_scene):
    pupil.teach([thing(lesson_scene, "cracker_box"), thing(lesson_scene, "soup_can")], "zorby", attribute=True)
    assert lesson_scene.find("the zorby mug").candidates[0].object is thing(lesson_scene, "mug_red")


def test_an_adjective_is_taught_in_conversation(pupil, lesson_scene):
    talk(lesson_scene, "the blue mug", "this is stripy")
    assert pupil.memory.words() == (Word("stripy", Kind.ATTRIBUTE, views=1),)
    assert name_of(lesson_scene.find("the stripy mug")) == "mug_blue"


def test_a_photo_of_the_object_teaches_it(pupil, lesson_scene, tmp_path):
    Image.fromarray(lesson_scene.frame.rgb).crop(BOXES["soup_can"]).save(tmp_path / "photo.png")
    pupil.teach(tmp_path / "photo.png", "my lunch")
    assert name_of(lesson_scene.find("my lunch")) == "soup_can"


@pytest.mark.parametrize("shown", [None, [], 5, np.zeros((9, 9, 3), np.uint8), "no such photo.png", Frame.sample()])
def test_what_shows_no_one_object_is_refused(pupil, shown):
    with pytest.raises(InputError):
        pupil.teach(shown, "dax")
    assert pupil.memory.words() == ()


def test_an_object_can_be_taught_after_its_scene_is_gone_and_then_frees_its_frame(pupil):
    frame = Frame(rgb=Frame.sample().rgb)
    kept, alive = pupil.look(frame, boxes=[BOXES["banana"]]).objects[0], weakref.ref(frame)
    del frame
    gc.collect()
    assert pupil.teach(kept, "dax") == Word("dax", Kind.NAME, None, 1)
    del kept
    gc.collect()
    assert alive() is None


def test_words_survive_a_change_of_encoder_and_reach_a_running_grounder(pupil_of, scene, tmp_path):
    path = tmp_path / "words.sqlite"
    running = pupil_of(path).scene_of(scene.view, known_features=scene.context.appearance.features_by_index)
    assert running.find("my lunch").object is None
    pupil_of(path).teach(thing(scene, "soup_can"), "my lunch")
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE embeddings SET encoder = 'an older one', vector = x'00'")
    assert name_of(running.find("my lunch")) == "soup_can"


@pytest.mark.parametrize(
    "lines",
    [
        ("the mug", "blue", "this is my travel mug"),
        ("pick up the mug", "this is my travel mug", "blue"),
        ("this is my travel mug", (350, 90)),
        ("the blue mug is my travel mug",),
    ],
)
def test_a_name_is_taught_in_conversation_and_moves_no_robot(pupil, lesson_scene, lines):
    result = talk(lesson_scene, *lines)
    assert (result.message, result.action) == ("I will remember your travel mug.", None)
    assert pupil.memory.words() == (Word("my travel mug", views=1),)
    assert name_of(lesson_scene.find("bring me my travel mug")) == "mug_blue"


def test_an_absent_ordinary_noun_is_not_found_and_a_made_up_one_is_asked_about(scene):
    assert {scene.find(f"the {noun}").status for noun in ("giraffe", "kazoo", "laptop")} == {Status.NOT_FOUND}
    for noun in ("dax", "blicket", "wug"):
        assert f'"{noun}"' in scene.find(f"the {noun}").question.text
    assert not scene.is_unknown(thing(scene, "banana"))


def test_a_made_up_noun_is_stored_only_once_confirmed(pupil, lesson_scene):
    described = talk(lesson_scene, "pick up the dax", "it is green and round, like a bowl")
    assert name_of(described) == "bowl_green" and pupil.memory.words() == ()
    assert name_of(lesson_scene.find("the dax")) == "bowl_green"
    described.answer("yes").answer((110, 300))
    assert pupil.memory.words() == (Word("dax", views=1),)


def test_a_guess_that_is_refused_is_dropped(lesson_scene):
    talk(lesson_scene, "the dax", "the green bowl", "no")
    assert lesson_scene.find("the dax").status is Status.AMBIGUOUS


def test_the_only_unknown_object_is_confirmed_before_it_is_picked(pupil):
    rgb = Frame.sample().rgb.copy()
    rgb[10:90, 540:620] = np.random.default_rng(0).integers(0, 255, (5, 5, 3)).repeat(16, 0).repeat(16, 1) // 2 + 60
    scene = pupil.look(Frame(rgb=rgb), boxes=[BOXES["banana"], BOXES["tennis_ball"], (540, 10, 620, 90)])
    assert [scene.is_unknown(one) for one in scene.objects] == [False, False, True]
    asked = scene.find("the dax")
    assert (asked.question.topic, asked.question.object) == (Topic.CONFIRM, scene.objects[2])
    assert asked.answer("yes").object is scene.objects[2]
    assert pupil.memory.words() == (Word("dax", views=1),)


def test_a_named_owner_takes_no_article(pupil, lesson_scene):
    assert lesson_scene.find("the banana is Anna's snack").message.lower() == "i will remember anna's snack."
    assert lesson_scene.find("Anna's snack").message.lower() == "found anna's snack."
    assert "the chef's knife" in [step.label for step in lesson_scene.find("the chef's knife").trace.steps]
