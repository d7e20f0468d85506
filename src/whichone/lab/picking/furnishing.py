"""A tote or a shelf on the cell's table, with objects in it and a camera that looks in."""

from collections.abc import Sequence
from dataclasses import replace

import mujoco
import numpy as np

from whichone.base.arrays import unit
from whichone.lab.sim import Item, Placement, Viewpoint, furniture
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.layouts import dropped
from whichone.lab.sim.props import Prop
from whichone.lab.sim.rendering import COLLISION_GROUP

Furnishing = tuple[Prop, list[Placement], Viewpoint]

_SHELF_FRONT_M = 0.15
_LEVELS_IN_REACH_M = (0.1, 0.55)
_STOCKED_HALF_WIDTH_M = 0.33
_SKIN_M = 0.003
_LEAST_FACE_M2 = 1e-4


def filled_tote(items: Sequence[Item], rng: Rng) -> Furnishing:
    """With those of the items that fit, tipped in at random."""
    tote = furniture.tote(rng)
    (inside,), focal_px = tote.spots, rng.uniform(500, 680)
    viewpoint = Viewpoint.looking_at(
        np.add(inside.foot_m, (0, 0, 0.05)),
        distance_m=inside.size_m[2] + max(inside.size_m[0], 0.45) * rng.uniform(1.25, 1.5) * focal_px / 640,
        pitch_deg=rng.uniform(62, 88),
        yaw_deg=rng.uniform(-20, 20),
        focal_px=focal_px,
    )
    return replace(tote, walled=False), dropped(items, inside, rng, heaped=True), viewpoint


def stocked_shelf(items: Sequence[Item], rng: Rng) -> Furnishing:
    """With those of the items that fit on one level, which has a board over it."""
    shelf = furniture.shelf(rng)
    shelf = shelf.moved((0, _SHELF_FRONT_M - shelf.spots[0].low_m[1], 0))
    floors_m = sorted({spot.low_m[2] for spot in shelf.spots})[:-1]
    level_m = pick(rng, [z for z in floors_m if _LEVELS_IN_REACH_M[0] < z < _LEVELS_IN_REACH_M[1]])
    bounds_m = np.array([_STOCKED_HALF_WIDTH_M, np.inf, np.inf])
    spots = [
        replace(spot, low_m=np.maximum(spot.low_m, -bounds_m), high_m=np.minimum(spot.high_m, bounds_m))
        for spot in shelf.spots
        if spot.low_m[2] == level_m
    ]
    widths_m = np.array([spot.size_m[0] for spot in spots])
    homes = rng.choice(len(spots), len(items), p=widths_m / widths_m.sum())
    placements = [
        placement
        for number, spot in enumerate(spots)
        for placement in dropped(
            [items[i] for i in np.flatnonzero(homes == number).tolist()], spot, rng, tipped_share=0
        )
    ]
    viewpoint = Viewpoint.looking_at(
        (0, _SHELF_FRONT_M + 0.1, level_m + 0.09),
        distance_m=rng.uniform(0.56, 0.62),
        pitch_deg=rng.uniform(8, 28),
        yaw_deg=rng.uniform(-10, 10),
        focal_px=rng.uniform(420, 470),
    )
    return shelf, placements, viewpoint


def add_collisions(spec: mujoco.MjSpec, name: str, prop: Prop) -> None:
    """A thin solid behind each face, since the simulator's props collide only where objects rest."""
    faces_m = prop.mesh.vertices_m[prop.mesh.faces].astype(float)
    normals = np.cross(faces_m[:, 1] - faces_m[:, 0], faces_m[:, 2] - faces_m[:, 0])
    floors_m = np.array([spot.low_m[2] for spot in prop.spots])
    is_floor = (np.abs(faces_m[..., 2, None] - floors_m) < 1e-4).all(axis=1).any(axis=1)
    for number in np.flatnonzero((np.linalg.norm(normals, axis=1) > 2 * _LEAST_FACE_M2) & ~is_floor):
        corners_m = np.concatenate([faces_m[number], faces_m[number] - _SKIN_M * unit(normals[number])])
        mesh = spec.add_mesh(name=f"{name}-face{number}", uservert=corners_m.ravel().tolist())
        spec.body(name).add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=mesh.name, group=COLLISION_GROUP)
