"""Bins, shelves and rooms, filled with objects; and scenes with a robot or a person in them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import auto
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats
from whichone.base.enums import StrEnum
from whichone.lab.sim import bodies, furniture
from whichone.lab.sim.catalogue import Catalogue
from whichone.lab.sim.chance import Rng, pick, shuffled
from whichone.lab.sim.irregular import irregular_items, large_items
from whichone.lab.sim.items import Item, Placement
from whichone.lab.sim.layouts import dropped, packed
from whichone.lab.sim.props import Prop, Spot
from whichone.lab.sim.room import Room
from whichone.lab.sim.viewpoint import Viewpoint
from whichone.lab.sim.world import World

MOST_OBJECTS = 90
_CAMERAS_TRIED = 50


class Workplace(StrEnum):
    TABLE = auto()
    BIN = auto()
    SHELF = auto()
    ROOM = auto()
    ROBOT = auto()
    HAND = auto()


@dataclass(frozen=True, eq=False)
class Setting:
    room: Room
    placements: Sequence[Placement]
    aim: Callable[[Rng], Viewpoint]
    """Draws a place for the camera."""
    falls: bool = False
    """Whether some objects are heaped, and have yet to come to rest."""

    def world(self) -> World:
        world = World(self.placements[:MOST_OBJECTS], room=self.room)
        if self.falls:
            world.settle(max_s=0.5)
        return world

    def viewpoint(self, world: World, rng: Rng) -> Viewpoint:
        """One from which neither a body nor a wall fills the picture."""
        for _ in range(_CAMERAS_TRIED):
            depth_m = world.depth_behind_glass(viewpoint := self.aim(rng))[::8, ::8]
            if np.quantile(depth_m, 0.35) > 0.25 and np.median(depth_m) < 4.5:
                break
        return viewpoint


def random_setting(place: Workplace, catalogue: Catalogue, rng: Rng) -> Setting:
    """Of any place but the table. Beside the catalogue's objects it has some soft and irregular ones."""
    pools = list((catalogue + Catalogue(irregular_items(rng))).by_category().values())

    def draw(count: int) -> list[Item]:
        return [pick(rng, pick(rng, pools)) for _ in range(count)]

    if place in (Workplace.ROBOT, Workplace.HAND):
        setting = pick(rng, (_desk, _desk, _desk, _desk, _bins, _shelves))(draw, rng)
        return _with_body(setting, draw, rng, is_robot=place is Workplace.ROBOT)
    return {Workplace.BIN: _bins, Workplace.SHELF: _shelves, Workplace.ROOM: _room}[place](draw, rng)


_Draw = Callable[[int], list[Item]]


def _desk(draw: _Draw, rng: Rng) -> Setting:
    spot = Spot.over((0, 0, 0), (*rng.uniform((0.5, 0.35), (0.9, 0.6)), 0.6))
    items = draw(int(rng.integers(2, 11))) + shuffled(rng, large_items(rng))[: pick(rng, (0, 0, 0, 1, 2))]
    aim = partial(_camera, spots=[spot], pitch_deg=(12, 90), fill=(0.55, 1.3), yaw_deg=50)
    return Setting(Room.random(rng, clear_radius_m=spot.size_m[0] / 2), dropped(items, spot, rng), aim)


def _bins(draw: _Draw, rng: Rng) -> Setting:
    totes = [furniture.tote(rng) for _ in range(pick(rng, (1, 1, 2, 3)))]
    widths = np.array([np.ptp(tote.mesh.vertices_m[:, 0]) + rng.uniform(0, 0.08) for tote in totes])
    totes = [
        tote.moved((x, 0, 0)) for tote, x in zip(totes, widths.cumsum() - (widths + widths.sum()) / 2, strict=True)
    ]
    spots, placements, falls = [tote.spots[0] for tote in totes], [], False
    for spot in spots:
        style, room_m2 = rng.random(), spot.size_m[:2].prod()
        cartons = [item for item in draw(30) if item.shape == "rectangular"] or draw(1)
        if style < 0.33:
            placements += packed(cartons[: rng.integers(1, 3)] if rng.random() < 0.8 else draw(1), spot, rng)
        elif style < 0.87:
            count = int(rng.uniform(30, 150) * room_m2 / len(spots) ** 0.5) + 3
            kinds = pick(rng, (draw(count), draw(count), cartons[:3], draw(2)))
            placements += dropped([kinds[n % len(kinds)] for n in range(count)], spot, rng, heaped=True)
            falls = True
        else:
            placements += dropped(draw(int(rng.integers(0, 7))), spot, rng, tipped_share=0.7)
    room = Room.random(rng, clear_radius_m=max(widths.sum() / 2, 0.35))
    aim = partial(_camera, spots=spots, pitch_deg=(38, 100), fill=(0.7, 2.2), yaw_deg=100)
    return Setting(room.with_props(totes), placements, aim, falls)


