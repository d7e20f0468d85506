"""Says why an episode failed. Only this file reads the truth about objects."""

import numpy as np
from choosing import Sighting
from numpy.typing import NDArray
from planning import Plan
from simulator import Simulator

_LIFTED_M = 0.02


class Scorer:
    """Watches one episode from its start."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator, task = simulator, simulator.env.env
        _, self._target, place = task.parsed_problem["goal_state"][0]
        self._bodies = task.obj_body_id
        # A place may be a region of an object, which is named after it.
        self._host = max((name for name in self._bodies if place.startswith(name)), key=len, default=None)
        self._start_m = self._positions_m()
        self._lifted: set[str] = set()
        simulator.watchers.append(self._watch)

    @property
    def wrong_object(self) -> bool:
        """Whether anything but the target was lifted."""
        return bool(self._lifted - {self._target})

    def cause(self, plans: list[Plan]) -> str | None:
        """The first stage that went wrong; None for a success."""
        if self._simulator.success:
            return None
        if not plans:
            return "frame"
        plan = plans[0]
        landmarks = plan.action.destination.objects if plan.action else ()
        went_well = {
            "parsing": plan.understood,
            "object": plan.object_m is not None and self._nearest(plan.object_m) == self._target,
            "destination": self._host in (self._nearest(Sighting(plan.scene, one).position_m) for one in landmarks),
            "no_grasp": plan.grasp is not None,
            "no_placement": plan.release is not None,
            "grasping": self._target in self._lifted,
        }
        return next((stage for stage, well in went_well.items() if not well), "placing")

    def _watch(self) -> None:
        now_m = self._positions_m()
        self._lifted |= {name for name in now_m if now_m[name][2] > self._start_m[name][2] + _LIFTED_M}

    def _positions_m(self) -> dict[str, NDArray]:
        data, base = self._simulator.data, self._simulator.base
        return {name: data.body(body).xpos - base.xpos for name, body in self._bodies.items()}

    def _nearest(self, position_m: NDArray) -> str:
        return min(self._start_m, key=lambda name: np.linalg.norm(self._start_m[name] - position_m))
