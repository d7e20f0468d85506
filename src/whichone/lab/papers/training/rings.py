"""Scenes whose 2-hop queries cannot be answered without both hops.

Most can. "The bowl left of the can behind the mug" is the leftmost bowl, whatever the can and the mug are. So here the
objects stand in a ring, A B C X A B Y Z, and the query is "the A next to the B next to the C". Each A is next to a B,
each is two places from the C, and no place in the picture is special.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import cdist

from whichone.lab.papers.model.chain import Chain, Link, phrase_of
from whichone.lab.sim import Catalogue, Item, Placement, Room, Sensor, Shot, World
from whichone.lab.sim.chance import Rng, pick, shuffled
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.layouts import reach_m
from whichone.lab.sim.scenes import random_viewpoint
from whichone.language.program import Relation

CATEGORIES = 6
_ORDER = (0, 1, 2, 3, 0, 1, 4, 5)
_PATHS = ((0, 1, 2), (5, 4, 3))
_GAP_M = 0.03
_PITCH_RAD = np.radians(52)
"""From lower down the near side of a ring hides its far side; from higher up a can shows only its lid."""
_ROUNDS, _DAMPING = 8, 0.5


def ring_shot(catalogue: Catalogue, rng: Rng) -> Shot:
    pools = shuffled(rng, list(catalogue.by_category().values()))
    placements = _in_a_ring([pick(rng, pools[index]) for index in _ORDER], rng)
    world = World(placements, room=Room.random(rng, clear_radius_m=reach_m(placements) + 0.04))
    world.settle()
    viewpoints = (random_viewpoint(world.placements, rng) for _ in range(4))
    viewpoint = min(viewpoints, key=lambda one: abs(one.camera_to_base[2, 2] + np.sin(_PITCH_RAD)))
    return world.render(viewpoint, sensor=Sensor.random(rng))


def ring_queries(graph: SceneGraph) -> Iterator[tuple[Chain, int]]:
    """Those of the two that the scene graph bears out, with their targets."""
    for path in _PATHS if len(graph.objects) == len(_ORDER) else ():
        *first, last = (graph.objects[index].item.category for index in path)
        chain = (*(Link(name, relation=Relation.NEXT_TO) for name in first), Link(last))
        truth, _ = graph.run(phrase_of(chain))
        # Neighbours are near by construction; the graph doubts those whose upright boxes overlap.
        if truth.possible[path[0]] and truth.possible.sum() == 1 and graph.nameable[list(path)].all():
            yield chain, path[0]


def _in_a_ring(items: Sequence[Item], rng: Rng) -> list[Placement]:
    """The ring starts wide, and each of its sides shrinks until the two objects at its ends are `_GAP_M` apart."""
    yaws_deg, start, way = rng.uniform(0, 360, len(items)), rng.uniform(0, 2 * np.pi), pick(rng, (1, -1))
    radii_m = np.array([np.linalg.norm(one.body.size_m[:2]) / 2 for one in items])
    sides_m = radii_m + np.roll(radii_m, -1) + _GAP_M
    placements: list[Placement] = []
    for _ in range(_ROUNDS):
        turns = 2 * np.pi * sides_m / sides_m.sum()
        radius_m, angles = sides_m.sum() / (2 * np.sin(turns / 2)).sum(), start + way * (turns.cumsum() - turns)
        placements = [
            Placement.upright(one, radius_m * np.cos(angle), radius_m * np.sin(angle), yaw_deg=yaw)
            for one, angle, yaw in zip(items, angles, yaws_deg, strict=True)
        ]
        clouds = [one.points_m[::15] for one in placements]
        gaps_m = np.array([cdist(*pair).min() for pair in pairwise([*clouds, clouds[0]])])
        sides_m += _DAMPING * (_GAP_M - gaps_m)
    return placements
