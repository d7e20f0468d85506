"""Small scenes with fixtures and bodies, whose truth is plain from how they are built."""

from functools import cache

import numpy as np

from whichone.base.boxes import box_ious
from whichone.lab.sim import Catalogue, Placement, Room, Viewpoint, World, bodies, paints
from whichone.lab.sim.props import Prop, block
from whichone.perception.labels import Label

LEVELS_M = (0.3, 0.62, 0.94)


def item(category, colour):
    return next(one for one in Catalogue.procedural() if (one.category, one.colour) == (category, colour))


def stood(*rows):
    return [Placement.upright(item(category, colour), x, y, z_m=z) for category, colour, x, y, z in rows]


def is_at(thing, shot, index):
    """Whether it is the object that was placed `index`th."""
    true_box = next(seen.box for seen in shot.objects if seen.id == index + 1)
    return thing is not None and box_ious(np.array([thing.box], float), np.array([true_box], float)).item() > 0.5


@cache
def shelves():
    """From the bottom up: a red mug, a blue mug, a green mug. An apple is on the middle level, and a bowl on top."""
    wood = paints.wood(np.random.default_rng(0), 96)
    parts = [face for z in LEVELS_M for face in block((0.8, 0.3, 0.02), (0, 0, z - 0.02), wood)]
    parts += [face for x in (-0.41, 0.41) for face in block((0.02, 0.3, 1.15), (x, 0, 0), wood)]
    room = Room.bare(np.random.default_rng(1), wall_y_m=0.16).with_props([Prop.of(Label.SHELF, parts, "shelf")])
    low, middle, high = LEVELS_M
    placements = stood(
        ("mug", "red", -0.2, -0.07, low),
        ("mug", "blue", 0.2, -0.07, middle),
        ("mug", "green", -0.2, -0.05, high),
        ("apple", "red", -0.2, -0.07, middle),
        ("bowl", "yellow", 0.2, -0.03, high),
    )
    return World(placements, room=room).render(Viewpoint.looking_at((0, 0, 0.68), distance_m=1.3, pitch_deg=22))


@cache
def totes():
    """A red mug in the left tote, a blue one in the right, and a green one on the table before them."""
    props = []
    for x, rgb in ((-0.25, (110, 115, 120)), (0.25, (190, 160, 40))):
        paint = paints.plain(rgb)
        parts = block((0.42, 0.32, 0.004), (x, 0, 0), paint)
        parts += [face for way in (-1, 1) for face in block((0.01, 0.32, 0.13), (x + way * 0.21, 0, 0), paint)]
        parts += [face for way in (-1, 1) for face in block((0.43, 0.01, 0.13), (x, way * 0.16, 0), paint)]
        props.append(Prop.of(Label.CONTAINER, parts, "bin"))
    placements = stood(
        ("mug", "red", -0.25, 0.03, 0.004),
        ("mug", "blue", 0.2, 0.03, 0.004),
        ("mug", "green", 0, -0.3, 0),
        ("apple", "red", 0.36, 0.05, 0.004),
    )
    world = World(placements, room=Room.plain().with_props(props))
    return world.render(Viewpoint.looking_at((0, -0.05, 0), distance_m=1.1, pitch_deg=62))


@cache
def reached_into(who, seed):
    """A body holds a can over the table, well clear of a mug."""
    rng, grip, can = np.random.default_rng(seed), np.array([0.14, 0.05, 0.2]), item("can", "red")
    radius = can.body.size_m[0] / 2
    if who == "person":
        body = bodies.person(rng, grip, np.array([0.8, 0.6, 0]), held_radius_m=radius)
    else:
        body = bodies.robot_arm(rng, np.array([0.3, 0.4, 0]), grip, held_radius_m=radius)
    held = Placement.upright(can, *grip[:2], z_m=grip[2] - can.body.size_m[2] / 2)
    placements = [Placement(can, held.origin_m, held.rotation, who), *stood(("mug", "blue", -0.28, -0.1, 0))]
    return World(placements, room=Room.plain().with_props([body])).render(
        Viewpoint.looking_at((0, 0, 0.1), distance_m=1)
    )
