"""An action needs a sentence that is understood in full and says to act now."""

import pytest

WITHHELD = {
    "pick up the banana when I say go": 'until you say "go"',
    "pick up the banana after I move my hand": "after I move my hand",
    "pick up the banana later": "later",
    "pick up the banana only if it is safe": "only if it is safe",
    "pick up the banana if it is ripe": "if",
    "pick up the banana, scratch that": "scratch that",
    "I will get the banana": "I will",
    "tell John to pick up the ball": "tell John",
    "hand me the banana, peeled": "peeled",
    "put the ball on the table instead of in the bowl": "instead of",
    "shift the red mug out from behind the box": "out from",
    "shift the bowl out of the back corner": "out of",
    "pick up the red mug together with the ball": "together with",
    "put the ball outside": "outside",
    "put the ball under the bowl": "under the bowl",
    "put the ball in the bowl or next to the can": "or next to",
    "put the banana on the shelf": "not in view",
    "bring the banana to the kitchen": "not in view",
    "take the banana home": "home",
    "put the red mug on the box upside down": "upside down",
    "pick up the ball with your left hand": "with your left hand",
    "pick up the ball and bounce it": "bounce",
    "open the can": "open",
}
OBEYED = {
    "I'm hungry, could you please hand me the banana? Thanks!": "pick",
    "pick up teh banana": "pick",
    "um, would you mind grabbing the red mug for me": "pick",
    "I need the can with the red label": "pick",
    "take the ball off the table": "pick",
    "There's a box in the middle. Take the mug behind it.": "pick",
    "ok, pick up the banana and put it in the bowl": "place",
    "set the ball between the red mug and the box, please": "place",
    "show me the mustard": "point_at",
    "go over to the bowl now": "go_to",
}


@pytest.mark.parametrize(("text", "quoted"), WITHHELD.items())
def test_words_that_change_the_order_give_no_action_and_are_quoted(sample_scene, text, quoted):
    result = sample_scene.find(text)
    assert (result.action, result.plan) == (None, ())
    assert quoted in result.message


@pytest.mark.parametrize(("text", "verb"), OBEYED.items())
def test_politeness_and_typos_keep_the_action(sample_scene, text, verb):
    result = sample_scene.find(text)
    assert (result.action.verb, result.unparsed) == (verb, ())


def test_a_tool_is_not_taken_for_a_part_of_the_object(sample_scene):
    result = sample_scene.find("Point at the tennis ball with the laser pointer.")
    confirmed = result.answer("yes")
    assert result.action is confirmed.action is None
    assert "laser pointer" in confirmed.message


def test_an_answer_does_not_revive_a_withheld_command(sample_scene):
    result = sample_scene.find("pick up the mug later").answer("the red one")
    assert result.object and result.action is None and result.unparsed == ("later",)
    assert result.answer("pick it up").action.verb == "pick"


@pytest.mark.parametrize("text", ["put the ball out of the bowl", "pick up the ball and throw it"])
def test_a_placing_with_no_place_is_no_action(sample_scene, text):
    assert sample_scene.find(text).plan == ()
