import pytest

from whichone.language.names import parse_with_names
from whichone.language.wording import say


def parsed(grounder, text, *, matters=True):
    return parse_with_names(text, grounder.parts.parser, (), lambda key: None, lambda kind: matters)[0]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("the mug on the counter", "the mug on the counter"),
        ("The Mug on the TOP SHELF", "the mug on the shelf at the top"),
        ("the cup in the left tote", "the cup inside the tote on the left"),
        ("the shoe under the table", "the shoe under the table"),
        ("the soap at the front of the tote", "the soap at the front and inside the tote"),
        ("the soap in front of the tote", "the soap in front of the tote"),
        ("the mug on the left side of the table", "the mug on the left"),
        ("the table tennis ball", "the table tennis ball"),
    ],
)
def test_a_fixture_is_a_landmark_with_its_own_words(grounder, text, meaning):
    parse = parsed(grounder, text)
    assert say(parse.program.target) == meaning
    assert all(text[word.start : word.end] == word.text for word in parse.words)


def test_the_one_table_that_bears_everything_says_nothing(grounder):
    assert say(parsed(grounder, "the mug on the table", matters=False).program.target) == "the mug"
    assert parsed(grounder, "go to the table", matters=False).program.verb == "go_to"
