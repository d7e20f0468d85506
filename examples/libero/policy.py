"""Carries out one instruction. It knows nothing of LIBERO's objects or tasks."""

import numpy as np
from arm import Arm
from motion import Mover, obstacles_in
from numpy.typing import NDArray
from planning import Plan, plan_from
from scipy.spatial.transform import Rotation
from simulator import FRONT_CAMERA, WRIST_CAMERA, Robot

import whichone

_ATTEMPTS = 2
_SURE = 0.5
_WORKSPACE_M = ((0.15, -0.6, -0.1), (1.1, 0.6, 0.6))
_OVERVIEW = np.eye(4)
"""Where the hand goes for the wrist camera to see the workspace from above."""
_OVERVIEW[:3, :3] = Rotation.from_euler("xy", (180, -8), degrees=True).as_matrix()
_OVERVIEW[:3, 3] = (0.42, 0, 0.48)
_SIDES = {FRONT_CAMERA: {"robot": "opposite"}, WRIST_CAMERA: {"speaker": "opposite"}}
"""The person is taken to stand at the front camera, facing the robot."""


class Policy:
    def __init__(self, grounder: whichone.Grounder, robot: Robot, instruction: str) -> None:
        self._grounder, self._robot, self._instruction = grounder, robot, instruction
        self._arm = Arm(robot)
        self.plans: list[Plan] = []
        """One for each attempt."""

    def run(self) -> None:
        """Returns when the object is put down, or there is nothing left to try."""
        for _ in range(_ATTEMPTS):
            plan, obstacles_m = self._look_and_plan()
            self.plans.append(plan)
            if plan.release is None:
                return
            mover = Mover(self._robot, self._arm, obstacles_m)
            if mover.pick(plan.grasp) and mover.place(plan.grasp, plan.release, plan.hanging_m):
                return
            mover.back_off(plan.grasp)
            self._rise()

    def _look_and_plan(self) -> tuple[Plan, NDArray]:
        """The front camera sees labels and stacks. Where it is unsure, the wrist's adds flat and hidden things."""
        front, obstacles_m = self._look(FRONT_CAMERA)
        plan = plan_from([front], self._grounder)
        if plan.release is not None and plan.probability >= _SURE:
            return plan, obstacles_m
        self._rise()
        above, more_m = self._look(WRIST_CAMERA)
        return plan_from([front, above], self._grounder), np.concatenate([obstacles_m, more_m])

    def _look(self, camera: str) -> tuple[whichone.Result, NDArray]:
        frame, robot_mask = self._robot.see(camera)
        scene = self._grounder.look(frame, robot_mask=robot_mask, workspace=_WORKSPACE_M, **_SIDES[camera])
        return scene.find(self._instruction), obstacles_in(frame, robot_mask)

    def _rise(self) -> None:
        self._arm.move(_OVERVIEW, within_m=0.02)
