"""How well a stream keeps its ids, on simulated clips; and how fast it runs on a still scene."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.arrays import Floats, Ints
from whichone.frames import Frame
from whichone.lab.sim import Catalogue, Clutter, Item, Placement, Room, Sensor, Viewpoint, World, meshes, paints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.items import Body
from whichone.lab.sim.layouts import lay_out
from whichone.lab.sim.scenes import draw_items
from whichone.perception import SceneObject

if TYPE_CHECKING:
    from whichone.grounder import Grounder

CLIP_FRAMES = 40
SWAP_FRAME = 30
_BOARD_FRAMES = range(8, 22)
_MOVERS = 2
_AREA_M = (0.6, 0.42)
_MIN_PIXELS = 100
_UNDER_THE_FLOOR = np.array([0, 0, -5.0])


@dataclass(frozen=True, eq=False)
class ClipFrame:
    frame: Frame
    instances: Ints
    """Object 1 gives way to the last object at `SWAP_FRAME`. The board that passes in front is background."""

    @property
    def masks(self) -> list[np.ndarray]:
        """In an order that says nothing of which is which."""
        masks = [
            self.instances == id_
            for id_, size in enumerate(np.bincount(self.instances.ravel()))
            if id_ and size >= _MIN_PIXELS
        ]
        return sorted(masks, key=np.argmax)


def moving_clip(catalogue: Catalogue, seed: int | Sequence[int]) -> Iterator[ClipFrame]:
    """Five to eight objects, two of them sliding and turning, under a shaky camera that circles them without odometry.

    A board passes before the camera and hides each object for some frames; later, one object is swapped for another.
    """
    rng = np.random.default_rng(seed)
    placements = lay_out(
        draw_items(catalogue, rng, int(rng.integers(5, 9))), Clutter.SPREAD, rng, tipped_share=0, area_m=_AREA_M
    )
    count, leaving = len(placements), placements[0]
    arriving = pick(
        rng, [pick(rng, pool) for name, pool in catalogue.by_category().items() if name != leaving.item.category]
    )
    board = Item(
        name="board",
        category="board",
        mesh_id="board",
        source=Body(meshes.joined(meshes.cuboid((0.12, 0.01, 0.3), paints.plain((150, 120, 100))))),
    )
    waiting = [Placement(item, _UNDER_THE_FLOOR, leaving.rotation) for item in (arriving, board)]
    world = World(placements + waiting, room=Room.random(rng, clear_radius_m=0.55))
    sensor, steps_m = Sensor.random(rng, harsh=False), rng.normal(0, 0.009, (_MOVERS, 2))
    for number, viewpoint in enumerate(_camera_path(rng)):
        for mover in range(_MOVERS):
            steps_m[mover] = _slide(world, mover + 1, steps_m[mover], rng)
        _pass_board(world, count + 1, viewpoint, number)
        if number == SWAP_FRAME:
            world.move(count, leaving.origin_m)
            world.move(0, _UNDER_THE_FLOOR)
        shot = world.render(viewpoint, sensor=sensor, seed=int(rng.integers(2**31)))
        yield ClipFrame(replace(shot.frame, camera_to_base=None), shot.instances * (shot.instances <= count + 1))


def _camera_path(rng: Rng) -> Iterator[Viewpoint]:
    pitch, phase = rng.uniform(40, 62), rng.uniform(0, 2 * np.pi, 3)
    for number in range(CLIP_FRAMES):
        swing = np.sin(phase + number * np.array([0.1, 0.13, 0.07]))
        yield Viewpoint.looking_at(
            np.array([0.06 * swing[2], 0, 0.03]) + rng.normal(0, 0.003, 3),
            distance_m=0.9 + 0.1 * swing[2],
            pitch_deg=pitch + 6 * swing[1],
            yaw_deg=25 * swing[0],
            roll_deg=rng.normal(0, 0.5),
        )


def _slide(world: World, index: int, step_m: Floats, rng: Rng) -> Floats:
    """Move on unless something is in the way; returns the next step."""
    placements = world.placements
    mover = placements[index]
    ahead = mover.points_m[::25, :2] + step_m
    others = np.concatenate(
        [other.points_m[::25, :2] for other in placements if other is not mover and other.origin_m[2] > -1]
    )
    if (
        np.abs(ahead[:, None] - others).max(axis=2).min() < 0.02
        or (np.abs(ahead.mean(axis=0)) > np.divide(_AREA_M, 1.8)).any()
    ):
        return rng.normal(0, 0.009, 2)
    world.move(index, mover.origin_m + np.r_[step_m, 0], Rotation.from_rotvec([0, 0, 0.04]) * mover.rotation)
    return step_m


def _pass_board(world: World, index: int, viewpoint: Viewpoint, number: int) -> None:
    if number not in _BOARD_FRAMES:
        world.move(index, _UNDER_THE_FLOOR)
        return
    across_m = np.interp(number, (_BOARD_FRAMES[0], _BOARD_FRAMES[-1]), (-0.2, 0.2))
    pose = viewpoint.camera_to_base
    upright = Rotation.from_matrix(pose[:3, :3]) * Rotation.from_euler("x", 90, degrees=True)
    world.move(index, (pose @ (across_m, 0.15, 0.35, 1))[:3], upright)


def score_tracking(grounder: "Grounder", *, clips: int = 20, seed: int = 0) -> dict[str, dict[str, float]]:
    """Figures on fresh clips, in percent: with the objects found by whichone, and with their true masks given."""
    catalogue = Catalogue.procedural()
    found: list[list[dict[int, int]]] = []
    given: list[list[dict[int, int]]] = []
    for number in range(clips):
        finder, follower = grounder.watch(), grounder.watch()
        found.append([])
        given.append([])
        for each in moving_clip(catalogue, [seed, number]):
            found[-1].append(ids_by_truth(finder.look(each.frame).objects, each.instances))
            given[-1].append(ids_by_truth(follower.look(each.frame, masks=each.masks).objects, each.instances))
    return {"end to end": score_ids(found), "given": score_ids(given)}


def still_frames(frame: Frame, count: int, *, seed: int = 0) -> list[Frame]:
    """The same scene again and again, under a depth camera's noise, holes and flicker."""
    rng, sensor, lost = np.random.default_rng(seed), Sensor(colour_offset_px=(0, 0)), np.zeros(frame.shape, bool)
    if frame.depth_m is None or frame.camera is None:
        return [Frame(sensor.colour(frame.rgb, rng)) for _ in range(count)]
    return [
        replace(
            frame,
            rgb=sensor.colour(frame.rgb, rng),
            depth_m=sensor.depth(frame.depth_m, frame.rgb, frame.camera.fx, lost, rng),
        )
        for _ in range(count)
    ]


