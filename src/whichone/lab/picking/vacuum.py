"""A simulated suction cup. Rays on the true surface judge the seal, and a weld that can break holds the object."""

from itertools import product

import mujoco
import numpy as np

from whichone.base.arrays import Floats
from whichone.base.poses import rigid
from whichone.lab.picking.panda import BELLOWS_M, CUP, FINGERTIPS, PREFIX
from whichone.lab.sim import World
from whichone.lab.sim.specs import body_name

_PRESSURE_PA = 60_000
_FORCE_N = _PRESSURE_PA * np.pi * CUP.radius_m**2
_PEELING_NM = _FORCE_N * CUP.radius_m / 2
_STEEPEST = np.tan(np.radians(25))
"""The bellows bend this far to meet a face."""
_LIP = np.c_[np.cos(np.arange(16) * np.pi / 8), np.sin(np.arange(16) * np.pi / 8)] * CUP.radius_m
_BEHIND_M = 0.03


def add_welds(spec: mujoco.MjSpec, count: int) -> None:
    for name in map(body_name, range(count)):
        spec.add_equality(
            name=name,
            type=mujoco.mjtEq.mjEQ_WELD,
            objtype=mujoco.mjtObj.mjOBJ_BODY,
            name1=PREFIX + "hand",
            name2=name,
            active=False,
        )


class Vacuum:
    def __init__(self, world: World) -> None:
        self._world, self._held = world, -1

    @property
    def holds(self) -> bool:
        """As a pressure sensor tells."""
        return self._held >= 0

    def switch_on(self) -> None:
        model, data = self._world.model, self._world.data
        site, hand = data.site(PREFIX + FINGERTIPS), data.body(PREFIX + "hand")
        lip = rigid(site.xmat.reshape(3, 3), site.xpos)
        for index in range(len(self._world.items)):
            if abs(_gap_of_seal_m(self._world, index, lip)) < BELLOWS_M / 2:
                body, weld, back = data.body(body_name(index)), model.equality(body_name(index)), np.zeros(4)
                weld.data[:3], weld.data[3:6] = 0, (body.xpos - hand.xpos) @ hand.xmat.reshape(3, 3)
                mujoco.mju_negQuat(back, hand.xquat)
                mujoco.mju_mulQuat(weld.data[6:10], back, body.xquat)
                data.eq_active[weld.id], self._held = True, index
                return

    def switch_off(self) -> None:
        self._world.data.eq_active[:], self._held = False, -1

    def bear(self) -> None:
        """Lose the object if it is pulled off, or if its weight peels the lip."""
        if not self.holds:
            return
        model, data, name = self._world.model, self._world.data, body_name(self._held)
        rows = (data.efc_type == mujoco.mjtConstraint.mjCNSTR_EQUALITY) & (data.efc_id == model.equality(name).id)
        lever_m = data.body(name).xipos - data.site(PREFIX + FINGERTIPS).xpos
        torque_nm = np.cross(lever_m, model.body(name).mass * model.opt.gravity)
        if np.linalg.norm(data.efc_force[rows][:3]) > _FORCE_N or np.linalg.norm(torque_nm) > _PEELING_NM:
            self.switch_off()


def can_seal(world: World, index: int, axes: Floats) -> bool:
    """Whether a cup with these axes would seal somewhere round the object's middle, if nothing were in its way."""
    local_m = world.placements[index].points_m @ axes
    low_m, size_m = local_m.min(axis=0), np.ptp(local_m, axis=0)
    shares = product((0.5, 0.35, 0.65), repeat=2)
    return any(
        np.isfinite(_gap_of_seal_m(world, index, rigid(axes, axes @ (low_m + size_m * (*at, 0))))) for at in shares
    )


def _gap_of_seal_m(world: World, index: int, lip: Floats) -> float:
    """How far ahead of the lip the object's surface lies; infinite unless it is flat and square enough to seal."""
    visual, approach = world.model.body(body_name(index)).geomadr[0], lip[:3, 2].copy()
    gaps_m = []
    for start_m in lip[:3, 3] + _LIP @ lip[:3, :2].T - _BEHIND_M * approach:
        if (distance_m := mujoco.mj_rayMesh(world.model, world.data, visual, start_m, approach)) < 0:
            return np.inf
        gaps_m.append(distance_m - _BEHIND_M)
    basis = np.c_[_LIP, np.ones(len(_LIP))]
    plane = np.linalg.lstsq(basis, gaps_m, rcond=None)[0]
    seals = np.ptp(gaps_m - basis @ plane) < CUP.flex_m and np.linalg.norm(plane[:2]) < _STEEPEST
    return float(plane[2]) if seals else np.inf
