"""The robot's cell: a table with objects, a camera on one side and the arm on a cart at the other."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.base.poses import rigid
from whichone.frames import Frame
from whichone.lab.picking.arm import PARKED, Servos
from whichone.lab.picking.fine_shapes import with_fine_shape
from whichone.lab.picking.panda import PREFIX, panda_spec
from whichone.lab.sim import Catalogue, Clutter, Placement, Room, Sensor, Shot, Viewpoint, World
from whichone.lab.sim.chance import Rng
from whichone.lab.sim.layouts import lay_out
from whichone.lab.sim.scenes import draw_items, random_viewpoint

TABLE_SIZE_M = (1.2, 0.76)
CART_RADIUS_M = 0.11
_CART = "cart"
_CART_START_M = (0.0, TABLE_SIZE_M[1] / 2 + CART_RADIUS_M + 0.01)
_WORKSPACE_HEIGHT_M = 0.35
_AREA_M = (0.65, 0.42)
_LIFTED_M = 0.05
_ATTEMPTS = 50
_GOOD_SENSOR = Sensor()


@dataclass(frozen=True, eq=False)
class Setup:
    """All that a seed decides."""

    placements: tuple[Placement, ...]
    viewpoint: Viewpoint
    sensor: Sensor = _GOOD_SENSOR
    noise_seed: int = 0


@dataclass(frozen=True)
class Conditions:
    """All that a seed does not decide."""

    catalogue: Catalogue
    clutter: Clutter = Clutter.SPREAD
    rows_px: int = 720
    """The camera's picture is 4:3."""
    robot: Path | None = None

    def draw_cell(self, rng: Rng, count: tuple[int, int]) -> "Cell":
        """With a number of objects in the closed range `count`, two of them of one kind."""
        for _ in range(_ATTEMPTS):
            total = int(rng.integers(count[0], count[1] + 1))
            items = draw_items(self.catalogue, rng, total, look_alikes=2, clutter=self.clutter)
            placements = tuple(lay_out(items, self.clutter, rng, tipped_share=0, area_m=_AREA_M))
            if all((np.abs(at.points_m[:, :2]) < np.divide(TABLE_SIZE_M, 2) - 0.02).all() for at in placements):
                sensor = replace(Sensor.random(rng, harsh=False), blind_border_px=0, cut_to_table=False)
                viewpoint = _with_rows(random_viewpoint(placements, rng), self.rows_px)
                return Cell(Setup(placements, viewpoint, sensor, int(rng.integers(2**31))), robot=self.robot)
        raise InputError(f"{count[0]} of these objects do not fit on a table of {TABLE_SIZE_M} m; use smaller meshes")


class Cell:
    """The robot's base frame is on the floor under the cart, with x forward; the world's is on the table top."""

    def __init__(self, setup: Setup, *, robot: Path | None = None) -> None:
        self.setup = setup
        placements = [replace(placement, item=with_fine_shape(placement.item)) for placement in setup.placements]
        self.world = World(placements, room=_room(), extend=lambda spec: _add_robot(spec, robot))
        Servos(self.world.model, self.world.data).start_at(PARKED)
        self.world.settle()

    @property
    def base_to_world(self) -> Floats:
        data = self.world.data
        return rigid(Rotation.from_quat(data.mocap_quat[0], scalar_first=True).as_matrix(), data.mocap_pos[0])

    @property
    def camera_to_base(self) -> Floats:
        return np.linalg.inv(self.base_to_world) @ self.setup.viewpoint.camera_to_base

    @property
    def foot_to_base(self) -> Floats:
        """The arm stands as high as the table."""
        return rigid(np.eye(3), (0, 0, self.world.room.table_height_m))

    @property
    def workspace_m(self) -> Floats:
        """The corners of the space over the table, in the base frame."""
        x, y = np.divide(TABLE_SIZE_M, 2)
        corners = [
            (sign_x * x, sign_y * y, z, 1)
            for sign_x in (-1, 1)
            for sign_y in (-1, 1)
            for z in (-0.05, _WORKSPACE_HEIGHT_M)
        ]
        in_base = (corners @ np.linalg.inv(self.base_to_world).T)[:, :3]
        return np.array([in_base.min(axis=0), in_base.max(axis=0)])

    def photograph(self) -> tuple[Frame, Shot]:
        """What the robot gets, with extrinsics to its base, and the truth that only the judge may read."""
        shot = self.world.render(self.setup.viewpoint, sensor=self.setup.sensor, seed=self.setup.noise_seed)
        return replace(shot.frame, camera_to_base=self.camera_to_base), shot

    def put_cart(self, position_m: Floats, rotation: Rotation) -> None:
        self.world.data.mocap_pos[0], self.world.data.mocap_quat[0] = position_m, rotation.as_quat(scalar_first=True)

    def undersides_m(self) -> Floats:
        """The height of each object's lowest point."""
        return np.array([placement.points_m[:, 2].min() for placement in self.world.placements])

    def lifted(self, undersides_before_m: Floats) -> list[int]:
        """Indices of the objects that hang clear of where they lay."""
        return np.flatnonzero(self.undersides_m() > undersides_before_m + _LIFTED_M).tolist()


def _with_rows(viewpoint: Viewpoint, rows_px: int) -> Viewpoint:
    """The same view in finer or coarser pixels."""
    scale = rows_px / viewpoint.size_px[1]
    focal_px, size_px = viewpoint.camera.fx * scale, (round(viewpoint.size_px[0] * scale), rows_px)
    return replace(Viewpoint.looking_at(focal_px=focal_px, size_px=size_px), camera_to_base=viewpoint.camera_to_base)


@cache
def _room() -> Room:
    return Room.plain(table_size_m=TABLE_SIZE_M)


def _add_robot(spec: mujoco.MjSpec, robot: Path | None) -> None:
    # With the default cone, a pinched object creeps out of the fingers.
    spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 10
    height_m = _room().table_height_m
    facing_table = Rotation.from_euler("z", -90, degrees=True).as_quat(scalar_first=True)
    cart = spec.worldbody.add_body(name=_CART, mocap=True, pos=(*_CART_START_M, -height_m), quat=facing_table)
    cart.add_geom(
        type=mujoco.mjtGeom.mjGEOM_CYLINDER,
        size=(CART_RADIUS_M, height_m / 2, 0),
        pos=(0, 0, height_m / 2),
        rgba=(0.35, 0.37, 0.4, 1),
        contype=0,
        conaffinity=0,
    )
    arm = panda_spec(robot)
    arm.option = spec.option
    spec.attach(arm, prefix=PREFIX, frame=cart.add_frame(pos=(0, 0, height_m)))