def _shelves(draw: _Draw, rng: Rng) -> Setting:
    shelf = furniture.shelf(rng)
    room = Room.bare(rng, wall_y_m=float(shelf.mesh.vertices_m[:, 1].max()) + pick(rng, (0.01, 0.01, 1.5)))
    placements = [at for spot in shelf.spots for at in _stocked(spot, draw, rng)]
    aim = partial(_camera, spots=shelf.spots, pitch_deg=(-8, 35), fill=(0.7, 2.6), yaw_deg=40)
    return Setting(room.with_props([shelf]), shuffled(rng, placements), aim)


def _stocked(spot: Spot, draw: _Draw, rng: Rng) -> list[Placement]:
    """Loose things, with at times a block of like ones, or a flat one that leans on the side."""
    style, placements, width = rng.random(), [], spot.size_m[0]
    if style < 0.2:
        part = replace(spot, high_m=spot.high_m - (width * rng.uniform(0, 0.6), spot.size_m[1] * 0.4, 0))
        placements = packed(draw(int(rng.integers(1, 3))), part, rng, upright=True)
    elif style < 0.4:
        flat = min(draw(6), key=lambda item: item.body.size_m.min() / np.median(item.body.size_m))
        lean = Rotation.from_euler("y", -rng.uniform(5, 25), degrees=True)
        leaning = Placement(flat, np.zeros(3), lean * flat.body.turned((0, 2, 1)))
        low, high = leaning.points_m.min(axis=0), leaning.points_m.max(axis=0)
        if (high - low < spot.size_m).all():
            placements = [replace(leaning, origin_m=spot.low_m - low + (0, 0.01, 0))]
    left = max([spot.low_m[0], *(at.points_m[:, 0].max() for at in placements)])
    rest = replace(spot, low_m=np.r_[left, spot.low_m[1:]])
    bulky_first = sorted(draw(20), key=lambda item: -item.body.size_m[2] * rng.random() ** 2)
    return placements + dropped(bulky_first[: int(rng.uniform(3, 14) * rest.size_m[0] + 1)], rest, rng)


def _room(draw: _Draw, rng: Rng) -> Setting:
    wall_y_m, x = 1.0, rng.uniform(-2.2, -1.2)
    makers = (
        furniture.table,
        furniture.table,
        furniture.counter,
        furniture.shelf,
        furniture.cabinet,
        furniture.couch,
        furniture.bed,
    )
    props = []
    while x < 1.2:
        prop = pick(rng, makers)(rng)
        low, high = prop.mesh.vertices_m.min(axis=0), prop.mesh.vertices_m.max(axis=0)
        props.append(prop.moved((x - low[0], wall_y_m - high[1] - pick(rng, (0.03, 0.03, 0.3)), 0)))
        x += high[0] - low[0] + rng.uniform(0.02, 0.5)
    floor = Spot.over((rng.uniform(-0.5, 0.5), -0.7, 0), (1.4, 0.8, 0.6))
    props += [
        furniture.chair(rng).moved((way * rng.uniform(1.5, 1.8), -0.4, 0)) for way in (-1, 1) if rng.random() < 0.6
    ]
    if rng.random() < 0.4:
        props.append(furniture.tote(rng).moved((floor.low_m[0] - 0.35, -1.1, 0)))
    free = [] if any(prop.name == "bed" for prop in props) else [floor]
    spots = [spot for prop in props for spot in prop.spots if spot.low_m[2] < 1.5] + free
    placements = []
    for spot in spots:
        room_m2 = min(float(spot.size_m[:2].prod()), 1.0)
        large = shuffled(rng, large_items(rng))[: rng.integers(4)] if room_m2 > 0.4 else []
        placements += dropped(large + draw(int(rng.uniform(2, 20) * room_m2 + 1)), spot, rng)
    wide = [spot for spot in spots if spot.size_m[:2].prod() > 0.3] or [floor]
    aim = partial(_camera, spots=wide, pitch_deg=(8, 45), fill=(0.6, 2.6), yaw_deg=45)
    room = Room.bare(rng, wall_y_m=wall_y_m).with_props([*props, furniture.wall_fittings(rng, wall_y_m)])
    return Setting(room, shuffled(rng, placements), aim)