def time_still_scene(grounder: "Grounder", frame: Frame, text: str, *, count: int = 60) -> float:
    """Mean seconds a frame to look at a still, noisy scene and find `text` afresh, after the first frame."""
    watch = grounder.watch()
    first, *rest = still_frames(frame, count + 1)
    watch.look(first).find(text)
    start = time.perf_counter()
    for each in rest:
        watch.look(each).find(text)
    return (time.perf_counter() - start) / count


def ids_by_truth(objects: Sequence[SceneObject], instances: Ints) -> dict[int, int]:
    """For each true object that a found mask matches at an IoU over 0.5, the id that it was given."""
    sizes, ids = np.bincount(instances.ravel()), {}
    for thing in objects:
        shared = np.bincount(instances[thing.window][thing.mask_in_box], minlength=len(sizes))
        for truth in np.flatnonzero(shared[1:] > 0.5 * (sizes + shared.sum() - shared)[1:]):
            ids[int(truth) + 1] = thing.id
    return ids


def score_ids(clips: Iterable[Sequence[dict[int, int]]]) -> dict[str, float]:
    """An object's id is right while it is the one that the object had when first found, and no other had it before."""
    tally: Counter[str] = Counter()
    for clip in clips:
        first_ids: dict[int, int] = {}
        owners: dict[int, int] = {}
        for ids in clip:
            right = [
                first_ids.setdefault(truth, id_) == id_ and owners.setdefault(id_, truth) == truth
                for truth, id_ in ids.items()
            ]
            tally.update(frames=1, frames_right=all(right), sightings=len(right), sightings_right=sum(right))
        if 1 in clip[SWAP_FRAME - 1]:
            tally.update(swaps=1, swaps_noticed=clip[SWAP_FRAME - 1][1] not in clip[SWAP_FRAME].values())
    return {
        "frames": tally["frames"],
        "frames_with_every_id_right": 100 * tally["frames_right"] / tally["frames"],
        "ids_right": 100 * tally["sightings_right"] / max(tally["sightings"], 1),
        "objects_found_per_frame": tally["sightings"] / tally["frames"],
        "swaps": tally["swaps"],
        "swaps_noticed": tally["swaps_noticed"],
    }
