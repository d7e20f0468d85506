"""Orders of several steps, with measures, conditions and waiting."""

import json

import numpy as np
import pytest
from helpers.sample_truth import BOXES
from helpers.workplaces import is_at, totes

from whichone import Frame
from whichone.base.boxes import box_ious
from whichone.chat import Chat


def name_of(thing):
    return max(BOXES, key=lambda name: box_ious(np.array([thing.box], float), np.array([BOXES[name]], float)).item())


def steps(result):
    return "; ".join(
        " ".join([step.verb, *map(name_of, (step.object, *(step.destination.objects if step.destination else ())))])
        for step in result.plan
    )


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("put the banana and the ball in the bowl", "place banana bowl_green; place tennis_ball bowl_green"),
        (
            "pick up the ball and the banana and put them in the bowl",
            "place tennis_ball bowl_green; place banana bowl_green",
        ),
        (
            "put the ball in the bowl and the banana on the box",
            "place tennis_ball bowl_green; place banana cracker_box",
        ),
        ("take the ball off the table and put it in the bowl", "place tennis_ball bowl_green"),
        ("go to the bowl, then point at the banana", "go_to bowl_green; point_at banana"),
        ("put the ball in the bowl, then point at it", "place tennis_ball bowl_green; point_at tennis_ball"),
        (
            "put the ball in the bowl, then pick up the thing that is in the bowl",
            "place tennis_ball bowl_green; pick tennis_ball",
        ),
        ("bring me the red mug, then pick up the mug", "pick mug_red; pick mug_blue"),
        ("if there is a red mug, take it, otherwise the blue one", "pick mug_red"),
        ("if there is a green mug, take it, otherwise the blue one", "pick mug_blue"),
        ("pick up the banana unless the ball is in the bowl", "pick banana"),
    ],
)
def test_steps_come_in_order(sample_scene, text, plan):
    result = sample_scene.find(text)
    assert steps(result) == plan
    assert result.action == (result.plan[0] if len(result.plan) == 1 else None)
    assert all(step.object in result.scene.objects for step in result.plan)
    assert [step["object_id"] for step in json.loads(result.to_json())["plan"]] == [s.object.id for s in result.plan]


def test_a_plural_is_a_step_for_each_and_a_mug_twice_is_two_mugs(sample_scene):
    for text in ("pick up the mugs", "put a mug in the bowl, then put a mug on the box"):
        assert sorted(name_of(step.object) for step in sample_scene.find(text).plan) == ["mug_blue", "mug_red"]


def test_what_a_plan_imagines_does_not_change_the_scene(sample_scene):
    scene = sample_scene.find("put the ball in the bowl, then point at the banana").scene
    assert scene.ask("is the ball in the bowl?").value is False


def test_a_question_may_be_about_any_step(sample_scene):
    asked = sample_scene.find("put the ball in the bowl and then pick up the mug")
    assert (asked.status, asked.plan) == ("ambiguous", ())
    assert sorted(name_of(one.object) for one in asked.shown) == ["mug_blue", "mug_red"]
    answered = asked.answer("the blue one")
    assert steps(answered) == "place tennis_ball bowl_green; pick mug_blue"
    assert steps(asked.answer(asked.shown[0].object)).endswith(name_of(asked.shown[0].object))
    assert steps(answered.answer("no, the red mug")) == "place tennis_ball bowl_green; pick mug_red"
    assert [answered.answer(line).plan for line in ("thanks", "stop", "never mind", "no, the can")] == [()] * 4


def test_a_question_about_a_landmark_shows_the_landmarks(sample_scene):
    asked = sample_scene.find("put the ball left of the mug")
    assert sorted(name_of(one.object) for one in asked.shown) == ["mug_blue", "mug_red"]
    assert [name_of(one.object) for one in asked.answer("the red one").shown] == ["tennis_ball"]


def test_a_follow_up_may_have_several_steps(sample_scene):
    chat = Chat(sample_scene)
    chat.say("pick up the ball")
    assert (
        steps(chat.say("put it in the bowl and then grab the banana").result)
        == "place tennis_ball bowl_green; pick banana"
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("put the ball in the bowl, then pick up the hammer", "hammer"),
        ("if there is a hammer, pick up the ball", "I do not see a hammer"),
        ("if the ball is in the bowl, pick up the banana", "do nothing"),
        ("put the ball in the bowl, then peel the banana", "peel"),
        ("put the banana on the bed", "The bed is not in view"),
        ("go to the kitchen and pick up the ball", "The kitchen is not in view"),
        ("prends la tasse rouge", "only English"),
    ],
)
def test_a_plan_is_whole_or_empty(sample_scene, text, said):
    result = sample_scene.find(text)
    assert (result.plan, result.action) == ((), None)
    assert said in result.message


def test_what_is_out_of_view_is_parsed_for_a_navigation_stack(sample_scene):
    parse = json.loads(sample_scene.find("go to the kitchen and put the ball on the sofa").to_json())["parse"]
    assert [(step["verb"], step["noun"], step["destination_noun"]) for step in parse] == [
        ("go_to", "kitchen", None),
        ("place", "ball", "sofa"),
    ]


