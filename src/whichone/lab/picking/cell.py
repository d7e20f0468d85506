"""The robot's cell: a table with objects, a tote or a shelf on it, a camera, and the arm on a cart."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError
from whichone.base.poses import rigid
from whichone.frames import Frame
from whichone.lab.picking.arm import PARKED, Servos
from whichone.lab.picking.fine_shapes import with_fine_shape
from whichone.lab.picking.furnishing import add_collisions, filled_tote, stocked_shelf
from whichone.lab.picking.panda import GRIPPER, PREFIX, panda_spec
from whichone.lab.picking.vacuum import add_welds
from whichone.lab.sim import Catalogue, Clutter, Placement, Room, Sensor, Shot, Viewpoint, Workplace, World
from whichone.lab.sim.chance import Rng
from whichone.lab.sim.layouts import lay_out
from whichone.lab.sim.props import Prop
from whichone.lab.sim.scenes import draw_items, random_viewpoint
from whichone.lab.sim.specs import prop_name
from whichone.manipulation import Gripper, SuctionCup
from whichone.perception.labels import Label

TABLE_SIZE_M = (1.2, 0.76)
CART_RADIUS_M = 0.11
_CART = "cart"
_CART_START_M = TABLE_SIZE_M[1] / 2 + CART_RADIUS_M + 0.01
_WORKSPACE_HEIGHT_M = 0.35
_SHELF_HEIGHT_M, _SHELF_OVERHANG_M = 1.0, 0.2
_AREA_M = (0.65, 0.42)
_LIFTED_M = 0.05
_FURTHEST_ROBOT_M = 3.0
_ATTEMPTS = 50
_GOOD_SENSOR = Sensor()


@dataclass(frozen=True, eq=False)
class Setup:
    """All that a seed decides."""

    placements: tuple[Placement, ...]
    viewpoint: Viewpoint
    sensor: Sensor = _GOOD_SENSOR
    noise_seed: int = 0
    fixture: Prop | None = None
    """A tote or a shelf."""

    @property
    def has_shelf(self) -> bool:
        """The arm then stands on the camera's side, where the shelf is open."""
        return self.fixture is not None and self.fixture.label is Label.SHELF


@dataclass(frozen=True)
class Conditions:
    """All that a seed does not decide."""

    catalogue: Catalogue
    clutter: Clutter = Clutter.SPREAD
    rows_px: int = 720
    """The camera's picture is 4:3."""
    robot: Path | None = None
    place: Workplace = Workplace.TABLE
    gripper: Gripper | SuctionCup = GRIPPER

    def draw_cell(self, rng: Rng, count: tuple[int, int]) -> "Cell":
        """With a number of objects in the closed range `count`, two of them of one kind."""
        for _ in range(_ATTEMPTS):
            total = int(rng.integers(count[0], count[1] + 1))
            items = draw_items(self.catalogue, rng, total, look_alikes=2, clutter=self.clutter)
            fixture = None
            if self.place is Workplace.TABLE:
                placements = lay_out(items, self.clutter, rng, tipped_share=0, area_m=_AREA_M)
                viewpoint = random_viewpoint(placements, rng)
                fit = all((np.abs(at.points_m[:, :2]) < np.divide(TABLE_SIZE_M, 2) - 0.02).all() for at in placements)
            else:
                fixture, placements, viewpoint = (filled_tote if self.place is Workplace.BIN else stocked_shelf)(
                    items, rng
                )
                fit = len(placements) >= count[0]
            if fit:
                sensor = replace(Sensor.random(rng, harsh=False), blind_border_px=0, cut_to_table=False)
                viewpoint = _with_rows(viewpoint, self.rows_px)
                setup = Setup(tuple(placements), viewpoint, sensor, int(rng.integers(2**31)), fixture)
                return Cell(setup, robot=self.robot, gripper=self.gripper)
        raise InputError(f"{count[0]} of these objects do not fit the {self.place}; use smaller meshes")


class Cell:
    """The robot's base frame is on the floor under the cart, with x forward; the world's is on the table top."""

    def __init__(self, setup: Setup, *, robot: Path | None = None, gripper: Gripper | SuctionCup = GRIPPER) -> None:
        self.setup, self.gripper, self._photographs = setup, gripper, 0
        self.robot_mask: Bools | None = None
        """The robot's own pixels in the latest photograph, which a real one renders from its joint angles."""
        placements = [replace(placement, item=with_fine_shape(placement.item)) for placement in setup.placements]
        room = _room().with_props([setup.fixture]) if setup.fixture else _room()

        def extend(spec: mujoco.MjSpec) -> None:
            _add_robot(spec, panda_spec(robot, gripper), side=-1 if setup.has_shelf else 1)
            if setup.fixture:
                add_collisions(spec, prop_name(len(room.props) - 1), setup.fixture)
            if gripper is not GRIPPER:
                add_welds(spec, len(placements))

        self.world = World(placements, room=room, extend=extend)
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
        has_shelf = self.setup.has_shelf
        x, y = np.divide(TABLE_SIZE_M, 2) + _SHELF_OVERHANG_M * has_shelf
        corners = [
            (sign_x * x, sign_y * y, z, 1)
            for sign_x in (-1, 1)
            for sign_y in (-1, 1)
            for z in (-0.05, _SHELF_HEIGHT_M if has_shelf else _WORKSPACE_HEIGHT_M)
        ]
        in_base = (corners @ np.linalg.inv(self.base_to_world).T)[:, :3]
        return np.array([in_base.min(axis=0), in_base.max(axis=0)])

    def photograph(self) -> tuple[Frame, Shot]:
        """What the robot gets, with extrinsics to its base, and the truth that only the judge may read."""
        seed, self._photographs = self.setup.noise_seed + self._photographs, self._photographs + 1
        shot = self.world.render(self.setup.viewpoint, sensor=self.setup.sensor, seed=seed)
        is_near = (shot.true_depth_m > 0) & (shot.true_depth_m < _FURTHEST_ROBOT_M)
        self.robot_mask = is_near & (shot.instances == 0) & (shot.prop_instances == 0)
        return replace(shot.frame, camera_to_base=self.camera_to_base), shot

    def put_cart(self, position_m: Floats, rotation: Rotation) -> None:
        self.world.data.mocap_pos[0], self.world.data.mocap_quat[0] = position_m, rotation.as_quat(scalar_first=True)

    def centres_m(self) -> Floats:
        return np.array([placement.centre_m for placement in self.world.placements])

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


def _add_robot(spec: mujoco.MjSpec, arm: mujoco.MjSpec, *, side: int) -> None:
    # With the default cone, a pinched object creeps out of the fingers.
    spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 10
    height_m = _room().table_height_m
    facing_table = Rotation.from_euler("z", -90 * side, degrees=True).as_quat(scalar_first=True)
    cart = spec.worldbody.add_body(name=_CART, mocap=True, pos=(0, side * _CART_START_M, -height_m), quat=facing_table)
    cart.add_geom(
        type=mujoco.mjtGeom.mjGEOM_CYLINDER,
        size=(CART_RADIUS_M, height_m / 2, 0),
        pos=(0, 0, height_m / 2),
        rgba=(0.35, 0.37, 0.4, 1),
        contype=0,
        conaffinity=0,
    )
    arm.option = spec.option
    spec.attach(arm, prefix=PREFIX, frame=cart.add_frame(pos=(0, 0, height_m)))
