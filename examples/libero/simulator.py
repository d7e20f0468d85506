"""LIBERO's tasks, and the robot that a policy drives in them."""

import contextlib
import io
import logging
import xml.etree.ElementTree as ET
from collections.abc import Callable

import numpy as np
from cameras import Cameras
from numpy.typing import NDArray

import whichone

logging.disable(logging.WARNING)  # robosuite asks for a settings file when it is imported
from libero.libero import benchmark  # noqa: E402
from libero.libero.envs.bddl_utils import robosuite_parse_problem  # noqa: E402
from libero.libero.envs.env_wrapper import ControlEnv  # noqa: E402
from libero.libero.envs.objects import get_object_fn  # noqa: E402
from libero.libero.envs.regions import TableRegionSampler  # noqa: E402

logging.disable(logging.NOTSET)

STEP_LIMITS = {
    plain + variant: limit
    for plain, limit in (("libero_spatial", 220), ("libero_object", 280))
    for variant in ("", "_swap", "_task", "_lan")
}
"""By suite, as in published evaluations."""
FRONT_CAMERA, WRIST_CAMERA = "agentview", "robot0_eye_in_hand"
_SETTLING_STEPS = 10
"""Objects start in the air. Published evaluations wait this long with the hand open, and do not count it."""
_SITE_TO_FINGERTIPS = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0.009], [0, 0, 0, 1]])
"""robosuite's grip site closes along x and lies between the pads; a whichone grasp closes along y, at their ends."""


class EpisodeOver(Exception):
    """The goal holds, or the steps are used up."""


class Suite:
    def __init__(self, name: str) -> None:
        if name not in STEP_LIMITS:
            raise whichone.InputError(f"there is no suite {name!r} to run; choose from {', '.join(STEP_LIMITS)}")
        with contextlib.redirect_stdout(io.StringIO()):
            self._tasks = benchmark.get_benchmark(name)()
        self.name, self.step_limit = name, STEP_LIMITS[name]
        self.files = [self._tasks.get_task_bddl_file_path(task) for task in range(self._tasks.n_tasks)]

    def states(self, task: int) -> NDArray:
        return self._tasks.get_task_init_states(task)

    def products(self) -> list[str]:
        """Every kind of thing that stands on the table or the floor in any of the tasks."""
        problems = map(robosuite_parse_problem, self.files)
        return sorted({kind for one in problems for kind in (*one["objects"], *one["fixtures"])} - {"table", "floor"})


def product_model(kind: str) -> tuple[ET.Element, ET.Element]:
    """The assets and the body of one of `Suite.products`, the way up that it is set down."""
    product = get_object_fn(kind)(name="product")
    sampler = TableRegionSampler(kind, None, [], [], rotation=product.rotation, rotation_axis=product.rotation_axis)
    body = product.get_obj()
    body.set("quat", " ".join(map(str, sampler._sample_quat())))
    body.remove(body.find("joint"))
    return product.asset, body


class Simulator:
    """One task. It holds the truth, so a policy gets only its `Robot`."""

    def __init__(self, suite: Suite, task: int) -> None:
        self.env = ControlEnv(suite.files[task], use_camera_obs=False, has_offscreen_renderer=False, hard_reset=False)
        self.instruction: str = self.env.language_instruction  # the task's own `language` is stale in some suites
        self.model, self.data = self.env.sim.model._model, self.env.sim.data._data
        self.cameras = Cameras(self.model, self.data)
        self.base = self.data.body("robot0_base")
        self.suite, self.task = suite, task
        self.steps, self.success = 0, False
        self.watchers: list[Callable[[], None]] = []
        """Called after each step of this episode."""

    def close(self) -> None:
        self.cameras.close()
        self.env.close()

    def reset(self, state: int) -> "Robot":
        # A state does not say where the furniture stands. The seed makes that the same in whatever order episodes run.
        self.env.seed(state)
        self.env.reset()
        self.env.robots[0].gripper.current_action = np.zeros(1)  # as after a reset that loads the model anew
        self.env.set_init_state(self.suite.states(self.task)[state])
        for _ in range(_SETTLING_STEPS):
            self.env.step(np.array([0, 0, 0, 0, 0, 0, -1.0]))
        self.steps, self.success, self.watchers = 0, False, []
        return Robot(self)

    def step(self, action: NDArray) -> None:
        _, _, success, _ = self.env.step(action)
        self.steps, self.success = self.steps + 1, bool(success)
        for watcher in self.watchers:
            watcher()
        if self.success or self.steps >= self.suite.step_limit:
            raise EpisodeOver


class Robot:
    """All that a policy may sense and do. Poses are in the frame of the robot's base."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator

    def see(self, camera: str) -> tuple[whichone.Frame, NDArray[np.bool_]]:
        """A frame, and the robot's own pixels in it."""
        cameras, base = self._simulator.cameras, self._simulator.base
        frame = cameras.frame(camera, base.xpos)
        return frame, cameras.mask(camera, frame, base.id)

    @property
    def hand(self) -> NDArray:
        """The 4x4 pose of the fingertips, which follows from the joints, with the axes of a grasp."""
        site, pose = self._simulator.data.site("gripper0_grip_site"), np.eye(4)
        pose[:3, :3], pose[:3, 3] = site.xmat.reshape(3, 3), site.xpos - self._simulator.base.xpos
        return pose @ _SITE_TO_FINGERTIPS

    @property
    def opening_m(self) -> float:
        return float(sum(abs(self._simulator.data.joint(f"gripper0_finger_joint{n}").qpos[0]) for n in (1, 2)))

    def step(self, action: NDArray) -> None:
        """The benchmark's action: a shift, a rotation vector and the fingers (1 closes), each from -1 to 1.

        Raises:
            EpisodeOver: this was the last step.
        """
        self._simulator.step(action)
