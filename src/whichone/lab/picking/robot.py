"""The robot's skills. They act on poses in its base frame and know nothing of the simulator's objects."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation, Slerp

from whichone.base.arrays import Floats
from whichone.base.poses import Pose, rigid
from whichone.lab.picking.arm import PARKED, READY, Kinematics, Servos, shifted
from whichone.lab.picking.cell import Cell
from whichone.lab.picking.panda import BELLOWS_M, CUP
from whichone.lab.picking.vacuum import Vacuum
from whichone.manipulation import Grasp, Placement
from whichone.manipulation.table_poses import support_of
from whichone.manipulation.target import Target
from whichone.perception import SceneObject, View
from whichone.perception.cloud import grid_of_shape

_UP = np.array([0.0, 0.0, 1.0])
_LIFT_M = 0.16
_TRAVEL_HEIGHT_M = 0.28
"""Over the table: higher than what stands on it."""
_CLEARANCE_M = 0.03
_LOAD_RADIUS_M = 0.12
_OVER_THE_BOARD_M = 0.015
_DRIVE_STEPS = 50
_GRID = (90, 120)

Path = list[Floats]
"""Joint angles."""


@dataclass(frozen=True, eq=False)
class Reach:
    """The joint paths of one pick. Poses and points are from the arm's foot."""

    grasp: Grasp
    twist: Floats
    """From the grasp's pose to that of the fingertips: a turn about the approach, which holds just as well."""
    inward: Path
    outward: Path
    end: Floats
    """The pose of the fingertips after `outward`."""
    obstacles_m: Floats


