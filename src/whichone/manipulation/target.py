"""The object that is to be grasped, with what is round it. Points are in table coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats
from whichone.base.poses import rigid
from whichone.language import refusals
from whichone.manipulation.cloud import NOBODY, Cloud, box_to_table, cloud_around, in_box
from whichone.manipulation.completion import hidden_sides, is_hollow, is_wiry, mass_centre, with_far_side
from whichone.manipulation.grasp import Grasp, GraspKind, Grasps
from whichone.manipulation.gripper import Gripper, SuctionCup
from whichone.manipulation.load import gripper_corners
from whichone.manipulation.object_parts import Where
from whichone.manipulation.ranking import Refusal
from whichone.manipulation.roof import Roof, roof_over
from whichone.manipulation.stacking import Stacks
from whichone.manipulation.table_poses import all_poses_from_table
from whichone.manipulation.turns import heads_in, leaning_axes
from whichone.perception import SceneObject, View

LEAST_POINTS = 12
MOST_GRASPS = 20
SAME_PLACE_M = 0.02
_ARM_LENGTH_M = 0.25
"""Obstacles count up to this far from the target."""
_NEAR_M = 0.06
_STRAY_POINTS = 12
_SHALLOW = 5
_LIFT_IN_A_SHELF_M = (0.005, 0.045)
"""Enough to pass over a lip."""

Hold = tuple[float, float, float, GraspKind]
"""A grasp's opening, width, quality and kind."""


