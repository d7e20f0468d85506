"""Where a suction cup would seal on an object, and bear its weight."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Bools, Floats, unit
from whichone.language import refusals
from whichone.manipulation.cloud import Cloud
from whichone.manipulation.grasp import GraspKind, Grasps
from whichone.manipulation.gripper import SuctionCup
from whichone.manipulation.quality import LEAST_QUALITY
from whichone.manipulation.ranking import Refusal
from whichone.manipulation.target import MOST_GRASPS, SAME_PLACE_M, Target
from whichone.manipulation.turns import heads_in

_MOST_CONTACTS = 400
_MOST_NEIGHBOURS = 96
_LIP = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_LIP_MARGIN_M = 0.003
_OFF_THE_SURFACE_M = 0.012
"""Along the line of sight. Where the lip is further than this from what was seen, it hangs over an edge or a hole."""
_STEEPEST = np.cos(np.radians(100))
_LEAST_RISE_M = 0.005
_TIPPING_RADII = 4
_WAY_M = 0.25
_BEND = np.radians(15)
"""The bellows let a cup come this far from square."""


@dataclass(frozen=True, eq=False)
class Contacts:
    """In table coordinates, best first."""

    places_m: Floats
    turns: Floats
    """(n, 3, 3); the last column is the approach."""
    quality: Floats

    def select(self, chosen: Bools) -> "Contacts":
        return Contacts(self.places_m[chosen], self.turns[chosen], self.quality[chosen])


def plan_suction(target: Target, cup: SuctionCup) -> Grasps:
    contacts = _contacts(target.seen_m, target.cloud, target.balance_point_m, cup)
    contacts = contacts.select(target.may_touch(contacts.places_m))
    if not len(contacts.quality):
        return Grasps(reason=Refusal.NO_SEAL, explanation=refusals.no_seal(cup.radius_m))
    contacts = _with_bent_bellows(contacts)
    contacts = contacts.select(_clears_the_table(contacts, cup))
    if roof := target.roof:
        contacts = contacts.select(heads_in(contacts.turns[..., 2], roof.inward))
    obstacles_m, left = np.concatenate([target.whole_m, target.obstacles_m]), np.ones(len(contacts.quality), bool)
    chosen: list[int] = []
    while left.any() and len(chosen) < MOST_GRASPS:
        place_m, turn = contacts.places_m[best := int(left.argmax())], contacts.turns[best]
        left[best] = False
        if not _in_the_way(place_m, turn[:, 2], obstacles_m, cup).any():
            chosen.append(best)
            left &= np.linalg.norm(contacts.places_m - place_m, axis=1) > SAME_PLACE_M
    if chosen:
        holds = [(0.0, 0.0, float(contacts.quality[best]), GraspKind.SUCTION) for best in chosen]
        return Grasps(tuple(target.grasps(contacts.turns[chosen], contacts.places_m[chosen], cup, holds)))
    ways = zip(contacts.places_m[:MOST_GRASPS], contacts.turns[..., 2], strict=False)
    return target.blocked([_in_the_way(*way, target.surroundings[0], cup) for way in ways])


def _contacts(target_m: Floats, cloud: Cloud, mass_centre_m: Floats, cup: SuctionCup) -> Contacts:
    """On the seen points of the target, whatever may be in the way."""
    surface = KDTree(target_m)
    places_m, turns = _tangent_planes(target_m[:: 1 + len(target_m) // _MOST_CONTACTS], surface, cloud, cup)
    quality = _seal(places_m, turns, surface, cloud, cup) * _wrench(places_m, turns[..., 2], mass_centre_m, cup)
    # The sensor looks through a whisk or scissors, and shows the table inside their masks.
    quality *= places_m[:, 2] - cloud.ground_m > _LEAST_RISE_M + cloud.swelling_m
    best = np.argsort(-quality, kind="stable")[: np.count_nonzero(quality >= LEAST_QUALITY)]
    return Contacts(places_m[best], turns[best], quality[best])


def _with_bent_bellows(contacts: Contacts) -> Contacts:
    """Steep faces are also approached from higher up, which lifts the wrist over the table and over neighbours."""
    steep = contacts.select(-contacts.turns[:, 2, 2] < np.cos(_BEND))
    if not len(steep.quality):
        return contacts
    bends = Rotation.from_rotvec(_BEND * unit(np.cross(steep.turns[..., 2], (0, 0, -1)))).as_matrix()
    quality = np.concatenate([contacts.quality, steep.quality / 2])
    order = np.argsort(-quality, kind="stable")
    places_m, turns = np.vstack([contacts.places_m, steep.places_m]), np.vstack([contacts.turns, bends @ steep.turns])
    return Contacts(places_m[order], turns[order], quality[order])


def _in_the_way(place_m: Floats, approach: Floats, points_m: Floats, cup: SuctionCup) -> Bools:
    """The points that the tube or the wrist would meet on their straight way in."""
    back_m = (place_m - points_m) @ approach
    off_axis_m2 = ((points_m - place_m) ** 2).sum(axis=1) - back_m**2
    radius_m = np.where(back_m < cup.tube_length_m, max(cup.tube_width_m / 2, cup.radius_m), cup.wrist_width_m / 2)
    return (back_m > _OFF_THE_SURFACE_M) & (back_m < cup.tube_length_m + _WAY_M) & (off_axis_m2 < radius_m**2)


def _clears_the_table(contacts: Contacts, cup: SuctionCup) -> Bools:
    approaches, heights_m = contacts.turns[..., 2], contacts.places_m[:, 2]
    across = np.linalg.norm(approaches[:, :2], axis=1)
    wrist_m = heights_m - cup.tube_length_m * approaches[:, 2] - across * cup.wrist_width_m / 2
    return np.minimum(heights_m - across * cup.tube_width_m / 2, wrist_m) > 0


def _tangent_planes(seeds_m: Floats, surface: KDTree, cloud: Cloud, cup: SuctionCup) -> tuple[Floats, Floats]:
    """Each seed moved onto the plane that fits the surface under the cup, and that plane's axes."""
    distances_m, near = surface.query(seeds_m, min(_MOST_NEIGHBOURS, surface.n))
    weights = (distances_m < cup.radius_m + _LIP_MARGIN_M)[..., None]
    middles_m = (surface.data[near] * weights).sum(axis=1) / weights.sum(axis=1)
    offsets_m = (surface.data[near] - middles_m[:, None]) * weights
    normal, _, along = np.linalg.eigh(offsets_m.transpose(0, 2, 1) @ offsets_m)[1].transpose(2, 0, 1)
    sight = seeds_m - cloud.support.camera_to_table[:3, 3]
    approach = normal * np.where((normal * sight).sum(axis=1, keepdims=True) > 0, 1, -1)
    places_m = seeds_m + approach * ((middles_m - seeds_m) * approach).sum(axis=1, keepdims=True)
    return places_m, np.stack([along, np.cross(approach, along), approach], axis=2)