class Robot:
    def __init__(self, cell: Cell, *, watch: Callable[[], None] = lambda: None) -> None:
        self._cell, self._kinematics = cell, Kinematics(cell.gripper)
        self._vacuum = Vacuum(cell.world) if cell.gripper is CUP else None

        def each_period() -> None:
            if self._vacuum:
                self._vacuum.bear()
            watch()

        self._servos = Servos(cell.world.model, cell.world.data, each_period)
        self._to_foot = np.linalg.inv(cell.foot_to_base)
        self._way_home: Path = []

    @property
    def holds(self) -> bool:
        """As the hand feels: by the pressure in the cup, or by fingers that have not met."""
        return self._vacuum.holds if self._vacuum else self._servos.pinches

    def reaches(
        self, grasps: Sequence[Grasp], view: View, thing: SceneObject, stroke_m: ArrayLike | None = None
    ) -> Iterator[Reach]:
        """Plans for those grasps of the thing that the arm reaches without touching anything, in order. Nothing moves.

        With `stroke_m` the way out is that of a push.
        """
        to_foot, seen_m = self._to_foot @ self._cell.camera_to_base, grid_of_shape(view.frame, _GRID)
        seen_m, view = seen_m[seen_m[..., 2] > 0], view.for_planning(thing)
        if any(grasp.way_out_m for grasp in grasps) and (roof := Target.of(view, view.index_of(thing)).roof):
            seen_m = np.concatenate([seen_m, support_of(view).to_camera(roof.points_m)])  # It may be out of view.
        seen_m = seen_m @ to_foot[:3, :3].T + to_foot[:3, 3]
        seen_m = seen_m[seen_m[:, 2] > _CLEARANCE_M]
        for grasp in grasps:
            # The wrist joint is bulkier than the gripper, so under a board it may allow only a smaller lift.
            lower = [replace(grasp, lift_m=_OVER_THE_BOARD_M)] if grasp.way_out_m and stroke_m is None else []
            for twist in self._twists(grasp):
                reaches = (self._reach(one, twist, seen_m, stroke_m) for one in (grasp, *lower))
                yield from islice(filter(None, reaches), 1)

    def pick(self, reach: Reach) -> None:
        self._go_in(reach)
        if self._vacuum:
            self._vacuum.switch_on()
        else:
            self._servos.squeeze()
        self._servos.follow(reach.outward, 0.8 + 2 * reach.grasp.way_out_m)
        self._servos.wait(0.4)

    def push(self, reach: Reach) -> None:
        self._go_in(reach)
        self._servos.follow(reach.outward, 0.2 * len(reach.outward))

    def way_to(self, reach: Reach, placement: Placement) -> list[Path] | None:
        """Joint paths from the end of a pick to the placement, the last of them the way in; None if out of reach."""
        release = self._to_foot @ placement.release_pose(reach.grasp).matrix @ reach.twist
        if placement.way_out_m:
            over = shifted(release, _OVER_THE_BOARD_M * _UP)
            way_in = [shifted(over, -placement.way_out_m * release[:3, 2]), over, release]
            height_m = max(reach.end[2, 3], way_in[0][2, 3])
        else:
            way_in, height_m = [release], self._height_for_carrying_m(reach, release)
        stops = [shifted(pose, (height_m - pose[2, 3]) * _UP) for pose in (reach.end, way_in[0])]
        paths = [reach.outward]
        for poses in ([reach.end, stops[0]], stops, [stops[1], *way_in]):
            if (path := self._kinematics.through(poses, paths[-1][-1])) is None:
                return None
            paths.append(path)
        return None if self._kinematics.touches(paths[-1][-1], reach.obstacles_m) else paths[1:]

    def place(self, reach: Reach, way: list[Path]) -> None:
        for path in way:
            self._servos.follow(path, 0.3 + 0.07 * len(path))
        self._release(reach, 0.4)
        self._servos.follow(way[-1][::-1], 0.8)

    def put_back(self, reach: Reach) -> None:
        self._servos.follow(reach.outward[::-1], 0.8)
        self._release(reach, 0.4)
        self._servos.follow(reach.inward[::-1], 0.8)

    def park(self) -> None:
        self._servos.follow([self._servos.angles, *self._way_home[::-1], PARKED], 0.4 + 0.8 * len(self._way_home))

    def drive(self, goal: Pose) -> None:
        """Roll the cart straight to a pose."""
        ends = np.array([self._cell.base_to_world, self._cell.base_to_world @ goal.matrix])
        turn = Slerp([0, 1], Rotation.from_matrix(ends[:, :3, :3]))
        for share in np.linspace(0, 1, _DRIVE_STEPS):
            self._cell.put_cart((1 - share) * ends[0, :3, 3] + share * ends[1, :3, 3], turn(share))
            self._servos.wait(0.02)

    def _go_in(self, reach: Reach) -> None:
        self._release(reach, 0.1)
        first = reach.inward[0]
        if reach.grasp.way_out_m:  # Swing in from the side, to stay clear of the shelf.
            self._way_home = [np.r_[np.copysign(PARKED[0], first[0]), one[1:]] for one in (PARKED, first)]
        else:
            self._way_home = [READY]
        self._servos.follow([self._servos.angles, *self._way_home, first], 0.6 + 0.8 * len(self._way_home))
        self._servos.follow(reach.inward, 0.9)
        self._servos.wait(0.1)

    def _release(self, reach: Reach, seconds: float) -> None:
        if self._vacuum:
            self._vacuum.switch_off()
            self._servos.wait(seconds)
        else:
            self._servos.open(reach.grasp.opening_m, seconds)

    def _twists(self, grasp: Grasp) -> list[Floats]:
        """The one that turns the wrist least comes first. A cup also presses its bellows a little."""
        pose = self._to_foot @ grasp.pose.matrix
        x, y, _ = (pose[:3, 3] + 2 * _UP) @ pose[:3, :3]
        first = np.arctan2(y, x) if self._vacuum else np.pi * (x < 0)
        pressed_m = (0, 0, BELLOWS_M / 5 * bool(self._vacuum))
        return [rigid(Rotation.from_euler("z", first + more).as_matrix(), pressed_m) for more in (0, np.pi)]

    def _height_for_carrying_m(self, reach: Reach, release: Floats) -> float:
        """Of the fingertips. What they hold hangs no further below them than they were over the table."""
        highest_m = _highest_m(reach.obstacles_m, np.linspace(reach.end[:2, 3], release[:2, 3], 20))
        hanging_m = min(release[2, 3], (self._to_foot @ reach.grasp.pose.matrix)[2, 3])
        lowest_m = max(reach.end[2, 3], release[2, 3] + 2 * _CLEARANCE_M)
        return max(lowest_m, 0 if reach.grasp.way_out_m else highest_m + hanging_m + _CLEARANCE_M)

    def _reach(self, grasp: Grasp, twist: Floats, obstacles_m: Floats, stroke_m: ArrayLike | None) -> Reach | None:
        pose, pregrasp = (self._to_foot @ one.matrix @ twist for one in (grasp.pose, grasp.pregrasp_pose))
        if grasp.way_out_m:
            back = [pose, pregrasp]
            out = [pose, shifted(pose, grasp.lift_m * _UP), shifted(pregrasp, grasp.lift_m * _UP)]
            out.append(shifted(out[-1], max(pose[2, 3] + _LIFT_M / 2 - out[-1][2, 3], 0) * _UP))
        else:
            height_m = max(_TRAVEL_HEIGHT_M, _highest_m(obstacles_m, pregrasp[None, :2, 3]) + _CLEARANCE_M)
            back = [pose, pregrasp, shifted(pregrasp, max(height_m - pregrasp[2, 3], 0) * _UP)]
            out = [pose, shifted(pose, max(grasp.lift_m, _LIFT_M) * _UP)]
        if stroke_m is not None:
            out = [pose, *(shifted(one, np.asarray(stroke_m)) for one in back)]
        for closed in self._kinematics.solutions(pose):
            backward = None if self._kinematics.touches(closed, obstacles_m) else self._kinematics.through(back, closed)
            outward = backward and self._kinematics.through(out, closed)
            if backward and outward:
                passed = (*backward[::3], *outward[2::2])
                if not any(self._kinematics.touches(one, obstacles_m) for one in passed):
                    return Reach(grasp, twist, backward[::-1], outward, out[-1], obstacles_m)
        return None


def _highest_m(obstacles_m: Floats, line_m: Floats) -> float:
    """Of what the hand and its load pass over, along the points (n, 2)."""
    is_passed = KDTree(line_m).query(obstacles_m[:, :2], distance_upper_bound=_LOAD_RADIUS_M)[0] < np.inf
    return float(obstacles_m[is_passed & (obstacles_m[:, 2] < 2 * _TRAVEL_HEIGHT_M), 2].max(initial=0))
