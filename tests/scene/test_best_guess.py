"""For robots with nobody to ask."""

import json

import pytest

from whichone import Status


def test_each_open_question_is_settled_by_the_likeliest_and_the_doubt_stays_visible(sample_scene):
    asked = sample_scene.find("pick up the mug")
    guess = asked.best_guess()
    assert (asked.status, asked.action, guess.status) == (Status.AMBIGUOUS, None, Status.FOUND)
    assert guess.action.object is asked.candidates[0].object
    assert guess.candidates == asked.candidates
    assert guess.answer("no, the other one").object is asked.candidates[1].object


@pytest.mark.parametrize(
    ("text", "steps"),
    [("put the ball next to the mug", 1), ("point at the mug, then put the banana next to the mug", 2)],
)
def test_landmarks_and_later_steps_are_guessed_too(sample_scene, text, steps):
    asked = sample_scene.find(text)
    assert (asked.status, len(asked.best_guess().plan)) == (Status.AMBIGUOUS, steps)


@pytest.mark.parametrize(
    "text",
    [
        "pick up the stapler",
        "don't pick up the mug",
        "pick up the mug tomorrow",
        "pick up the mug that my aunt gave me",
        "pick up the blicket",
        "when I say go, pick up the mug",
        "nimm die Tasse",
    ],
)
def test_no_guess_acts_on_what_is_absent_prohibited_or_not_understood(sample_scene, grounder, text):
    assert sample_scene.find(text).best_guess().plan == ()
    assert not grounder.taught_words.words()


def test_a_score_that_was_never_computed_is_none(sample_scene):
    result = sample_scene.find("the blue mug")
    scores = {step["label"]: step["scores"] for step in json.loads(result.to_json())["trace"]["steps"]}
    assert None not in scores["blue"]
    assert None in scores["mug"] and scores["mug"][result.trace.ids.index(result.object.id)] > 0.5
    assert "not looked at" in str(result.trace)
