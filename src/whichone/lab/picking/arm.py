"""Moving the simulated arm: inverse kinematics plans a joint path, and position servos follow it under physics."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import mink
import mujoco
import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats
from whichone.base.poses import rigid
from whichone.lab.picking.panda import ARM_JOINTS, FINGER_JOINTS, FINGERTIPS, GRIPPER, PREFIX, panda_spec
from whichone.manipulation import Gripper, SuctionCup

READY = np.array([0, -0.5, 0, -1.9, 0, 1.4, np.pi / 4])
"""Joint angles with the hand high over the table, pointing down."""
PARKED = np.array([np.pi / 2, -0.8, 0, -1.9, 0, 1.4, np.pi / 4])
"""Turned away, so that the arm hides nothing."""

_FORWARD = np.array([[0, -0.2, 0, -2.5, twist, 3.4 - abs(twist) / 2, np.pi / 4] for twist in (0, 2.2, -2.2)])
"""With the hand pointing nearly level: the wrist straight, or twisted either way."""
_WAYPOINT_SPACING_M, _WAYPOINT_SPACING_RAD = 0.03, 0.2
_SWIVEL = 2
"""This joint is held near 0, or it and the first would wind up against each other."""
_FINGERS_MET_M = 0.0005
_ITERATIONS = 40
_TOLERANCE_M, _TOLERANCE_RAD = 0.0005, 0.005
_LARGEST_STEP_RAD = 0.3
_LARGEST_JUMP_RAD = 0.8
_BALL_RADII_M = (0.075, 0.07, 0.052)
_CONTROL_PERIOD_S = 0.02
_SQUEEZE_M = 0.015
"""The finger servos aim this far past closed, so that they press on a thin rim with full force."""


class Kinematics:
    """Inverse kinematics of the arm alone. Poses are 4x4, from the fingertips to the arm's foot."""

    def __init__(self, gripper: Gripper | SuctionCup = GRIPPER) -> None:
        model = panda_spec(gripper=gripper).compile()
        self._fingers = np.zeros(model.nq - len(ARM_JOINTS))
        self._configuration = mink.Configuration(model)
        self._limits = [mink.ConfigurationLimit(model)]
        self._reach = mink.FrameTask(FINGERTIPS, "site", position_cost=1.0, orientation_cost=0.3, lm_damping=0.1)
        self._posture = mink.PostureTask(model, cost=np.where(np.arange(model.nv) == _SWIVEL, 1e-2, 1e-3))
        self._posture.set_target(np.append(READY, self._fingers))

    def solve(self, pose: Floats, start: Floats) -> Floats | None:
        """Joint angles near `start` that reach the pose, or None."""
        self._configuration.update(np.append(start, self._fingers))
        self._reach.set_target(mink.SE3.from_matrix(pose))
        for _ in range(_ITERATIONS):
            error = self._reach.compute_error(self._configuration)
            if np.linalg.norm(error[:3]) < _TOLERANCE_M and np.linalg.norm(error[3:]) < _TOLERANCE_RAD:
                return self._configuration.q[: len(ARM_JOINTS)]
            tasks = [self._reach, self._posture]
            step = mink.solve_ik(self._configuration, tasks, 1.0, "daqp", damping=1e-5, limits=self._limits)
            self._configuration.integrate_inplace(step, min(1.0, _LARGEST_STEP_RAD / (np.abs(step).max() + 1e-9)))
        return None

    def solutions(self, pose: Floats) -> Iterator[Floats]:
        """From each posture that suits the approach, turned towards the pose."""
        tilt = np.arccos(np.clip(-pose[2, 2], -1, 1))
        for start in [*([READY] if tilt < np.pi / 3 else []), *(_FORWARD if tilt > np.pi / 8 else [])]:
            if (angles := self.solve(pose, np.r_[np.arctan2(pose[1, 3], pose[0, 3]), start[1:]])) is not None:
                yield angles

    def touches(self, angles: Floats, points_m: Floats) -> bool:
        """Whether the forearm or the wrist, taken as chains of balls, holds any of the points."""
        self._configuration.update(np.append(angles, self._fingers))
        origin_m = {name: self._configuration.data.body(name).xpos for name in ("link4", "link6", "link7", "hand")}
        balls_m = [np.linspace(origin_m[start], origin_m[end], 8) for start, end in pairwise(origin_m)]
        gaps_m = cdist(np.concatenate(balls_m), points_m) - np.repeat(_BALL_RADII_M, 8)[:, None]
        return bool((gaps_m < 0).any())

    def through(self, poses: list[Floats], start: Floats) -> list[Floats] | None:
        """A joint path that carries the fingertips straight from pose to pose. `start` reaches the first."""
        path = [start]
        for waypoint in (one for ends in pairwise(poses) for one in _waypoints(*ends)):
            angles = self.solve(waypoint, path[-1])
            if angles is None or np.abs(angles - path[-1]).max() > _LARGEST_JUMP_RAD:
                return None
            path.append(angles)
        return path


