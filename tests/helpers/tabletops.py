"""Scenes and programs written out in full, for testing what lies above perception and language."""

from types import SimpleNamespace

import numpy as np

from whichone.dialogue import Context
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Is, Parse, Phrase, Program, Related
from whichone.perception.geometry import BOX_SURFACE, Geometry
from whichone.perception.shapes import Shapes
from whichone.reasoning import Layout, Perspective
from whichone.recognition import Recognition

COLOURS = {"red", "green", "blue", "yellow"}


def table_layout(centres_m, sizes_m, speaker="camera", robot="camera"):
    """Boxes aligned with the table: x right, y away from the camera, z up."""
    surfaces_m = np.reshape(centres_m, (-1, 1, 3)) + np.reshape(sizes_m, (-1, 1, 3)) * BOX_SURFACE
    geometry = Geometry(Shapes.from_points(list(surfaces_m)), surfaces_m)
    return Layout(geometry, np.ones(len(surfaces_m)), Perspective(speaker), Perspective(robot))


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


def table(*things, **perspectives):
    """Each thing is (label, x, y) in centimetres, then optionally its bottom and its three sides."""
    rows = [(*thing, *(0, (8, 8, 8))[len(thing) - 3 :]) for thing in things]
    centres = [(x, y, bottom + size[2] / 2) for _, x, y, bottom, size in rows]
    layout = table_layout(np.array(centres) / 100, np.array([row[4] for row in rows]) / 100, **perspectives)
    return layout, Labels([row[0] for row in rows])


def word(text):
    return Is(Concept(Aspect.ATTRIBUTE if text in COLOURS else Aspect.NAME, text))


def the(words="", *constraints, **options):
    return Phrase((*map(word, words.split()), *constraints), **options)


def related(relation, *landmarks, **options):
    return Related(relation, tuple(the(one) if type(one) is str else one for one in landmarks), **options)


def parsed(phrase, probability=1.0, **options):
    return Parse(Program(phrase, **options), probability, ())


def picture_layout(boxes_px, robot="camera"):
    boxes_px = np.reshape(boxes_px, (-1, 4)).astype(float)
    return Layout(Geometry(Shapes.from_boxes(boxes_px)), np.ones(len(boxes_px)), robot=Perspective(robot))


def context_of(reasoner, layout, labels, names, colours):
    """Enough of a context to answer questions in. Its objects are their own indices."""
    labels.names, labels.colours = names, colours
    view, recognition = SimpleNamespace(objects=range(len(layout))), Recognition(labels, labels, labels, None)
    return Context(view, layout, recognition, None, reasoner, None, 10, True)
