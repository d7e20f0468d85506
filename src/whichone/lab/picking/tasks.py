"""Drawing a trial from a seed: a scene, a target and a sentence that means it alone."""

from dataclasses import dataclass, replace
from enum import auto

import numpy as np

from whichone.base.enums import StrEnum
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.lab.picking.cell import Cell, Conditions
from whichone.lab.picking.free_sentences import free_sentence
from whichone.lab.picking.targets import is_target
from whichone.lab.sim import Shot, TrueObject, naming
from whichone.lab.sim.chance import Rng, pick, shuffled
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.queries import Describer, Kind, worded
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Is, Phrase, Verb

_ATTEMPTS = 60
_REACH_M = (0.3, 0.75)
"""From the arm's foot: the ring in which a Panda points its hand straight down at the table."""


class Difficulty(StrEnum):
    SIMPLE = auto()
    MIXED = auto()


class Wording(StrEnum):
    GRAMMAR = auto()
    FREE = auto()


OBJECT_COUNTS = {Difficulty.SIMPLE: (5, 8), Difficulty.MIXED: (9, 12)}
_KINDS = {Difficulty.SIMPLE: (Kind.COLOUR, Kind.LOCATION, Kind.ONE_HOP), Difficulty.MIXED: (Kind.ONE_HOP, Kind.TWO_HOP)}


@dataclass(frozen=True, eq=False)
class Task:
    """The robot gets `frame` and `text`; the rest is for the simulated person and the judge."""

    frame: Frame
    text: str
    cell: Cell
    shot: Shot
    graph: SceneGraph
    target: TrueObject
    phrase: Phrase
    kind: Kind


def draw_task(conditions: Conditions, rng: Rng, difficulty: Difficulty, wording: Wording) -> Task:
    """The kind of sentence is drawn first, and scenes until one allows it."""
    kind = pick(rng, _KINDS[difficulty])
    for _ in range(_ATTEMPTS):
        cell = conditions.draw_cell(rng, OBJECT_COUNTS[difficulty])
        frame, shot = cell.photograph()
        graph = SceneGraph(shot)
        describer = Describer(graph, rng)
        for index in shuffled(rng, range(len(shot.objects))):
            target = shot.objects[index]
            if _may_be_asked_for(target, cell) and (phrase := next(describer.describe(index, kind), None)):
                if difficulty is Difficulty.MIXED:
                    phrase = _with_colour(phrase, target)
                if wording is Wording.FREE:
                    text = free_sentence(phrase, rng)
                else:
                    text = worded(graph, kind, phrase, rng, verb=Verb.PICK).sentence.text
                return Task(frame, text, cell, shot, graph, target, phrase, kind)
    raise InputError(
        f"{_ATTEMPTS} scenes allowed no {kind} sentence; the catalogue needs more kinds and colours of object"
    )


def _may_be_asked_for(thing: TrueObject, cell: Cell) -> bool:
    distance_m = np.linalg.norm(thing.placement.centre_m[:2] - cell.base_to_world[:2, 3])
    return is_target(thing.item) and bool(_REACH_M[0] < distance_m < _REACH_M[1])


def _with_colour(phrase: Phrase, target: TrueObject) -> Phrase:
    colour = Is(Concept(Aspect.ATTRIBUTE, target.item.colour))
    if colour in phrase.constraints or not naming.has_one_colour(target.item):
        return phrase
    return replace(phrase, constraints=(colour, *phrase.constraints))