def _seal(places_m: Floats, turns: Floats, surface: KDTree, cloud: Cloud, cup: SuctionCup) -> Floats:
    """The lip must lie on the object all round, and nearly in one plane: it does on a ball, and not on a pen."""
    circle = np.c_[np.cos(_LIP), np.sin(_LIP)] @ turns[..., :2].transpose(0, 2, 1)
    lip_m, beyond_m = (places_m[:, None] + (cup.radius_m + more_m) * circle for more_m in (0, _LIP_MARGIN_M))
    is_borne = np.abs(cloud.behind_surface_m(beyond_m)) < _OFF_THE_SURFACE_M
    is_on_the_object = surface.query(lip_m)[0] < _OFF_THE_SURFACE_M / 2
    # From crest to trough. It is taken from the spread, which a stray reading changes little.
    facing = (unit(places_m - cloud.support.camera_to_table[:3, 3]) * turns[..., 2]).sum(axis=1)
    waves_m = 2 * facing * np.nan_to_num(cloud.behind_surface_m(lip_m)).std(axis=1)
    return (is_borne & is_on_the_object).all(axis=1) * np.maximum(1 - (waves_m / cup.flex_m) ** 2, 0)


def _wrench(places_m: Floats, approaches: Floats, mass_centre_m: Floats, cup: SuctionCup) -> Floats:
    """Weight that hangs beside the cup peels it off, and on a steep face only friction holds."""
    lever_m, upright = np.linalg.norm((mass_centre_m - places_m)[:, :2], axis=1), -approaches[:, 2]
    return np.exp(-lever_m / (_TIPPING_RADII * cup.radius_m)) * (0.5 + 0.5 * upright) * (upright > _STEEPEST)
