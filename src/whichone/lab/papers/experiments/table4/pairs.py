"""A text that is true of a simulated scene, and a false one that differs in one colour or one relation."""

import random
from itertools import permutations
from typing import NamedTuple

import numpy as np

from whichone.base.errors import InputError
from whichone.lab.grammar import say
from whichone.lab.sim import Catalogue, Clutter, Shot, naming, random_stage
from whichone.lab.sim.chance import Rng, shuffled
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.queries import Describer, Kind, coloured
from whichone.language.program import Phrase, Program, Related, Relation

_OBJECTS = (5, 10)
_ATTEMPTS = 30
_OPPOSITES = (
    (Relation.LEFT_OF, Relation.RIGHT_OF),
    (Relation.BEHIND, Relation.IN_FRONT_OF),
)

Text = tuple[str, ...]
"""Descriptions, to be joined by "and"."""


class Pair(NamedTuple):
    true: Text
    false: Text


def draw_scene(catalogue: Catalogue, seed: tuple[int, int]) -> tuple[Shot, dict[str, Pair]]:
    """A scene with one pair of each kind."""
    for attempt in range(_ATTEMPTS):
        shot = random_stage(catalogue, (*seed, attempt), count=_OBJECTS, clutter=Clutter.SPREAD).render()
        graph, rng = SceneGraph(shot), np.random.default_rng((*seed, attempt, 1))
        if (visual := _visual_pair(graph, catalogue, rng)) and (spatial := _spatial_pair(graph, rng)):
            return shot, {"visual": visual, "spatial": spatial}
    raise InputError(f"{_ATTEMPTS} scenes allowed no pair of texts; add objects of more kinds and colours")


def _visual_pair(graph: SceneGraph, catalogue: Catalogue, rng: Rng) -> Pair | None:
    """ "The blue bowl and the black can" against "the red bowl and the black can"."""
    items = [seen.item for seen, nameable in zip(graph.objects, graph.nameable, strict=True) if nameable]
    colours = sorted({item.colour for item in catalogue if naming.has_one_colour(item)})
    for first, second in shuffled(rng, list(permutations(filter(naming.has_one_colour, items), 2))):
        for colour in shuffled(rng, colours):
            false = coloured(first.category, colour)
            if first.category != second.category and not graph.run(false)[0].possible.any():
                other = _said(coloured(second.category, second.colour))
                return Pair((_said(coloured(first.category, first.colour)), other), (_said(false), other))
    return None


def _spatial_pair(graph: SceneGraph, rng: Rng) -> Pair | None:
    """ "The bowl behind the can" against "the bowl in front of the can"; each noun fits one object."""
    nouns = list(Describer(graph, rng).one_for_each_object(Kind.CATEGORY))
    # Each relation is drawn as often as its opposite, so the words alone give nothing away.
    for relations in shuffled(rng, [way for pair in _OPPOSITES for way in permutations(pair)]):
        for subject, landmark in permutations(nouns, 2):
            true, false = (Phrase((*subject.constraints, Related(relation, (landmark,)))) for relation in relations)
            if graph.run(true)[0].sure.any():
                return Pair((_said(true),), (_said(false),))
    return None


def _said(phrase: Phrase) -> str:
    return say(Program(phrase), random.Random(0), plain=True).text