@dataclass(frozen=True, eq=False)
class Target:
    view: View
    index: int
    cloud: Cloud
    seen_m: Floats
    where: Where | None = None

    @classmethod
    def of(cls, view: View, index: int, where: Where | None = None, caps: Sequence[int] = ()) -> Self:
        cloud = cloud_around(view, index)
        cloud.owners[np.isin(cloud.owners, caps)] = index
        return cls(view, index, cloud, cloud.points_m[cloud.owners == index], where)

    @property
    def thing(self) -> SceneObject:
        return self.view.objects[self.index]

    @cached_property
    def box(self) -> Floats:
        return box_to_table(self.thing, self.cloud.support)

    @property
    def yaw(self) -> float:
        return float(np.arctan2(self.box[1, 0], self.box[0, 0]))

    @cached_property
    def whole_m(self) -> Floats:
        return with_far_side(self.seen_m, self.cloud)

    @cached_property
    def solid_m(self) -> Floats:
        """A top that was seen from above is no thin sheet, unless it is the wall of a dish."""
        whole_m = self.whole_m
        return whole_m if self.is_dish else np.concatenate([whole_m, hidden_sides(whole_m, self.cloud)])

    @cached_property
    def balance_point_m(self) -> Floats:
        """The centre of mass. Whoever names a part accepts that the rest hangs from it."""
        allowed = self.may_touch(self.whole_m)
        return mass_centre(self.whole_m[allowed] if allowed.any() else self.whole_m)

    @cached_property
    def is_dish(self) -> bool:
        return is_hollow(self.seen_m)

    @cached_property
    def leaning_axes(self) -> Floats | None:
        return leaning_axes(self.seen_m)

    @cached_property
    def is_wiry(self) -> bool:
        return is_wiry(self.seen_m)

    @cached_property
    def roof(self) -> Roof | None:
        top_m = np.append(np.median(self.seen_m[:, :2], axis=0), self.seen_m[:, 2].max())
        return roof_over(top_m, self.cloud, self.thing.fixture)

    @cached_property
    def obstacles_m(self) -> Floats:
        """Every point that a finger may meet, and a third of those that only the much larger palm may."""
        others_m = self.cloud.points_m[self.cloud.owners != self.index]
        gap_m = self._gap_m(others_m)
        near_m, far_m = others_m[gap_m <= _NEAR_M], others_m[(gap_m > _NEAR_M) & (gap_m < _ARM_LENGTH_M)]
        if self.roof is None:
            return np.concatenate([near_m, hidden_sides(near_m, self.cloud), far_m[::3]])
        sides_m = hidden_sides(near_m[self.roof.is_above(near_m)], self.cloud)
        return np.concatenate([near_m, sides_m, far_m[::3], self.roof.points_m])

    @cached_property
    def surroundings(self) -> tuple[Floats, np.ndarray]:
        """The seen points of all else within the gripper's reach, and their owners."""
        near = (self.cloud.owners != self.index) & (self._gap_m(self.cloud.points_m) < _ARM_LENGTH_M)
        return self.cloud.points_m[near], self.cloud.owners[near]

    @cached_property
    def walls_m(self) -> Floats:
        """The obstacles that nobody can move: any roof, and the points in no object's mask or box."""
        points_m, owners = self.surroundings
        walls_m = points_m[owners == NOBODY]
        for thing in (one for one in self.view.objects if one.size_m):
            walls_m = walls_m[~in_box(walls_m, thing, self.cloud.support)]
        return np.concatenate([walls_m, self.roof.points_m]) if self.roof else walls_m

    def open_turns(self, turns: Floats) -> Floats:
        """Those whose approach comes through the front of any shelf, and not through a wall."""
        offsets_m = self.walls_m[::4] - self.whole_m.mean(axis=0)
        back_m = -offsets_m @ turns[..., 2].T
        is_met = (back_m > _NEAR_M) & ((offsets_m**2).sum(axis=1)[:, None] - back_m**2 < SAME_PLACE_M**2)
        turns = turns[is_met.sum(axis=0) < _STRAY_POINTS / 4]
        return turns[heads_in(turns[..., 2], self.roof.inward)] if self.roof else turns

    def may_touch(self, points_m: Floats) -> Bools:
        if self.where is None or not len(points_m):
            return np.ones(len(points_m), bool)
        return self.where(self.cloud.support.to_camera(points_m))

    def grasps(self, turns: Floats, places_m: Floats, gripper: Gripper | SuctionCup, holds: list[Hold]) -> list[Grasp]:
        if not holds:
            return []
        matrices = np.array([rigid(*one) for one in zip(turns, places_m, strict=True)])
        poses = all_poses_from_table(matrices, self.view.frame, self.cloud.support)
        grasps = (Grasp(pair[0], pair[1], *hold, gripper) for pair, hold in zip(poses, holds, strict=True))
        return list(map(self._with_way_out, grasps, turns, places_m))

    def _with_way_out(self, grasp: Grasp, turn: Floats, place_m: Floats) -> Grasp:
        if self.roof is None:
            if not self._is_plate:
                return grasp
            # It swings down from its rim.
            return replace(grasp, lift_m=grasp.lift_m + float(np.linalg.norm(self.seen_m - place_m, axis=1).max()))
        way_out_m = self.roof.way_out_m(self.whole_m, turn[:, 2])
        corners_m = [self.whole_m[self.whole_m[:, 2].argmax(), None], *gripper_corners(grasp, self.cloud.support)]
        headroom_m = self.roof.headroom_m(np.concatenate(corners_m), -way_out_m * turn[:, 2])
        return replace(grasp, lift_m=float(np.clip(headroom_m, *_LIFT_IN_A_SHELF_M)), way_out_m=way_out_m)

    def blocked(self, sweeps: list[Bools]) -> Grasps:
        """Each sweep marks the `surroundings` in the way of one grasp. Names what frees one with the least work."""
        owners, stacks = self.surroundings[1], Stacks(self.view)
        choices: list[tuple[float, int, int]] = []
        for swept in sweeps:
            met, counts = np.unique(owners[swept], return_counts=True)
            is_free = np.array([one != NOBODY and stacks.top_of(one) != self.index for one in met.tolist()], bool)
            fixed, movable = counts[~is_free].sum(), counts * is_free
            # The margins of objects are in no mask, so a few such points are no wall.
            if movable.sum() > fixed / 2:
                work = np.count_nonzero(movable > _STRAY_POINTS) + fixed / movable.sum()
                choices.append((work, len(choices), int(met[movable.argmax()])))
        if not choices:
            return Grasps(reason=Refusal.BLOCKED, explanation=refusals.BLOCKED)
        first = self.view.objects[stacks.top_of(min(choices)[2])].id
        return Grasps(reason=Refusal.BLOCKED, explanation=refusals.blocked_by(first), move_first=first)

    @cached_property
    def _is_plate(self) -> bool:
        across_m, _, height_m = np.ptp(self.seen_m, axis=0)
        return bool(across_m > _SHALLOW * height_m) and self.is_dish

    def _gap_m(self, points_m: Floats) -> Floats:
        beyond_m = np.maximum(self.whole_m.min(axis=0) - points_m, points_m - self.whole_m.max(axis=0))
        return np.maximum(beyond_m[:, 0], beyond_m[:, 1])
