"""The robot's skills. They act on poses in its base frame and know nothing of the simulator's objects."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from whichone.base.arrays import Floats
from whichone.base.poses import Pose
from whichone.lab.picking.arm import PARKED, READY, Kinematics, Servos, shifted
from whichone.lab.picking.cell import Cell
from whichone.manipulation import Grasp, Placement
from whichone.manipulation.grasp import PREGRASP_DISTANCE_M
from whichone.perception import View

_UP = np.array([0.0, 0.0, 1.0])
_LIFT_M = 0.16
_TRAVEL_HEIGHT_M = 0.28
"""Over the table: higher than what stands on it."""
_HALF_TURN = np.diag([-1.0, -1.0, 1.0, 1.0])
_DRIVE_STEPS = 50


@dataclass(frozen=True, eq=False)
class Reach:
    """The joint paths of one pick."""

    grasp: Grasp
    fingertips: Floats
    """The grasp's pose from the arm's foot, perhaps turned half round."""
    inward: list[Floats]
    upward: list[Floats]


class Robot:
    def __init__(self, cell: Cell, *, watch: Callable[[], None] = lambda: None) -> None:
        self._cell, self._kinematics = cell, Kinematics()
        self._servos = Servos(cell.world.model, cell.world.data, watch)

    def reaches(self, grasps: Sequence[Grasp], view: View) -> Iterator[Reach]:
        """Plans for the grasps that the arm reaches without touching an object in the view, in order. Nothing moves."""
        base_to_foot = np.linalg.inv(self._cell.foot_to_base)
        to_foot = base_to_foot @ self._cell.camera_to_base
        seen_m = np.concatenate([thing.points_m[::5] for thing in view.objects if thing.points_m is not None])
        seen_m = seen_m @ to_foot[:3, :3].T + to_foot[:3, 3]
        for grasp in grasps:
            pose = base_to_foot @ grasp.pose.matrix
            reaches = (self._reach(grasp, turned, seen_m) for turned in (pose, pose @ _HALF_TURN))
            if reach := next(filter(None, reaches), None):
                yield reach

    def pick(self, reach: Reach) -> None:
        self._servos.open(reach.grasp.opening_m, 0.1)
        self._servos.follow([self._servos.angles, READY, reach.inward[0]], 1.4)
        self._servos.follow(reach.inward, 0.9)
        self._servos.wait(0.1)
        self._servos.squeeze()
        self._servos.follow(reach.upward, 0.8)
        self._servos.wait(0.5)

    def way_to(self, reach: Reach, placement: Placement) -> list[list[Floats]] | None:
        """Joint paths up, across and down from the end of a pick to the placement, or None if out of reach."""
        rise_m = max(_TRAVEL_HEIGHT_M - _LIFT_M, placement.shift_m[2]) * _UP
        across_m = np.multiply(placement.shift_m, (1, 1, 0))
        down_m = placement.shift_m - across_m - rise_m - _LIFT_M * _UP
        pose, paths = shifted(reach.fingertips, _LIFT_M * _UP), [reach.upward]
        for shift_m in (rise_m, across_m, down_m):
            if (path := self._kinematics.line(pose, shift_m, paths[-1][-1])) is None:
                return None
            pose, paths = shifted(pose, shift_m), [*paths, path]
        return paths[1:]

    def place(self, reach: Reach, way: list[list[Floats]]) -> None:
        for path in way:
            self._servos.follow(path, 1.0)
        self._servos.open(reach.grasp.opening_m, 0.5)
        self._servos.follow(way[-1][::-1], 0.8)

    def put_back(self, reach: Reach) -> None:
        self._servos.follow(reach.upward[::-1], 0.8)
        self._servos.open(reach.grasp.opening_m, 0.5)
        self._servos.follow(reach.inward[::-1], 0.8)

    def park(self) -> None:
        self._servos.follow([self._servos.angles, READY, PARKED], 1.4)

    def drive(self, goal: Pose) -> None:
        """Roll the cart straight to a pose."""
        ends = np.array([self._cell.base_to_world, self._cell.base_to_world @ goal.matrix])
        turn = Slerp([0, 1], Rotation.from_matrix(ends[:, :3, :3]))
        for share in np.linspace(0, 1, _DRIVE_STEPS):
            self._cell.put_cart((1 - share) * ends[0, :3, 3] + share * ends[1, :3, 3], turn(share))
            self._servos.wait(0.02)

    def _reach(self, grasp: Grasp, pose: Floats, obstacles_m: Floats) -> Reach | None:
        back_m = -PREGRASP_DISTANCE_M * pose[:3, 2]
        pregrasp = shifted(pose, back_m)
        start = READY + np.eye(len(READY))[0] * np.arctan2(pose[1, 3], pose[0, 3])
        if (closed := self._kinematics.solve(pose, start)) is None or self._kinematics.touches(closed, obstacles_m):
            return None
        outward = self._kinematics.line(pose, back_m, closed)
        rise_m = max(_TRAVEL_HEIGHT_M - pregrasp[2, 3], 0) * _UP
        over = outward and self._kinematics.line(pregrasp, rise_m, outward[-1])
        upward = over and self._kinematics.line(pose, _LIFT_M * _UP, closed)
        if not (outward and over and upward):
            return None
        return Reach(grasp, pose, (outward + over[1:])[::-1], upward)
