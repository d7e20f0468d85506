"""Renders the training views in the simulator, a shard to a file, so that an interrupted run keeps what it has."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.transform import Rotation
from tqdm import tqdm

from whichone.base.files import replacing
from whichone.lab.sim import Catalogue, Clutter, Placement, Shot, Split, World
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.layouts import lay_out
from whichone.lab.sim.scenes import draw_items, random_viewpoint
from whichone.lab.train.segmenter.variety import crossed_layout, tidy_layout, varied_catalogue, varied_room
from whichone.perception.patches import Patch

WIDTH, HEIGHT = 400, 300
DEPTH_UNIT_M = 0.0002
SCENES_PER_SHARD = 12
VIEWS_PER_SCENE = 5
_CLUTTERS = (*Clutter, Clutter.STACKED, Clutter.HEAPED, Clutter.HEAPED)


def render_shards(folder: Path, scenes: int, seed: int, objects: Path | None = None) -> list[Path]:
    """Each shard depends on the seed and its number alone, not on the number of cores."""
    counts = [min(SCENES_PER_SHARD, scenes - first) for first in range(0, scenes, SCENES_PER_SHARD)]
    paths = [folder / f"views-{number:04}.npz" for number in range(len(counts))]
    jobs = [
        (paths[number], count, (seed, number), objects)
        for number, count in enumerate(counts)
        if not paths[number].exists()
    ]
    if len(jobs) == 1:
        _render_shard(jobs[0])
    elif jobs:
        # OpenGL contexts do not survive a fork.
        with ProcessPoolExecutor(min(len(jobs), os.cpu_count() or 1), multiprocessing.get_context("spawn")) as pool:
            list(tqdm(pool.map(_render_shard, jobs), "rendering", len(jobs), unit="shard", disable=None))
    return paths


def _render_shard(job: tuple[Path, int, tuple[int, int], Path | None]) -> None:
    path, scenes, seed, objects = job
    rng = np.random.default_rng(seed)
    catalogue, views = varied_catalogue(Catalogue.built_in_plus(objects, Split.TRAIN), rng), []
    for _ in range(scenes):
        crossed = rng.random() < 0.14
        world = random_world(catalogue, rng, crossed=crossed)
        for _ in range(VIEWS_PER_SCENE):
            turn_objects(world, rng.normal(0, 10) if crossed else rng.uniform(0, 360))
            views.append(_view(world.render(random_viewpoint(world.placements, rng, harsh=True), sensor=None), world))
    with replacing(path) as partial:
        np.savez(partial, *map(np.stack, zip(*views, strict=True)))


def random_world(catalogue: Catalogue, rng: Rng, *, crossed: bool) -> World:
    """Objects of glass come first, so that one number says which ids they have."""
    while True:
        placements = sorted(_random_layout(catalogue, rng, crossed=crossed), key=lambda at: not at.item.transparent)
        reach = max([0.2, *(float(np.linalg.norm(at.points_m[:, :2], axis=1).max()) for at in placements)])
        world = World(placements, room=varied_room(rng, reach + 0.01))
        world.settle(max_s=0.6)
        if all(at.points_m[:, 2].min() > -0.01 for at in world.placements):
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


def _view(shot: Shot, world: World) -> tuple[np.ndarray, ...]:
    """The fields of `batches.Views` for one shot."""
    (width, height), camera, pose = shot.viewpoint.size_px, shot.viewpoint.camera, shot.viewpoint.camera_to_base
    patch = Patch((0, 0, width, height), WIDTH, HEIGHT)
    ids = patch.sample(shot.instances, cv2.INTER_NEAREST)
    depth = np.round(patch.depth(shot.true_depth_m.astype(np.float32)) / DEPTH_UNIT_M).clip(0, 2**15 - 1)
    rows, columns = np.nonzero(ids) if ids.any() else np.array([[HEIGHT / 2], [WIDTH / 2]])
    geometry = [
        *(pose[2] * (width / 2 / camera.fx, height / 2 / camera.fy, 1, 1)),
        camera.fx * WIDTH / width,
        2 * columns.mean() / WIDTH - 1,
        2 * rows.mean() / HEIGHT - 1,
        sum(item.transparent for item in world.items),
    ]
    colour = patch.colour(shot.frame.rgb).transpose(2, 0, 1)
    return colour, depth.astype(np.int16)[None], ids[None], np.array(geometry, np.float32)
