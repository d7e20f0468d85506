"""Spatial relations from true geometry, as seen from the camera. Nothing here is shared with the reasoner.

A relation is `sure` only by a clear margin, and `possible` unless it is clearly false.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from whichone.base.arrays import Bools, Floats
from whichone.lab.sim.items import Placement
from whichone.lab.sim.shot import Shot
from whichone.language.program import Relation, Scale

MARGIN_M = 0.05
_TIE_M = 0.01
NEXT_TO_M = (0.05, 0.16)
"""Gaps below the first are surely near, and those above the second surely not."""
_CONTACT_M = 0.012
_DEEP_VESSEL_M = 0.03

_CONVERSE = {
    Relation.LEFT_OF: Relation.RIGHT_OF,
    Relation.IN_FRONT_OF: Relation.BEHIND,
    Relation.CLOSER_THAN: Relation.FURTHER_THAN,
    Relation.BIGGER_THAN: Relation.SMALLER_THAN,
    Relation.TALLER_THAN: Relation.SHORTER_THAN,
    Relation.ON: Relation.UNDER,
    Relation.INSIDE: Relation.CONTAINS,
}


@dataclass(frozen=True, eq=False)
class Truth:
    """Of each object, or of each (subject, landmark) pair. Whatever is sure is also possible."""

    sure: Bools
    possible: Bools

    def __and__(self, other: "Truth") -> "Truth":
        return Truth(self.sure & other.sure, self.possible & other.possible)

    def converse(self) -> "Truth":
        return Truth(self.sure.T, self.possible.T)


class Geometry:
    """Where the objects of a shot are, in level axes under the camera: x right, y away, z up."""

    def __init__(self, shot: Shot) -> None:
        self._placements = [seen.placement for seen in shot.objects]
        self._clouds = [shot.viewpoint.to_speaker(placement.points_m[::5]) for placement in self._placements]
        self._low = np.reshape([cloud.min(0) for cloud in self._clouds], (-1, 3))
        self._high = np.reshape([cloud.max(0) for cloud in self._clouds], (-1, 3))
        self._centre = (self._low + self._high) / 2
        self._optical = np.reshape([seen.position_m for seen in shot.objects], (-1, 3))
        self._sizes = np.reshape([seen.size_m for seen in shot.objects], (-1, 3))
        self._others = ~np.eye(len(shot.objects), dtype=bool)

    def orders(self) -> dict[Scale, Truth]:
        """For each scale, whether the subject comes before the landmark."""
        # The picture must agree with the table: people read "left" from either.
        in_picture_m = (
            self._optical[:, 0] / self._optical[:, 2] * self._optical[:, 2].sum() / max(len(self._optical), 1)
        )
        left = self._less(self._centre[:, 0], in_picture_m)
        front = self._less(self._centre[:, 1])
        near = self._less(
            self._centre[:, 1], np.linalg.norm(self._centre[:, :2], axis=1), np.linalg.norm(self._optical, axis=1)
        )
        return {
            Scale.LEFT: left,
            Scale.RIGHT: left.converse(),
            Scale.FRONT: front,
            Scale.BACK: front.converse(),
            Scale.NEAR: near,
            Scale.FAR: near.converse(),
        }

    def relations(self) -> dict[Relation, Truth]:
        orders, gaps_m = self.orders(), self._gaps_m()
        inside = self._inside()
        on = self._on(gaps_m, inside)
        side_by_side = ~(on.possible | on.possible.T)
        found = {
            Relation.LEFT_OF: self._along(orders[Scale.LEFT], axis=0),
            Relation.IN_FRONT_OF: self._along(orders[Scale.FRONT], axis=1),
            Relation.CLOSER_THAN: orders[Scale.NEAR],
            Relation.BIGGER_THAN: self._bigger(),
            Relation.TALLER_THAN: self._taller(),
            Relation.NEXT_TO: Truth((gaps_m < NEXT_TO_M[0]) & side_by_side, gaps_m < NEXT_TO_M[1]),
            Relation.ON: on,
            Relation.INSIDE: inside,
        }
        return found | {converse: found[relation].converse() for relation, converse in _CONVERSE.items()}

    def _less(self, *measures_m: Floats) -> Truth:
        """Sure when every way to measure says so by the margin; possible when any might."""
        leads = np.array([measure[None] - measure[:, None] for measure in measures_m])
        return Truth(np.asarray(leads.min(0) > MARGIN_M), (leads > -_TIE_M).any(0) & self._others)

    def _along(self, order: Truth, *, axis: int) -> Truth:
        """Sure only within 45 degrees of the axis, and past the landmark's edge."""
        offset = np.abs(self._centre[:, None] - self._centre[None])
        is_past = self._centre[:, None, axis] < self._low[None, :, axis]
        return Truth(order.sure & is_past & (offset[..., axis] > offset[..., 1 - axis]), order.possible)

    def _bigger(self) -> Truth:
        volume, length = (size[:, None] / size[None] for size in (self._sizes.prod(1), self._sizes.max(1)))
        return Truth((volume > 2) & (length > 1.2), ((volume > 0.85) | (length > 0.95)) & self._others)

    def _taller(self) -> Truth:
        """Sure only between things that stand on the table, since a lying bottle may be called tall."""
        standing = np.array([placement.is_upright for placement in self._placements], bool) & (self._low[:, 2] < _TIE_M)
        heights = self._less(-self._high[:, 2], self._low[:, 2] - self._high[:, 2], -self._sizes[:, 2])
        return Truth(heights.sure & standing[:, None] & standing[None], heights.possible)

    def _gaps_m(self) -> Floats:
        """Between surfaces; infinite where that is more than any relation cares about."""
        gaps = np.full(self._others.shape, np.inf)
        apart = np.maximum(self._low[:, None] - self._high[None], self._low[None] - self._high[:, None]).clip(0)
        trees = [KDTree(cloud) for cloud in self._clouds]
        for i, j in np.argwhere(np.triu(np.linalg.norm(apart, axis=2) < NEXT_TO_M[1], 1)):
            facing = self._clouds[j][np.argsort(trees[i].query(self._clouds[j][::12])[0])[:3] * 12]
            nearest = trees[j].query(facing, k=30)[1].ravel()
            gaps[i, j] = gaps[j, i] = trees[i].query(self._clouds[j][nearest])[0].min()
        return gaps

    def _inside(self) -> Truth:
        shares = np.reshape([[_share_in(a, b) for b in self._placements] for a in self._placements], self._others.shape)
        deep = np.array([_depth_of_hollow_m(placement) > _DEEP_VESSEL_M for placement in self._placements], bool)
        above = self._low[:, None, 2] > self._low[None, :, 2] + 0.001
        return Truth((shares > 0.3) & deep[None] & above, (shares > 0.02) & self._others)

    def _on(self, gaps_m: Floats, inside: Truth) -> Truth:
        """Sure when the subject is off the table and its middle lies over the landmark, which it touches."""
        low, high, centre = self._low, self._high, self._centre
        overlap = ((low[:, None, :2] < high[None, :, :2]) & (high[:, None, :2] > low[None, :, :2])).all(2)
        is_higher = (centre[:, None, 2] > centre[None, :, 2]) | (low[:, None, 2] > low[None, :, 2] + 0.002)
        possible = overlap & is_higher & self._others
        over = (np.abs(centre[:, None, :2] - centre[None, :, :2]) < 0.35 * (high - low)[None, :, :2]).all(2)
        rests_high = low[:, None, 2] > np.maximum(high[None, :, 2] - _DEEP_VESSEL_M, low[None, :, 2] + 0.003)
        sure = possible & over & rests_high & (gaps_m < _CONTACT_M) & ~inside.sure
        return Truth(sure & (centre[:, None, 2] > centre[None, :, 2]), possible | inside.possible)


def _depth_of_hollow_m(vessel: Placement) -> float:
    cavity = vessel.item.body.cavity
    return cavity.rim_m - cavity.floor_m if cavity and vessel.is_upright else 0.0


def _share_in(thing: Placement, vessel: Placement) -> float:
    """The share of the thing's surface that is in the vessel's hollow."""
    if not (cavity := vessel.item.body.cavity):
        return 0.0
    points = (thing.points_m[::20] - vessel.origin_m) @ vessel.rotation.as_matrix()
    within = np.linalg.norm(points[:, :2] - cavity.centre_m, axis=1) < cavity.radius_m
    return float((within & (points[:, 2] > cavity.floor_m - 0.002) & (points[:, 2] < cavity.rim_m)).mean())
