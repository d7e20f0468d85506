"""An action needs a sentence that is understood in full and says to act now."""

import pytest

WITHHELD = {
    "pick up the banana when I say go": "when I say go",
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
    "put the ball outside the bowl": "outside",
    "put the ball out of the bowl": "out",
    "put the ball anywhere but in the bowl": "anywhere but",
    "put the ball under the bowl": "under the bowl",
    "put the ball in the bowl or next to the can": "or next to",
    "put the banana on the counter": "on the counter",
    "bring the banana to the kitchen": "to the kitchen",
    "take the banana home": "home",
    "bring the ball closer": "closer",
    "move the ball forward": "forward",
    "move the red mug closer to me": "move",
    "put the banana and the ball in the bowl": "and the ball",
    "put the ball 5 cm left of the bowl": "5 cm",
    "put the red mug on the box upside down": "upside down",
    "pick up the red mug by the handle": "by the handle",
    "pick up the ball with your left hand": "with your left hand",
    "Point at the tennis ball with the laser pointer.": "laser pointer",
    "pick up the ball and throw it": "throw",
    "open the can": "open",
    "pick up the mugs": "one thing at a time",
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
    assert result.action is None
    assert quoted in result.message


@pytest.mark.parametrize(("text", "verb"), OBEYED.items())
def test_politeness_and_typos_keep_the_action(sample_scene, text, verb):
    result = sample_scene.find(text)
    assert (result.action.verb, result.unparsed) == (verb, ())


def test_an_answer_does_not_revive_a_withheld_command(sample_scene):
    result = sample_scene.find("pick up the mug later").answer("the red one")
    assert result.object and result.action is None and result.unparsed == ("later",)
    assert result.answer("pick it up").action.verb == "pick"
