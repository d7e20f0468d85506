"""A simulator that labels its own pictures. The base frame has z up, and its origin on the table or the floor."""

from whichone.lab.sim.catalogue import Catalogue, Split
from whichone.lab.sim.items import Item, Placement
from whichone.lab.sim.layouts import Clutter
from whichone.lab.sim.room import Room
from whichone.lab.sim.scenes import Stage, random_stage, workplace_stage
from whichone.lab.sim.sensor import Sensor
from whichone.lab.sim.shot import Shot, TrueObject
from whichone.lab.sim.viewpoint import Viewpoint
from whichone.lab.sim.workplaces import Workplace
from whichone.lab.sim.world import World

__all__ = [
    "Catalogue",
    "Clutter",
    "Item",
    "Placement",
    "Room",
    "Sensor",
    "Shot",
    "Split",
    "Stage",
    "TrueObject",
    "Viewpoint",
    "Workplace",
    "World",
    "random_stage",
    "workplace_stage",
]
