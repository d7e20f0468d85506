"""Renders the training views in the simulator, a shard to a file, so that an interrupted run keeps what it has."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.transform import Rotation
from tqdm import tqdm

from whichone.base.arrays import Bools, Floats
from whichone.base.files import replacing
from whichone.lab.cluster import ordered_map, usable_cores
from whichone.lab.sim import Catalogue, Clutter, Placement, Room, Sensor, Shot, Split, Viewpoint, World, paints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.irregular import irregular_items
from whichone.lab.sim.layouts import lay_out, reach_m
from whichone.lab.sim.scenes import draw_items, random_viewpoint
from whichone.lab.sim.workplaces import Workplace, random_setting
from whichone.lab.train.segmenter.variety import (
    crossed_layout,
    littered,
    tidy_layout,
    varied_catalogue,
    with_cartons_and_glass,
)
from whichone.perception.labels import FIXTURES, Label
from whichone.perception.patches import Patch

WIDTH, HEIGHT = 448, 336
DEPTH_UNIT_M = 0.0002
MAX_IDS = 128
SCENES_PER_SHARD = 12
VIEWS_PER_SCENE = 4
_PLACES = (
    (None,) * 5
    + (Workplace.ROBOT,)
    + (Workplace.BIN,) * 5
    + (Workplace.SHELF, Workplace.ROOM, Workplace.ROBOT, Workplace.HAND) * 2
)
"""None stands for the crowded tabletops of this module."""
_CLUTTERS = (*Clutter, Clutter.STACKED, Clutter.HEAPED, Clutter.HEAPED)


def render_shards(folder: Path, scenes: int, seed: int, objects: Path | None = None) -> list[Path]:
    """Each shard depends on the seed and its number alone, not on the number of cores."""
    numbers = range(math.ceil(scenes / SCENES_PER_SHARD))
    if missing := [number for number in numbers if not _shard_path(folder, number).exists()]:
        render = partial(_render_shard, folder, Catalogue.built_in_plus(objects, Split.TRAIN), scenes, seed)
        done = ordered_map(render, missing, workers=min(len(missing), usable_cores()))
        list(tqdm(done, "rendering", len(missing), unit="shard", disable=None))
    return [_shard_path(folder, number) for number in numbers]


def _shard_path(folder: Path, number: int) -> Path:
    return folder / f"views-{number:04}.npz"


def _render_shard(folder: Path, catalogue: Catalogue, scenes: int, seed: int, number: int) -> None:
    rng = np.random.default_rng((seed, number))
    catalogue, views = with_cartons_and_glass(varied_catalogue(catalogue, rng), rng), []
    for _ in range(min(SCENES_PER_SHARD, scenes - number * SCENES_PER_SHARD)):
        views += [_view(world, viewpoint, rng) for world, viewpoint in _cameras(pick(rng, _PLACES), catalogue, rng)]
    with replacing(_shard_path(folder, number)) as path:
        np.savez(path, *map(np.stack, zip(*views, strict=True)))


def _cameras(place: Workplace | None, catalogue: Catalogue, rng: Rng) -> Iterator[tuple[World, Viewpoint]]:
    if place:
        setting = random_setting(place, catalogue, rng)
        world = replace(setting, room=littered(setting.room, rng)).world()
        yield from ((world, setting.viewpoint(world, rng)) for _ in range(VIEWS_PER_SCENE))
        return
    crossed = rng.random() < 0.14
    world = random_world(catalogue + Catalogue(irregular_items(rng)), rng, crossed=crossed)
    for _ in range(VIEWS_PER_SCENE):
        turn_objects(world, rng.normal(0, 10) if crossed else rng.uniform(0, 360))
        yield world, random_viewpoint(world.placements, rng, harsh=True)


def random_world(catalogue: Catalogue, rng: Rng, *, crossed: bool) -> World:
    while True:
        placements = _random_layout(catalogue, rng, crossed=crossed)
        room = Room.random(rng, clear_radius_m=max(reach_m(placements), 0.2) + 0.01)
        world = World(placements, room=littered(room, rng))
        world.settle(max_s=0.6)
        if not world.has_fallen_objects:
            return world


def _random_layout(catalogue: Catalogue, rng: Rng, *, crossed: bool) -> list[Placement]:
    count = int(pick(rng, (rng.integers(0, 5), rng.integers(3, 10), rng.integers(6, 14), rng.integers(10, 23))))
    clutter, tidy = pick(rng, _CLUTTERS), count > 0 and rng.random() < 0.18
    if crossed or tidy or rng.random() < 0.25:
        shapes = ("rectangular",) if rng.random() < 0.5 else ("rectangular", "cylindrical", "round", "tall")
        catalogue = Catalogue(tuple(item for item in catalogue if item.shape in shapes))
    if crossed:
        return crossed_layout(draw_items(catalogue, rng, pick(rng, (2, 4, 4))), rng)
    if tidy:
        return tidy_layout(draw_items(catalogue, rng, min(count, 9)), rng)
    return lay_out(draw_items(catalogue, rng, count, clutter=clutter, harsh=True), clutter, rng, tipped_share=0.25)


def turn_objects(world: World, degrees: float) -> None:
    """The camera keeps to one side of the room, so the objects turn instead."""
    turn = Rotation.from_euler("z", degrees, degrees=True)
    for index, at in enumerate(world.placements):
        world.move(index, turn.apply(at.origin_m), turn * at.rotation)


def _view(world: World, viewpoint: Viewpoint, rng: Rng) -> tuple[np.ndarray, ...]:
    """The fields of `batches.Views` for one shot."""
    shot, (width, height) = world.render(viewpoint, sensor=None), viewpoint.size_px
    patch, count = Patch((0, 0, width, height), WIDTH, HEIGHT), len(world.items)
    ids = np.where(shot.prop_instances > 0, np.minimum(shot.prop_instances + count, MAX_IDS - 1), shot.instances)
    ids = patch.sample(ids, cv2.INTER_NEAREST)
    facts = np.zeros((3, MAX_IDS + len(shot.props)), np.uint8)
    for index, at in enumerate(world.placements, 1):
        facts[:, index] = Label.OBJECT, at.item.transparent, bool(at.held_by)
    facts[0, count + 1 : count + 1 + len(shot.props)] = [prop.label for prop in shot.props]
    level = _is_level(patch.depth(shot.true_depth_m.astype(np.float32)), viewpoint) & np.isin(facts[0], FIXTURES)[ids]
    depth = np.round(patch.depth(_measured(shot, world, rng).astype(np.float32)) / DEPTH_UNIT_M)
    things = np.isin(facts[0], (Label.OBJECT, Label.ROBOT, Label.PERSON))[ids]
    rows, columns = np.nonzero(things) if things.any() else np.array([[HEIGHT / 2], [WIDTH / 2]])
    geometry = [viewpoint.camera.fx * WIDTH / width, 2 * columns.mean() / WIDTH - 1, 2 * rows.mean() / HEIGHT - 1]
    return (
        patch.colour(shot.frame.rgb).transpose(2, 0, 1),
        (depth * (depth < 2**15)).astype(np.int16)[None],
        np.stack([ids, level]),
        facts[:, :MAX_IDS],
        np.array(geometry, np.float32),
    )


def _measured(shot: Shot, world: World, rng: Rng) -> Floats:
    """Through a sensor of its own. The offset of colour and the blind border are added in training."""
    depth_m, camera = shot.true_depth_m.astype(np.float32), shot.viewpoint.camera
    if rng.random() < 0.08:
        return depth_m
    lost = np.take([False, *(item.transparent for item in world.items)], shot.instances)
    if lost.any():
        # Glass gives its own depth, that of what is behind it, or none, in patches.
        patches = rng.normal(0, 1.2, (2, 1, 1)) + [paints.clouds(rng, lost.shape, (30, 40)) for _ in range(2)]
        behind = world.depth_behind_glass(shot.viewpoint) + 0.004 * patches[1].clip(-2, 0)
        depth_m = np.where(lost & (patches[0] > -0.7), behind, depth_m).astype(np.float32)
        lost &= patches[1] > 0
    sensor = replace(Sensor.random(rng), colour_offset_px=(0, 0), blind_border_px=0)
    return sensor.depth(depth_m, shot.frame.rgb, camera.fx, lost, rng)


def _is_level(depth_m: Floats, viewpoint: Viewpoint) -> Bools:
    """The pixels of surfaces that face up."""
    pose, focal = viewpoint.camera_to_base, viewpoint.camera.fx * WIDTH / viewpoint.size_px[0]
    x, y = ((np.arange(side, dtype=np.float32) - (side - 1) / 2) / focal for side in (WIDTH, HEIGHT))
    rise = pose[2, 0] * x + pose[2, 1] * y[:, None] + pose[2, 2]
    return (np.hypot(*np.gradient(rise * depth_m)) < 0.15 * depth_m / focal) & (rise < 0)
