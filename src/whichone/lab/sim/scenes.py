"""Drawing a whole scene from a seed: objects, layout, room, camera and sensor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whichone.base.errors import InputError
from whichone.lab.sim.catalogue import Catalogue
from whichone.lab.sim.chance import Rng, pick, shuffled
from whichone.lab.sim.items import Item, Placement
from whichone.lab.sim.layouts import Clutter, lay_out, reach_m
from whichone.lab.sim.room import Room
from whichone.lab.sim.sensor import Sensor
from whichone.lab.sim.shot import Shot
from whichone.lab.sim.viewpoint import Viewpoint
from whichone.lab.sim.workplaces import Workplace, random_setting
from whichone.lab.sim.world import World

MAX_OBJECTS = 40
_ATTEMPTS = 20
_EDGE_MARGIN_M = 0.04
_BOXY = ("rectangular", "cylindrical")


@dataclass(frozen=True, eq=False)
class Stage:
    """A settled world with a camera on it."""

    world: World
    viewpoint: Viewpoint
    sensor: Sensor
    clutter: Clutter | None
    noise_seed: int

    def render(self) -> Shot:
        """The shot, which is the same each time."""
        return self.world.render(self.viewpoint, sensor=self.sensor, seed=self.noise_seed)


def random_stage(
    catalogue: Catalogue,
    seed: int | Sequence[int],
    *,
    count: tuple[int, int] = (5, 15),
    clutter: Clutter | None = None,
    look_alikes: int = 0,
    harsh: bool = False,
) -> Stage:
    """A scene with a number of objects in the closed range `count`, the first `look_alikes` of one category.

    `harsh` is for training perception: dim light, far and low cameras, more boxes, and more things tipped over.

    Raises InputError if the counts cannot be met.
    """
    if not 0 <= count[0] <= count[1] <= MAX_OBJECTS or not 0 <= look_alikes <= MAX_OBJECTS:
        raise InputError(f"a scene holds 0 to {MAX_OBJECTS} objects; {count} with {look_alikes} look-alikes was asked")
    rng = np.random.default_rng(seed)
    clutter = Clutter(clutter or pick(rng, [Clutter.SPREAD, *Clutter]))
    for _ in range(_ATTEMPTS):
        total = max(look_alikes, int(rng.integers(count[0], count[1] + 1)))
        items = draw_items(catalogue, rng, total, look_alikes=look_alikes, clutter=clutter, harsh=harsh)
        placements = lay_out(items, clutter, rng, tipped_share=0.25 if harsh else 0.1)
        room = Room.random(rng, clear_radius_m=max(reach_m(placements), 0.25) + _EDGE_MARGIN_M)
        world = World(placements, room=room)
        world.settle()
        if not world.has_fallen_objects:
            viewpoint = random_viewpoint(world.placements, rng, harsh=harsh)
            return Stage(world, viewpoint, Sensor.random(rng, harsh=harsh), clutter, int(rng.integers(2**31)))
    raise InputError(f"objects fell off the table in {_ATTEMPTS} layouts; use fewer, or meshes that rest with z up")


def workplace_stage(place: Workplace, catalogue: Catalogue, seed: int | Sequence[int]) -> Stage:
    """A scene of that kind of place. For `table` it is a `random_stage`."""
    if place is Workplace.TABLE:
        return random_stage(catalogue, seed)
    rng = np.random.default_rng(seed)
    setting = random_setting(place, catalogue, rng)
    world, sensor = setting.world(), replace(Sensor.random(rng, harsh=False), cut_to_table=False)
    return Stage(world, setting.viewpoint(world, rng), sensor, None, int(rng.integers(2**31)))


def draw_items(
    catalogue: Catalogue,
    rng: Rng,
    count: int,
    *,
    look_alikes: int = 0,
    clutter: Clutter = Clutter.SPREAD,
    harsh: bool = False,
) -> list[Item]:
    """Some categories come twice or more, at times as twins, so that a name alone does not always do."""
    groups = catalogue.by_category()
    items: list[Item] = []
    if look_alikes:
        alike = shuffled(rng, groups.pop(pick(rng, list(groups))))[: rng.integers(1, look_alikes + 1)]
        items = [alike[index % len(alike)] for index in range(look_alikes)]
    pools = list(groups.values()) or [items]
    if harsh:
        pools += pick(rng, (0, 2, 12)) * [pool for pool in pools if pool[0].shape in _BOXY]
    if clutter is Clutter.NESTED and (vessels := [pool for pool in pools if pool[0].body.cavity]):
        items += [pick(rng, pick(rng, vessels)) for _ in range(min(1 + count // 4, count - len(items)))]
    while len(items) < count:
        others, draw = items[look_alikes:], rng.random()
        categories = list(dict.fromkeys(item.category for item in others))
        if others and draw < 0.08:
            items.append(pick(rng, others))
        elif others and draw < 0.27:
            same_kind = groups.get(pick(rng, categories), others)
            items.append(pick(rng, [item for item in same_kind if item not in items] or same_kind))
        else:
            items.append(pick(rng, pick(rng, pools)))
    return items


def random_viewpoint(placements: Sequence[Placement], rng: Rng, *, harsh: bool = False) -> Viewpoint:
    """From the side of -y, oblique to straight down, far enough to take in the objects."""
    points = np.concatenate([np.zeros((1, 3)), *(placement.points_m[::40] for placement in placements)])
    target = (points.min(0) + points.max(0)) / 2 * (1, 1, 0.6) + np.r_[rng.normal(0, 0.05 if harsh else 0.015, 2), 0]
    pitch = rng.uniform(75, 90) if rng.random() < 0.15 else rng.uniform(22 if harsh else 33, 65)
    yaw, roll, focal = rng.uniform(-35, 35), rng.normal(0, 4 if harsh else 1), rng.uniform(440, 680)

    def at(distance_m: float) -> Viewpoint:
        return Viewpoint.looking_at(
            target, distance_m=distance_m, pitch_deg=pitch, yaw_deg=yaw, roll_deg=roll, focal_px=focal
        )

    centred = at(0)
    x, y, z = centred.to_camera(points).T
    width, height = centred.size_px
    fitting_m = (2 * focal * np.maximum(np.abs(x) / width, np.abs(y) / height) - z).max()
    if harsh:
        return at(max(fitting_m * rng.uniform(0.8, 1.2), rng.uniform(0.55, 1.35)))
    return at(max(fitting_m * rng.uniform(1.02, 1.15), 0.55))