def test_the_action_carries_part_and_recipient(sample_scene):
    assert sample_scene.find("pick up the red mug by the handle").action.part == "handle"
    actions = (sample_scene.find(f"{verb} the banana").action for verb in ("bring me", "pick up"))
    assert [(action.verb, action.recipient) for action in actions] == [("pick", "speaker"), ("pick", None)]


def test_the_side_of_a_small_thing_is_beside_it_and_its_middle_is_on_it(sample_scene):
    beside = sample_scene.find("put the ball on the right side of the banana").action.destination
    assert (beside.relation, beside.text) == ("right_of", "to the right of the banana")
    assert sample_scene.find("put the ball in the middle of the red box").action.destination.relation == "on"


def test_no_place_on_one_side_is_further_to_another(sample_scene):
    action = sample_scene.find("put the ball left of the bowl").action
    offsets = np.array([(-0.2, 0), (-0.11, 0.17), (-0.11, -0.17)])
    bowl = sample_scene.view.support.to_table(np.array(action.destination.objects[0].position_m))[:2]
    straight, *askew = action.destination.destination.score(bowl + offsets)
    assert max(askew) < 0.01 < 0.5 < straight


def test_a_word_that_the_encoder_may_not_know_rules_nothing_out(sample_scene):
    assert sample_scene.find("the zorpy bowl").status != "not_found"
    assert sample_scene.find("the striped bowl").status == "not_found"


def test_an_unknown_modifier_costs_a_little(sample_scene):
    plain, odd = (sample_scene.find(f"pick up the {words} bowl") for words in ("green", "akita green"))
    assert odd.action.object is plain.object
    assert odd.candidates[0].probability < plain.candidates[0].probability


def test_waiting_is_grounded_on_the_newest_frame(grounder):
    frame, watch = Frame.sample(), grounder.watch()
    watch.look(frame, boxes=[BOXES["mug_red"], BOXES["banana"]])
    waiting = watch.find("pick up the leftmost thing when I say go")
    assert (waiting.plan, waiting.action, waiting.waiting_for) == ((), None, "go")
    watch.look(frame, boxes=[BOXES["banana"], BOXES["bowl_green"]])
    assert watch.result.plan == waiting.answer("don't go").plan == waiting.answer("stop").answer("go").plan == ()
    assert steps(watch.answer("ok, go")) == "pick banana"


def test_an_answer_outlasts_the_wait(sample_scene):
    chat = Chat(sample_scene)
    lines = ("pick up the mug when I say go", "the blue one", "go")
    assert [steps(chat.say(line).result) for line in lines] == ["", "", "pick mug_blue"]


def test_a_plan_follows_its_objects_into_a_later_frame(grounder):
    frame, watch, names = Frame.sample(), grounder.watch(), ["tennis_ball", "banana", "bowl_green"]
    watch.look(frame, boxes=[BOXES[name] for name in names])
    watch.find("put the ball in the bowl, then pick up the banana")
    later = watch.look(frame, boxes=[BOXES[name] for name in reversed(names)])
    assert steps(watch.result) == "place tennis_ball bowl_green; pick banana"
    assert all(step.object in later.objects for step in watch.result.plan)
    watch.look(frame, boxes=[BOXES["tennis_ball"], BOXES["bowl_green"]])
    assert watch.result.plan == ()


def placed(scene, text):
    """Where the object goes and how far that is, on the table's axes."""
    action, table = scene.find(text).action, scene.view.support.to_table
    end = table(np.array(scene.placements(action.object, action.destination)[0].pose_in_camera.position_m))
    return end[:2], (end - table(np.array(action.object.position_m)))[:2]


@pytest.mark.parametrize(
    ("words", "shift_m"),
    [("4 cm to the left", (-0.04, 0)), ("two inches forward", (0, 0.051)), ("a bit closer to me", (0, -0.05))],
)
def test_a_move_is_measured_from_where_the_object_is(sample_scene, words, shift_m):
    assert placed(sample_scene, f"move the ball {words}")[1] == pytest.approx(shift_m, abs=0.015)


def test_a_distance_is_the_gap_to_the_landmark(sample_scene):
    ball, can = (sample_scene.find(f"the {name}").object for name in ("ball", "can"))
    end, _ = placed(sample_scene, "put the ball 5 cm right of the can")
    across, along = end - sample_scene.view.support.to_table(np.array(can.position_m))[:2]
    assert across - (can.size_m[0] + ball.size_m[0]) / 2 == pytest.approx(0.05, abs=0.02)
    assert abs(along) < 0.04


def test_a_place_that_is_ruled_out_is_kept_clear_of(sample_scene):
    bowl = sample_scene.view.support.to_table(np.array(sample_scene.find("the bowl").object.position_m))[:2]
    for words, least_m in (("in", 0.1), ("next to", 0.2)):
        assert np.linalg.norm(placed(sample_scene, f"put the ball anywhere but {words} the bowl")[0] - bowl) > least_m


@pytest.mark.slow
def test_sources_and_destinations_on_fixtures(grounder):
    shot = totes()
    action = grounder.look(shot.frame).find("move the mug from the left tote to the right tote").action
    assert is_at(action.object, shot, 0)
    (tote,) = action.destination.objects
    assert (action.destination.relation, tote.kind, tote.position_m[0] > 0) == ("inside", "container", True)
