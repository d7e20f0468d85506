"""Drawing a trial from a seed: a scene, and an instruction that has one clear meaning in it."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import auto

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.enums import StrEnum
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.lab.grammar import say
from whichone.lab.picking.cell import TABLE_SIZE_M, Cell, Conditions
from whichone.lab.picking.free_sentences import free_order, free_sentence
from whichone.lab.picking.targets import is_in_reach, may_be_asked_for
from whichone.lab.sim import Shot, TrueObject, naming
from whichone.lab.sim.chance import Rng, pick, shuffled
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.queries import Describer, Kind, worded
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Is, Phrase, Program, Related, Relation, Verb

_ATTEMPTS = 60
SIDES = {
    Relation.LEFT_OF: (-1, 0),
    Relation.RIGHT_OF: (1, 0),
    Relation.IN_FRONT_OF: (0, -1),
    Relation.BEHIND: (0, 1),
}
_GAP_M = 0.02


class Difficulty(StrEnum):
    SIMPLE = auto()
    MIXED = auto()


class Wording(StrEnum):
    GRAMMAR = auto()
    FREE = auto()


OBJECT_COUNTS = {Difficulty.SIMPLE: (5, 8), Difficulty.MIXED: (9, 12)}
_KINDS = {Difficulty.SIMPLE: (Kind.COLOUR, Kind.LOCATION, Kind.ONE_HOP), Difficulty.MIXED: (Kind.ONE_HOP, Kind.TWO_HOP)}


@dataclass(frozen=True, eq=False)
class Step:
    """Pick the target, or put it in a relation to the landmark."""

    target: TrueObject
    phrase: Phrase
    goal: Related | None = None
    landmark: TrueObject | None = None

    @property
    def program(self) -> Program:
        return Program(self.phrase, Verb.PLACE if self.goal else Verb.PICK, self.goal)


@dataclass(frozen=True, eq=False)
class Task:
    """The robot gets `frame` and `text`; the rest is for the simulated person and the judge."""

    frame: Frame
    text: str
    cell: Cell
    shot: Shot
    graph: SceneGraph
    steps: tuple[Step, ...]
    kind: str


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
            if (phrase := next(describer.describe(index, kind), None)) and may_be_asked_for(cell, target.id - 1):
                if difficulty is Difficulty.MIXED:
                    phrase = _with_colour(phrase, target)
                if wording is Wording.FREE:
                    text = free_sentence(phrase, rng)
                else:
                    text = worded(graph, kind, phrase, rng, verb=Verb.PICK).sentence.text
                return Task(frame, text, cell, shot, graph, (Step(target, phrase),), kind.value)
    raise InputError(
        f"{_ATTEMPTS} scenes allowed no {kind} sentence; the catalogue needs more kinds and colours of object"
    )


def draw_order(conditions: Conditions, rng: Rng, difficulty: Difficulty, wording: Wording) -> Task:
    """Two steps about different objects. The first puts one somewhere; the second does too, or picks one up."""
    second_puts = rng.random() < 0.5
    for _ in range(_ATTEMPTS):
        cell = conditions.draw_cell(rng, OBJECT_COUNTS[difficulty])
        frame, shot = cell.photograph()
        graph = SceneGraph(shot)
        describer, names = Describer(graph, rng), {}
        for index, thing in shuffled(rng, list(enumerate(shot.objects))):
            if phrase := next(
                (one for kind in (Kind.CATEGORY, Kind.COLOUR) for one in describer.describe(index, kind)), None
            ):
                names[thing] = phrase
        picks = [Step(thing, names[thing]) for thing in names if may_be_asked_for(cell, thing.id - 1)]
        puts = shuffled(rng, [put for one in picks for put in _puts(one, names, cell, graph)])
        seconds = puts if second_puts else [(one, np.full(2, np.inf)) for one in picks]
        for (first, place_m), (second, other_m) in ((one, other) for one in puts for other in seconds):
            things = [one for step in (first, second) for one in (step.target, step.landmark) if one]
            room_m = _radius_m(first.target) + _radius_m(second.target) + _GAP_M
            if len(set(things)) == len(things) and np.linalg.norm(place_m - other_m) > room_m:
                program = replace(first.program, after=(second.program,))
                if wording is Wording.FREE:
                    text = free_order(program, rng)
                else:
                    text = say(program, random.Random(0), plain=True).text
                return Task(frame, text, cell, shot, graph, (first, second), "put, put" if second_puts else "put, pick")
    raise InputError(
        f"{_ATTEMPTS} scenes allowed no order of two steps; the catalogue needs more kinds of small object"
    )


def _puts(step: Step, names: dict[TrueObject, Phrase], cell: Cell, graph: SceneGraph) -> Iterator[tuple[Step, Floats]]:
    """The moves of the step's target for which there is room within reach, each with that free place."""
    radius_m, things = _radius_m(step.target), graph.objects
    to_table = np.linalg.inv(cell.setup.viewpoint.to_speaker(np.eye(3)) - cell.setup.viewpoint.to_speaker(np.zeros(3)))
    others_m = np.concatenate(
        [at.points_m[::20, :2] for i, at in enumerate(cell.world.placements) if i != step.target.id - 1]
    )
    for landmark in (one for one in names if one is not step.target):
        middle_m, cavity = landmark.placement.centre_m[:2], landmark.item.body.cavity
        places: dict[Relation, Floats] = {}
        for relation, side in SIDES.items():
            place_m = middle_m + (_radius_m(landmark) + radius_m + 2 * _GAP_M) * (np.r_[side, 0] @ to_table)[:2]
            is_on_the_table = (np.abs(place_m) < np.divide(TABLE_SIZE_M, 2) - radius_m - _GAP_M).all()
            if is_on_the_table and np.linalg.norm(others_m - place_m, axis=1).min() > radius_m + _GAP_M:
                places |= {relation: place_m, Relation.NEXT_TO: place_m}
        is_wide = cavity and landmark.placement.is_upright and cavity.radius_m > radius_m + _GAP_M / 2
        if is_wide and cavity and cavity.rim_m - cavity.floor_m > max(step.target.size_m[2] / 2, 2 * _GAP_M):
            places[Relation.INSIDE] = middle_m
        for relation, place_m in places.items():
            holds_already = graph.relations[relation].possible[things.index(step.target), things.index(landmark)]
            if is_in_reach(cell, place_m) and not holds_already:
                yield replace(step, goal=Related(relation, (names[landmark],)), landmark=landmark), place_m


def _radius_m(thing: TrueObject) -> float:
    return float(np.linalg.norm((thing.placement.points_m - thing.placement.centre_m)[::10, :2], axis=1).max())


def _with_colour(phrase: Phrase, target: TrueObject) -> Phrase:
    colour = Is(Concept(Aspect.ATTRIBUTE, target.item.colour))
    if colour in phrase.constraints or not naming.has_one_colour(target.item):
        return phrase
    return replace(phrase, constraints=(colour, *phrase.constraints))
