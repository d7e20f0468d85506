"""Picks and places with the arm, over whatever the depth images show."""

import numpy as np
from arm import Arm
from numpy.typing import NDArray
from simulator import Robot

import whichone

_HALF_TURN = np.diag([-1.0, -1.0, 1.0, 1.0])
_DOWN = np.diag([1.0, -1.0, -1.0])
_CORRIDOR_M = 0.11
"""Half the width of the hand."""
_CLEARANCE_M = 0.03
_ROUGHLY_M = 0.025
_GENTLY = 0.6
"""At full speed, an arm that is stretched out drifts off its line."""
_TEST_LIFT_M = 0.05
_RETREAT_M = 0.1
_PIXEL_STRIDE = 10


def obstacles_in(frame: whichone.Frame, robot_mask: NDArray) -> NDArray:
    """A sample (n, 3) of the points that are not the robot's, in the base frame."""
    v, u = np.multiply(np.nonzero(((frame.depth_m > 0) & ~robot_mask)[::_PIXEL_STRIDE, ::_PIXEL_STRIDE]), _PIXEL_STRIDE)
    points_m = frame.camera.unproject(u, v, frame.depth_m[v, u])
    return points_m @ frame.camera_to_base[:3, :3].T + frame.camera_to_base[:3, 3]


class Mover:
    def __init__(self, robot: Robot, arm: Arm, obstacles_m: NDArray) -> None:
        self._robot, self._arm, self._obstacles_m = robot, arm, obstacles_m

    def pick(self, grasp: whichone.Grasp) -> bool:
        """Whether something is still between the fingers after a short lift."""
        turn = _easier_turn(grasp)
        self._arm.preshape(grasp.opening_m)
        self._travel(grasp.pregrasp_pose.matrix @ turn, hanging_m=0)
        # Any error to the side is gone before the fingers pass the object.
        self._arm.move(grasp.pose.backed_off(0.04).matrix @ turn, within_m=0.008, speed=_GENTLY)
        self._arm.move(grasp.pose.matrix @ turn, speed=_GENTLY)
        self._arm.grip()
        self._arm.move(_at_height(self._robot.hand, self._robot.hand[2, 3] + _TEST_LIFT_M), within_m=_ROUGHLY_M)
        return self._arm.holds

    def carry(self, grasp: whichone.Grasp, release: NDArray, hanging_m: float) -> None:
        """Bring the fingertips to `release`, the 4x4 pose of `grasp` at the destination."""
        release = release @ _easier_turn(grasp)
        self._travel(_at_height(release, release[2, 3] + _CLEARANCE_M), hanging_m)
        self._arm.move(release, speed=_GENTLY)

    def let_go(self, grasp: whichone.Grasp) -> None:
        """Open the fingers, and leave the way that they came."""
        self._arm.release(grasp.opening_m)
        hand = whichone.Pose.from_matrix(self._robot.hand, frame="base")
        self._arm.move(hand.backed_off(_RETREAT_M).matrix, within_m=_ROUGHLY_M)

    def _travel(self, goal: NDArray, hanging_m: float) -> None:
        """Up, across and down, with a load that reaches `hanging_m` below the fingertips."""
        start = self._robot.hand
        height_m = self._highest_between(start[:2, 3], goal[:2, 3]) + hanging_m + _CLEARANCE_M
        if start[2, 3] < height_m:
            self._arm.move(_at_height(start, height_m + _ROUGHLY_M), within_m=_ROUGHLY_M)
        self._arm.move(_at_height(goal, max(height_m, goal[2, 3])), within_m=_ROUGHLY_M / 2)
        self._arm.move(goal, within_m=_ROUGHLY_M)

    def _highest_between(self, start_m: NDArray, end_m: NDArray) -> float:
        way_m, offsets_m = end_m - start_m, self._obstacles_m[:, :2] - start_m
        along = (offsets_m @ way_m / max(way_m @ way_m, 1e-9)).clip(0, 1)
        beside_m = np.linalg.norm(offsets_m - along[:, None] * way_m, axis=1)
        return self._obstacles_m[beside_m < _CORRIDOR_M, 2].max(initial=0)


def _easier_turn(grasp: whichone.Grasp) -> NDArray:
    """Half a turn about the approach is the same grasp. Take the one that is nearer to the wrist at rest."""
    return max((np.eye(4), _HALF_TURN), key=lambda turn: np.trace((grasp.pose.matrix @ turn)[:3, :3] @ _DOWN))


def _at_height(pose: NDArray, height_m: float) -> NDArray:
    moved = pose.copy()
    moved[2, 3] = height_m
    return moved