def shifted(pose: Floats, shift_m: Floats) -> Floats:
    pose = pose.copy()
    pose[:3, 3] += shift_m
    return pose


def _waypoints(first: Floats, last: Floats) -> Iterator[Floats]:
    shift_m, turn = last[:3, 3] - first[:3, 3], Rotation.from_matrix(last[:3, :3] @ first[:3, :3].T).as_rotvec()
    count = int(max(np.linalg.norm(shift_m) / _WAYPOINT_SPACING_M, np.linalg.norm(turn) / _WAYPOINT_SPACING_RAD)) + 1
    for share in np.linspace(0, 1, count + 1)[1:]:
        yield rigid(Rotation.from_rotvec(share * turn).as_matrix() @ first[:3, :3], first[:3, 3] + share * shift_m)


class Servos:
    """Drives the arm of a running simulation. `watch` is called after each control period."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, watch: Callable[[], None] = lambda: None) -> None:
        self._model, self._data, self._watch = model, data, watch
        self._arm = [model.actuator(PREFIX + name).id for name in ARM_JOINTS]
        self._fingers = [model.actuator(PREFIX + name).id for name in FINGER_JOINTS[: model.nu - len(ARM_JOINTS)]]

    @property
    def pinches(self) -> bool:
        """Whether something keeps the fingers apart."""
        return sum(self._data.joint(PREFIX + name).qpos[0] for name in FINGER_JOINTS) > _FINGERS_MET_M

    @property
    def angles(self) -> Floats:
        """As last commanded."""
        return self._data.ctrl[self._arm]

    def start_at(self, angles: Floats) -> None:
        for name, angle in zip(ARM_JOINTS, angles, strict=True):
            self._data.joint(PREFIX + name).qpos = self._data.actuator(PREFIX + name).ctrl = angle

    def follow(self, path: list[Floats], seconds: float) -> None:
        self._glide(self._arm, np.array(path), seconds)

    def open(self, opening_m: float, seconds: float = 0.2) -> None:
        self._glide(self._fingers, np.array([self._data.ctrl[self._fingers], [opening_m / 2] * 2]), seconds)

    def squeeze(self, seconds: float = 0.6) -> None:
        self.open(-2 * _SQUEEZE_M, seconds)

    def wait(self, seconds: float) -> None:
        self.follow([self.angles], seconds)

    def _glide(self, actuators: list[int], path: Floats, seconds: float) -> None:
        """Through evenly spaced set points, starting and ending at rest."""
        substeps = round(_CONTROL_PERIOD_S / self._model.opt.timestep)
        times = np.linspace(0, 1, max(round(seconds / _CONTROL_PERIOD_S), 1) * substeps + 1)[1:]
        progress, knots = times**2 * (3 - 2 * times), np.linspace(0, 1, len(path))
        set_points = np.transpose([np.interp(progress, knots, values) for values in path.T])
        for step, set_point in enumerate(set_points, start=1):
            self._data.ctrl[actuators] = set_point
            mujoco.mj_step(self._model, self._data)
            if step % substeps == 0:
                self._watch()
