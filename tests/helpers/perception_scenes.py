"""Simulated tabletops for the tests of perception, and how to compare its objects with the truth."""

import numpy as np

from whichone.lab.sim import Catalogue, Item, Placement, World, meshes, paints
from whichone.lab.sim.items import Body


def item(category, number=0):
    return Catalogue.procedural().by_category()[category][number]


def made(parts, name="thing"):
    return Item(name=name, category=name, mesh_id=name, source=Body(meshes.joined(parts).grounded()))


def block(size_m, rgb):
    return made(meshes.cuboid(size_m, paints.plain(rgb)))


def breakfast(room=None):
    things = [("mug", -0.17, -0.05), ("cereal box", 0.0, 0.12), ("bowl", 0.16, -0.06)]
    return World([Placement.upright(item(name), x, y, yaw_deg=20) for name, x, y in things], room=room)


def iou(first, second):
    return (first & second).sum() / (first | second).sum()


def match(view, mask):
    """The object whose mask is most like this one."""
    return max(view.objects, key=lambda thing: iou(thing.mask, mask))


def ious(view, shot):
    return np.array([iou(match(view, mask).mask, mask) for mask in shot.masks])
