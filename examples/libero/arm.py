"""Moves the hand along straight lines, with the benchmark's own actions."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation
from simulator import Robot

_FULL_SHIFT_M, _FULL_TURN_RAD = 0.05, 0.5
"""What an action of 1 asks for."""
_GAIN = 2.0
"""The arm covers a quarter of what a step asks for. Twice the error is as fast as it settles without overshoot."""
_MOST_TURN = 0.4
_STALLED_M, _STALLED_RAD, _STALLED_STEPS = 0.0005, 0.005, 4
_LONGEST_MOVE_STEPS = 50
_OPENING_PER_STEP_M = 0.01
_WIDEST_M = 0.08
_THINNEST_HOLD_M = 0.002


class Arm:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._asked_m = self._wanted_m = _WIDEST_M
        """The fingers take no width, only "wider" or "narrower", so we count what was asked of them."""

    def move(self, goal: NDArray, *, within_m: float = 0.004, speed: float = 1.0) -> None:
        """Bring the fingertips to a 4x4 pose, or as far as they go before something stops them."""
        stalled = 0
        shift_m, turn = self._error(goal)
        for _ in range(_LONGEST_MOVE_STEPS):
            # A turn counts by how far it swings a point 10 cm from the fingertips.
            if max(np.linalg.norm(shift_m), 0.1 * np.linalg.norm(turn)) < within_m or stalled == _STALLED_STEPS:
                return
            shift = _capped(_GAIN * shift_m / _FULL_SHIFT_M, speed)
            self._step(shift, _capped(_GAIN * turn / _FULL_TURN_RAD, _MOST_TURN))
            before, (shift_m, turn) = (shift_m, turn), self._error(goal)
            moved_m, turned = np.linalg.norm(np.subtract(before, (shift_m, turn)), axis=1)
            stalled = stalled + 1 if moved_m < _STALLED_M and turned < _STALLED_RAD else 0

    def preshape(self, opening_m: float) -> None:
        """Open the fingers at least this far during the next moves."""
        self._wanted_m = min(np.ceil(opening_m / _OPENING_PER_STEP_M) * _OPENING_PER_STEP_M, _WIDEST_M)

    def grip(self) -> None:
        self._work_fingers(0.0)

    def release(self, opening_m: float) -> None:
        self._work_fingers(opening_m)

    @property
    def holds(self) -> bool:
        """Whether something keeps the closed fingers apart."""
        return self._robot.opening_m > _THINNEST_HOLD_M

    def _work_fingers(self, opening_m: float) -> None:
        self.preshape(opening_m)
        before_m = np.inf
        while abs(before_m - self._robot.opening_m) > _STALLED_M or self._fingers():
            before_m = self._robot.opening_m
            self._step(np.zeros(3), np.zeros(3))

    def _fingers(self) -> float:
        return np.sign(round((self._asked_m - self._wanted_m) / _OPENING_PER_STEP_M))

    def _step(self, shift: NDArray, turn: NDArray) -> None:
        fingers = self._fingers()
        self._asked_m -= fingers * _OPENING_PER_STEP_M
        self._robot.step(np.array([*shift, *turn, fingers]))

    def _error(self, goal: NDArray) -> tuple[NDArray, NDArray]:
        hand = self._robot.hand
        return goal[:3, 3] - hand[:3, 3], Rotation.from_matrix(goal[:3, :3] @ hand[:3, :3].T).as_rotvec()


def _capped(vector: NDArray, most: float) -> NDArray:
    """Scaled as a whole, so that it keeps its direction."""
    return vector / max(1, np.abs(vector).max() / most)
