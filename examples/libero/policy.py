"""Carries out one instruction. It knows nothing of LIBERO's objects or tasks."""

import numpy as np
from arm import Arm
from motion import Mover, obstacles_in
from numpy.typing import NDArray
from planning import Plan, plan_again, plan_from
from scipy.spatial.transform import Rotation
from simulator import FRONT_CAMERA, WRIST_CAMERA, Robot

import whichone

_SURE = 0.5
_WORKSPACE_M = ((0.15, -0.6, -0.1), (1.1, 0.6, 0.6))
_LOOKING_DOWN = Rotation.from_euler("xy", (180, -8), degrees=True).as_quat()
_OVERVIEW = whichone.Pose("base", (0.42, 0, 0.54), _LOOKING_DOWN).matrix
"""Where the hand goes for the wrist camera to see the workspace from above."""
_ASIDE = whichone.Pose("base", (0.42, 0, 0.32), _LOOKING_DOWN).matrix
"""Where it hides nothing from the front camera."""
_SIDES = {FRONT_CAMERA: {"robot": "opposite"}, WRIST_CAMERA: {"speaker": "opposite"}}
"""The person is taken to stand at the front camera, facing the robot."""


class Policy:
    def __init__(self, grounder: whichone.Grounder, robot: Robot, instruction: str) -> None:
        self._grounder, self._robot, self._instruction = grounder, robot, instruction
        self._arm = Arm(robot)
        self._obstacles_m: dict[str, NDArray] = {}
        self.plans: list[Plan] = []
        """One for each attempt."""

    def run(self) -> None:
        """Returns when the step is seen to be done, or there is nothing left to try."""
        plan = self._first_plan()
        self.plans.append(plan)
        while plan.release is not None:
            mover = Mover(self._robot, self._arm, np.concatenate(list(self._obstacles_m.values())))
            if mover.pick(plan.grasp):
                mover.carry(plan.grasp, plan.release, plan.hanging_m)
            mover.let_go(plan.grasp)
            self._arm.move(_ASIDE, within_m=0.04)
            later = self._look(FRONT_CAMERA)
            if plan.scene.verify(plan.action, later):
                return
            plan = plan_again(plan, later)
            self.plans.append(plan)

    def _first_plan(self) -> Plan:
        """The front camera sees labels and stacks. Where it is unsure, the wrist's adds flat and hidden things."""
        front = self._look(FRONT_CAMERA).find(self._instruction)
        plan = plan_from([front], self._grounder)
        if plan.release is not None and plan.probability >= _SURE:
            return plan
        self._arm.move(_OVERVIEW, within_m=0.02)
        return plan_from([front, self._look(WRIST_CAMERA).find(self._instruction)], self._grounder)

    def _look(self, camera: str) -> whichone.Scene:
        frame, robot_mask = self._robot.see(camera)
        self._obstacles_m[camera] = obstacles_in(frame, robot_mask)
        return self._grounder.look(frame, robot_mask=robot_mask, workspace=_WORKSPACE_M, **_SIDES[camera])
