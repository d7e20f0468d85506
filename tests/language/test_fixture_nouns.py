import pytest

from whichone.language.fixtures import without_background
from whichone.language.wording import say


def parsed(grounder, text, *, matters=True):
    return without_background(grounder.parts.parser.parse(text)[0].program, lambda kind: matters)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("the mug on the counter", "the mug on the counter"),
        ("The Mug on the TOP SHELF", "the mug on the shelf at the top"),
        ("the cup in the left tote", "the cup inside the tote on the left"),
        ("the shoe under the table", "the shoe under the table"),
        ("the soap at the front of the tote", "the soap at the front and in the tote"),
        ("the soap in front of the tote", "the soap in front of the tote"),
        ("the mug on the left side of the table", "the mug on the left and on the table"),
        ("the table tennis ball", "the table tennis ball"),
    ],
)
def test_a_fixture_is_a_landmark_with_its_own_words(grounder, text, meaning):
    assert say(parsed(grounder, text).target) == meaning


def test_the_one_table_that_bears_everything_says_nothing(grounder):
    assert say(parsed(grounder, "the mug on the chequered table", matters=False).target) == "the mug"
    assert parsed(grounder, "go to the table", matters=False).verb == "go_to"
