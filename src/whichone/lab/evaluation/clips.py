"""Simulated streams of frames: in which all moves, one object does, or nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats, Ints
from whichone.frames import Frame
from whichone.lab.sim import Catalogue, Clutter, Item, Placement, Room, Sensor, Viewpoint, World, meshes, paints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.items import Body
from whichone.lab.sim.layouts import lay_out
from whichone.lab.sim.scenes import draw_items

CLIP_FRAMES = 40
SWAP_FRAME = 30
_BOARD_FRAMES = range(8, 22)
_MOVERS = 2
_AREA_M = (0.6, 0.42)
_STEP_M = 0.009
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
    sensor, steps_m = Sensor.random(rng, harsh=False), rng.normal(0, _STEP_M, (_MOVERS, 2))
    for number, viewpoint in enumerate(_camera_path(rng)):
        for mover in range(_MOVERS):
            steps_m[mover] = _slide(world, mover + 1, steps_m[mover], rng)
        _pass_board(world, count + 1, viewpoint, number)
        if number == SWAP_FRAME:
            world.move(count, leaving.origin_m)
            world.move(0, _UNDER_THE_FLOOR)
        shot = world.render(viewpoint, sensor=sensor, seed=int(rng.integers(2**31)))
        yield ClipFrame(replace(shot.frame, camera_to_base=None), shot.instances * (shot.instances <= count + 1))


def clip_of_one_mover(catalogue: Catalogue, seed: int | Sequence[int]) -> Iterator[ClipFrame]:
    """One of eight objects slides and turns under a fixed camera."""
    rng = np.random.default_rng(seed)
    placements = lay_out(draw_items(catalogue, rng, 8), Clutter.SPREAD, rng, tipped_share=0, area_m=_AREA_M)
    world, viewpoint = World(placements, room=Room.random(rng, clear_radius_m=0.55)), next(_camera_path(rng))
    sensor = Sensor.random(rng, harsh=False)
    step_m: Floats = rng.normal(0, _STEP_M, 2)
    for _ in range(CLIP_FRAMES):
        step_m = _slide(world, 0, step_m, rng)
        shot = world.render(viewpoint, sensor=sensor, seed=int(rng.integers(2**31)))
        yield ClipFrame(replace(shot.frame, camera_to_base=None), shot.instances)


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
    is_blocked = np.abs(ahead[:, None] - others).max(axis=2).min() < 0.02
    if is_blocked or (np.abs(ahead.mean(axis=0)) > np.divide(_AREA_M, 1.8)).any():
        return rng.normal(0, _STEP_M, 2)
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


def still_frames(frame: Frame, count: int) -> list[Frame]:
    """The same scene again and again, under a depth camera's noise, holes and flicker."""
    rng, sensor, lost = np.random.default_rng(0), Sensor(colour_offset_px=(0, 0)), np.zeros(frame.shape, bool)
    assert frame.depth_m is not None and frame.camera is not None
    return [
        replace(
            frame,
            rgb=sensor.colour(frame.rgb, rng),
            depth_m=sensor.depth(frame.depth_m, frame.rgb, frame.camera.fx, lost, rng),
        )
        for _ in range(count)
    ]
