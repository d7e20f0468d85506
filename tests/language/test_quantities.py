import pytest
from hypothesis import given
from hypothesis import strategies as st

from whichone.language.program import Distance
from whichone.language.quantities import distance_in, number_in


@pytest.mark.parametrize(
    ("words", "metres"),
    [
        ("5 cm", 0.05),
        ("5cm", 0.05),
        ("2,5 cm", 0.025),
        (".5 m", 0.5),
        ("twenty five millimetres", 0.025),
        ("half an inch", 0.0127),
        ("one and a half inches", 0.0381),
        ("a couple of inches", 0.0508),
        ("a foot", 0.3048),
    ],
)
def test_distances_are_in_metres(words, metres):
    assert distance_in(words) == Distance(metres)


@pytest.mark.parametrize("words", ["", "cm", "0 cm", "5", "5 kg", "a hand's width", "-3 cm", "1,000 mm", "many inches"])
def test_what_is_no_sure_distance_is_none(words):
    assert distance_in(words) is None


def test_squares_are_widths_of_the_object():
    assert distance_in("two squares") == Distance(2, in_widths=True)


@given(st.text(max_size=30))
def test_any_text_gives_a_number_or_none(text):
    assert number_in(text) is None or number_in(text) >= 0
