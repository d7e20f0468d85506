"""Simulated frames of chosen objects."""

from collections.abc import Sequence

from whichone.grounder import Grounder
from whichone.lab.sim import Catalogue, Clutter, Item, Room, Sensor, Shot, TrueObject, World
from whichone.lab.sim.chance import Rng, pick, shuffled
from whichone.lab.sim.layouts import lay_out
from whichone.lab.sim.scenes import random_viewpoint
from whichone.scene import Scene

_TABLE_RADIUS_M = 0.8


def shot_of(items: Sequence[Item], rng: Rng) -> Shot:
    """In a layout, room, light and camera of its own. The first item has id 1."""
    placements = lay_out(items, pick(rng, (Clutter.SPREAD, Clutter.TOUCHING)), rng, tipped_share=0.1)
    world = World(placements, room=Room.random(rng, clear_radius_m=_TABLE_RADIUS_M))
    world.settle()
    viewpoint = random_viewpoint(world.placements, rng)
    return world.render(viewpoint, sensor=Sensor.random(rng), seed=int(rng.integers(2**31)))


def shot_showing(items: Sequence[Item], rng: Rng) -> tuple[Shot, TrueObject]:
    """One in which a person can make out the first item, or else the last of ten tries."""
    for _ in range(10):
        shot = shot_of(items, rng)
        if shot.objects[0].id == 1 and is_plain_to_see(shot.objects[0]):
            break
    return shot, shot.objects[0]


def is_plain_to_see(seen: TrueObject) -> bool:
    return seen.visible_share >= 0.7 and seen.pixels >= 600


def bystanders(catalogue: Catalogue, rng: Rng, count: int, *, unlike: Item) -> list[Item]:
    """Each of another category."""
    groups = [group for category, group in catalogue.by_category().items() if category != unlike.category]
    return [pick(rng, group) for group in shuffled(rng, groups)[:count]]


def look_at(grounder: Grounder, shot: Shot, *, given: bool) -> Scene:
    return grounder.look(shot.frame, masks=shot.masks if given else None)