def _with_body(setting: Setting, draw: _Draw, rng: Rng, *, is_robot: bool) -> Setting:
    """The body reaches for where the camera looks, and half of the time holds something."""
    if is_robot and rng.random() < 0.35:
        own = pick(rng, (bodies.own_gripper, bodies.own_arm))(rng)
        return replace(setting, room=setting.room.with_props([own]))
    shelves = [spot for prop in setting.room.props if prop.name == "shelf" for spot in prop.spots]
    heading = rng.uniform(-170, -10) if shelves else pick(rng, (rng.uniform(0, 360), *rng.uniform(-40, 220, 2)))
    side = Rotation.from_euler("z", heading, degrees=True).apply([1, 0, 0])
    held = [item for item in draw(4) if np.median(item.body.size_m) < 0.16][: rng.integers(2)]
    if shelves:
        spot = pick(rng, shelves)
        grip = np.add(spot.foot_m, (0, -spot.size_m[1] / 2 - 0.14, 0.1))
    else:
        grip = np.r_[rng.uniform(-0.25, 0.25, 2), 0]
        near = [
            at.points_m[:, 2].max() for at in setting.placements if np.linalg.norm(at.centre_m[:2] - grip[:2]) < 0.13
        ]
        hover_m, half_held_m = rng.uniform(0, 0.45) ** 2, sum(item.body.size_m[2] / 2 for item in held)
        grip[2] = float(np.max(near, initial=0)) + 0.03 + hover_m + half_held_m
    radius = sum(float(np.median(item.body.size_m)) / 2 for item in held)
    if is_robot:
        base = grip * (1, 1, bool(shelves)) + side * rng.uniform(0.25, 0.6) - (0, 0, 0.3 * bool(shelves))
        body = bodies.robot_arm(rng, base, grip, held_radius_m=radius)
    else:
        body = bodies.person(rng, grip, side, held_radius_m=radius)
    placements = [at for at in setting.placements if not _is_crossed(at, body)]
    for item in held:
        turn = Rotation.from_euler("xyz", [*rng.normal(0, 20, 2), rng.uniform(0, 360)], degrees=True)
        placements.insert(0, Placement(item, grip - turn.apply([0, 0, item.body.size_m[2] / 2]), turn, body.name))
    reached = Spot.over(grip * (1, 1, 1 if shelves else 0.5), (0.6, 0.5, 0.2))
    pitch_deg = (0, 35) if shelves else (15, 95)
    aim = partial(_camera, spots=[reached], pitch_deg=pitch_deg, fill=(0.8, 2.2), yaw_deg=40)
    return replace(setting, room=setting.room.with_props([body]), placements=placements, aim=aim)


def _is_crossed(placement: Placement, body: Prop) -> bool:
    low, high = placement.points_m.min(axis=0), placement.points_m.max(axis=0)
    return bool(((body.mesh.vertices_m > low) & (body.mesh.vertices_m < high)).all(axis=1).any())


def _camera(
    rng: Rng, *, spots: Sequence[Spot], pitch_deg: tuple[float, float], fill: tuple[float, float], yaw_deg: float
) -> Viewpoint:
    """At one of the spots. `fill` is how many times its width the picture spans there."""
    spot, focal = pick(rng, spots), rng.uniform(400, 720)
    span_m = np.clip(spot.size_m[0], 0.35, 1.3) * np.exp(rng.uniform(*np.log(fill)))
    target: Floats = np.add(spot.foot_m, (*rng.normal(0, 0.08 * span_m, 2), min(spot.size_m[2] / 2, 0.1)))
    return Viewpoint.looking_at(
        target,
        distance_m=span_m * focal / 640 + 0.1,
        pitch_deg=min(rng.uniform(*pitch_deg), 90),
        yaw_deg=rng.triangular(-yaw_deg, 0, yaw_deg),
        roll_deg=rng.normal(0, 2.5),
        focal_px=focal,
    )
