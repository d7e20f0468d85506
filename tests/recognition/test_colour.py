import numpy as np
import pytest
from PIL import ImageColor

from whichone import Frame
from whichone.language.concepts import Aspect, Concept
from whichone.perception import SceneObject, View
from whichone.recognition import Appearance
from whichone.recognition.colour import colour_named, colour_within

CSS_OF_WORD = {
    "red": "firebrick",
    "orange": "darkorange",
    "yellow": "yellow",
    "green": "forestgreen",
    "dark blue": "navy",
    "pale blue": "lightskyblue",
    "purple": "darkviolet",
    "pink": "hotpink",
    "brown": "saddlebrown",
    "black": "black",
    "gray": "gray",
    "white": "white",
    "teal": "lightseagreen",
}


@pytest.mark.parametrize("light", [(1, 1, 1), (0.55, 0.55, 0.55), (0.8, 0.85, 1)], ids=["neutral", "dim", "blue"])
def test_each_word_prefers_its_own_swatch(models, light):
    rgb = np.full((60, 40 * len(CSS_OF_WORD), 3), 235.0)
    objects = []
    for index, css in enumerate(CSS_OF_WORD.values()):
        rgb[10:50, 40 * index + 4 : 40 * index + 36] = ImageColor.getrgb(css)
        objects.append(
            SceneObject(index, (40 * index + 4, 10, 40 * index + 36, 50), np.ones((40, 32), bool), (60, 520))
        )
    evidence = Appearance(models).evidence(View(Frame(rgb=(rgb * light).astype(np.uint8)), None, tuple(objects)))
    for index, word in enumerate(CSS_OF_WORD):
        assert evidence.probability(Concept(Aspect.ATTRIBUTE, word), np.ones(len(objects), bool)).argmax() == index, (
            word
        )


def test_other_words_for_a_colour():
    assert colour_named("navy") == colour_named("dark blue")
    assert colour_named("reddish") == colour_named("red-coloured") == colour_within("big red lid")
    assert colour_named("wooden") is colour_named("light") is colour_within("handle") is None
