"""Scenes and programs written out in full, for testing what lies above perception and language."""

import numpy as np

from whichone.concepts import Aspect, Concept
from whichone.language.program import Is, Parse, Phrase, Program, Related
from whichone.reasoning import Layout, Seat
from whichone.reasoning.layout import BOX_SURFACE
from whichone.reasoning.shapes import Shapes

COLOURS = {"red", "green", "blue", "yellow"}


def table_layout(centres_m, sizes_m, speaker="camera", robot="camera"):
    """Boxes aligned with the table: x right, y away from the camera, z up."""
    surfaces_m = np.reshape(centres_m, (-1, 1, 3)) + np.reshape(sizes_m, (-1, 1, 3)) * BOX_SURFACE
    return Layout(
        Shapes.from_points(list(surfaces_m)), surfaces_m, np.ones(len(surfaces_m)), Seat(speaker), Seat(robot)
    )


class Labels:
    """Evidence from a label for each object ("red mug"), or a dict of word to probability. Colours are cheap."""

    def __init__(self, labels):
        self.labels = [dict.fromkeys(one.split(), 0.98) if isinstance(one, str) else one for one in labels]
        self.looked_at = set()

    def is_cheap(self, concept):
        return concept.words in COLOURS

    def probability(self, concept, among):
        if not self.is_cheap(concept):
            self.looked_at |= set(np.flatnonzero(among).tolist())
        return np.array([label.get(concept.words, 0.002) for label in self.labels]) * among

    def colour_likeness(self):
        colours = [COLOURS.intersection(label) for label in self.labels]
        return np.array([[0.98 if one & other else 0.01 for other in colours] for one in colours])


def table(*things, **seats):
    """Each thing is (label, x, y) in centimetres, then optionally its bottom and its three sides."""
    rows = [(*thing, *(0, (8, 8, 8))[len(thing) - 3 :]) for thing in things]
    centres = [(x, y, bottom + size[2] / 2) for _, x, y, bottom, size in rows]
    layout = table_layout(np.array(centres) / 100, np.array([row[4] for row in rows]) / 100, **seats)
    return layout, Labels([row[0] for row in rows])


def word(text):
    return Is(Concept(Aspect.ATTRIBUTE if text in COLOURS else Aspect.NAME, text))


def the(words="", *constraints, **options):
    return Phrase((*map(word, words.split()), *constraints), **options)


def related(relation, *landmarks, **options):
    return Related(relation, tuple(the(one) if type(one) is str else one for one in landmarks), **options)


def parsed(phrase, probability=1.0, **options):
    return Parse(Program(phrase, **options), probability, ())
