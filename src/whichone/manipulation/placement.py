"""Where to put an object down: on the table, on another object or in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError
from whichone.base.poses import Pose, rigid
from whichone.language import refusals
from whichone.manipulation.cloud import Cloud, box_corners, box_to_table, cloud_around
from whichone.manipulation.completion import is_hollow
from whichone.manipulation.grasp import Grasp
from whichone.manipulation.load import Load
from whichone.manipulation.ranking import Ranking, Refusal
from whichone.manipulation.roof import Roof, roof_over
from whichone.manipulation.table_map import MAP_CELL_M, TableMap
from whichone.manipulation.table_poses import poses_from_table, support_of
from whichone.manipulation.turns import heads_in
from whichone.perception import Fixture, SceneObject, View

_MOST_PLACEMENTS = 5
_SAME_PLACE_M = 0.04
LEAST_FIT = 0.2
_MARGIN_M = 0.01
_WANTED_ROOM_M = 0.03
_RELEASE_GAP_M = 0.003
_GENTLE_DROP_M, _LONGEST_DROP_M = 0.05, 0.15
_WAY_IN_M = (0.06, 0.12, 0.2)
_LEVEL_M = 0.012
_SAFE_HEIGHT_M = 0.015
"""Bumps lower than this are taken for noise unless they belong to an object."""


@dataclass(frozen=True)
class Placement:
    """One free pose for an object that is to be put down."""

    pose: Pose
    """Of the object's 3D box when it is let go."""
    pose_in_camera: Pose = field(repr=False)
    shift_m: tuple[float, float, float]
    """Of the box's centre from where it is now, in the frame of `pose`."""
    quality: float
    turn_rad: float = 0.0
    """About the upright through that centre, anticlockwise from above; 0 wherever the object fits as it is."""
    drop_m: float = 0.0
    """How far it falls when it is let go, because the gripper cannot go lower."""
    way_out_m: float = 0.0
    """Under a roof, the length of the way in and out along the grasp's approach; 0 in the open."""

    def release_pose(self, grasp: Grasp) -> Pose:
        """Where the fingertips open, for the object held by `grasp`."""
        there = self.pose.matrix
        turn = Rotation.from_rotvec(self.turn_rad * there[:3, 2]).as_matrix()
        motion = rigid(turn, there[:3, 3] - turn @ (there[:3, 3] - self.shift_m))
        return Pose.from_matrix(motion @ grasp.pose.matrix, frame=self.pose.frame)


class Placements(Ranking[Placement]):
    """The places for one object."""


@dataclass(frozen=True, eq=False)
class _Site:
    """The surroundings of the place that was asked for."""

    view: View
    index: int
    cloud: Cloud
    table: TableMap
    roof: Roof | None

    @classmethod
    def at(cls, view: View, index: int, anchor: SceneObject, area_m: Floats | None = None) -> "_Site":
        cloud = cloud_around(view, index)
        top_m = box_to_table(anchor, cloud.support)[:3, 3] + (0, 0, np.array(anchor.size_m)[2] / 2)
        roof = roof_over(top_m, cloud, anchor if isinstance(anchor, Fixture) else anchor.fixture)
        area_m = cloud.support.outline_m if area_m is None else area_m
        return cls(view, index, cloud, TableMap.without(view, index, cloud, area_m, roof), roof)

    def can_enter(self, load: Load, lift_m: Floats) -> Bools:
        """For each cell, whether the load gets there under the roof, coming along its approach."""
        table, parts_m = self.table, [load.outline_m, *load.gripper_m]
        free = np.ones(table.taken.shape, bool)
        if self.roof is None:
            return free
        if load.approach is not None:
            on_the_way_m = [part_m - back_m * load.approach for part_m in parts_m for back_m in _WAY_IN_M]
            free &= table.clearing_m(table.heights_m, on_the_way_m) < lift_m + _SAFE_HEIGHT_M
            parts_m += on_the_way_m
        depths_m = self.roof.depth_m(table.places_m)
        for part_m in parts_m:
            is_under = depths_m + (part_m[:, :2] @ self.roof.inward).max() > 0
            free &= ~is_under | (lift_m + part_m[:, 2].max() + _MARGIN_M < self.roof.height_m)
        return free


_Options = tuple[Floats, Floats, Floats]
"""Places for the object's underside (n, 3), with the quality of each and the drop from it."""


def plan_placement(
    view: View,
    index: int,
    fit: Callable[[Floats], Floats],
    *,
    grasp: Grasp | None = None,
    near: SceneObject | None = None,
) -> Placements:
    """Free places on the view's support for `view.objects[index]`.

    `fit` scores (n, 3) table positions of the object's centre from 0 to 1. With `grasp`, its gripper fits there too.
    `near` is what the place is named by: a roof over that is a roof over the place.
    """
    if (refusal := _without_depth(view, index)) is not None:
        return refusal
    site = _Site.at(view, index, near if near and near.size_m else view.objects[index])
    table, hidden = site.table, site.cloud.hidden(site.table.places_m)
    heights_m = np.where(table.heights_m > _SAFE_HEIGHT_M, table.heights_m, 0)

    # The surface may go on where the camera cannot see, so only the middle of the object must be over the seen part.
    taken = table.taken | (heights_m > 0) | (~table.seen & ~np.isnan(site.cloud.behind_surface_m(table.places_m)))

    def options(load: Load) -> _Options:
        free = table.seen & ~table.most_under(taken, load.outline_m, margin_m=_MARGIN_M).astype(bool)
        lift_m = table.clearing_m(np.where(heights_m > 0, heights_m, -1), load.gripper_m, margin_m=_MARGIN_M)
        free &= (lift_m <= 0) & site.can_enter(load, lift_m)
        room_m = cv2.distanceTransform(free.view(np.uint8), cv2.DIST_L2, 3)[free] * MAP_CELL_M
        unseen, places_m = table.mean_under(hidden, load.outline_m)[free], table.places_m[free]
        fits = fit(np.add(places_m, (0, 0, load.half_height_m))) if len(places_m) else np.empty(0)
        quality = (fits >= LEAST_FIT) * fits**2 * (1 - 0.5 * unseen) * (1 - 0.5 * np.exp(-room_m / _MARGIN_M))
        return places_m, quality, np.zeros(len(places_m))

    return _turned_to_fit(site, grasp, options, refusals.NO_FREE_PLACE, near)


def plan_placement_on_level(
    view: View, index: int, host: int, fit: Callable[[Floats], Floats], *, grasp: Grasp | None = None
) -> Placements:
    """Free places on the fixture `view.objects[host]`, whose surface is the view's support; the nearest first."""
    fixture, thing = view.objects[host], view.objects[index]
    if not (fixture.support and fixture.support.seen):
        return plan_placement_on(view, index, host, grasp=grasp, fit=fit)
    now_m = fixture.support.to_table(np.array(thing.position_m))
    view = replace(view, objects=tuple(one for one in view.objects if one is not fixture))

    def nearness(places_m: Floats) -> Floats:
        return fit(places_m) * (0.5 + 0.5 * np.exp(-np.linalg.norm(places_m - now_m, axis=1)))

    return plan_placement(view, view.index_of(thing), nearness, grasp=grasp, near=fixture)


def plan_placement_on(
    view: View,
    index: int,
    host: int,
    *,
    inside: bool = False,
    grasp: Grasp | None = None,
    fit: Callable[[Floats], Floats] | None = None,
) -> Placements:
    """Places for `view.objects[index]` on the level top or in the dish of `view.objects[host]`, or `inside` it."""
    if host == index:
        raise InputError(f"object {view.objects[index].id} cannot be put on itself; name another object")
    if (refusal := _without_depth(view, index, host)) is not None:
        return refusal
    bearer = view.objects[host]
    host_box, host_size_m = box_to_table(bearer, support_of(view)), np.array(bearer.size_m)
    site = _Site.at(view, index, bearer, box_corners(host_size_m, host_box)[:, :2])
    table, host_m = site.table, site.cloud.points_m[site.cloud.owners == host]
    host_heights_m, is_dish = table.highest(host_m), len(host_m) > 0 and is_hollow(host_m)
    rim_m = host_heights_m.max()
    off_centre = np.linalg.norm(
        ((table.places_m - host_box[:3, 3]) @ host_box[:3, :2]) / (host_size_m[:2] / 2), axis=-1
    )

    def options(load: Load) -> _Options:
        rest_m = table.clearing_m(table.heights_m, load.layers_m)
        lift_m = np.maximum(rest_m, table.clearing_m(table.heights_m, load.gripper_m, margin_m=MAP_CELL_M))
        if inside:
            # A hand that is wider than a basket lets go over it, but never with the object above the rim.
            holds = (rest_m < rim_m - _LEVEL_M) & (lift_m < np.maximum(rim_m, rest_m + _GENTLE_DROP_M))
        else:
            lowest_m = -table.most_under(-host_heights_m, load.layers_m[0] * 0.6)
            holds = rest_m < rim_m + _LEVEL_M if is_dish else (lowest_m > 0) & (rest_m - lowest_m < _LEVEL_M)
            holds &= lift_m < rest_m + _GENTLE_DROP_M
        free = holds & (off_centre < 0.8) & (lift_m < rest_m + _LONGEST_DROP_M) & site.can_enter(load, lift_m)
        places_m, drops_m = np.c_[table.places_m[free][:, :2], lift_m[free]], (lift_m - rest_m)[free]
        lowness = np.exp(-inside * (rest_m[free] - rest_m[free].min(initial=np.inf)) / _WANTED_ROOM_M)
        fits = fit(np.add(places_m, (0, 0, load.half_height_m))) if fit else 1.0
        quality = (1 - off_centre[free]) * lowness * np.exp(-drops_m / _LONGEST_DROP_M) * fits * (fits >= LEAST_FIT)
        return places_m, quality, drops_m

    return _turned_to_fit(site, grasp, options, refusals.no_room_at(bearer.id, inside=inside), bearer)


def _without_depth(view: View, *indices: int) -> Placements | None:
    for thing in (view.objects[index] for index in indices):
        if view.support is None or thing.position_m is None:
            return Placements(reason=Refusal.NO_DEPTH, explanation=refusals.no_depth_on(thing.id))
        if not thing.position_reliable:
            return Placements(reason=Refusal.UNRELIABLE_DEPTH, explanation=refusals.unreliable_depth_on(thing.id))
    return None


def _turned_to_fit(
    site: _Site, grasp: Grasp | None, options: Callable[[Load], _Options], why_none: str, host: SceneObject | None
) -> Placements:
    """With the least turn that lets the object down gently, or else with that which drops it least."""
    load, roof = Load.of(site.view.objects[site.index], site.cloud.support, grasp), site.roof
    found, why = [], refusals.NOT_FROM_THE_FRONT
    for angle in _angles(site, load, host):
        turned = load.turned(angle)
        if roof and turned.approach is not None and not heads_in(turned.approach, roof.inward):
            continue
        placements, why = tuple(_best(site, turned, angle, *options(turned))), why_none
        if placements and placements[0].drop_m < _GENTLE_DROP_M:
            return Placements(placements)
        found += [placements] if placements else []
    if found:
        return Placements(min(found, key=lambda placements: round(placements[0].drop_m / _LEVEL_M)))
    return Placements(reason=Refusal.NO_ROOM, explanation=why)


def _angles(site: _Site, load: Load, host: SceneObject | None) -> list[float]:
    """None; then those that square the object with the host, or lay it across that; and one that faces a shelf."""
    thing = site.view.objects[site.index]
    own, other = (box_to_table(one, site.cloud.support) for one in (thing, host if host and host.size_m else thing))
    square = np.arctan2(other[1, 0], other[0, 0]) - np.arctan2(own[1, 0], own[0, 0])
    angles = (square + np.pi * np.arange(4) / 4 + np.pi / 2) % np.pi - np.pi / 2
    if site.roof and load.approach is not None:
        angles = np.append(angles, np.angle(complex(*site.roof.inward) * complex(*load.approach[:2]).conjugate()))
    return [0.0, *sorted(angles[np.abs(angles) > np.radians(5)].tolist(), key=abs)]


def _best(
    site: _Site, load: Load, angle: float, places_m: Floats, quality: Floats, drops_m: Floats
) -> Iterator[Placement]:
    frame, support = site.view.frame, site.cloud.support
    box = box_to_table(site.view.objects[site.index], support)
    now, _ = poses_from_table(box, frame, support)
    axes = Rotation.from_euler("z", angle).as_matrix() @ box[:3, :3]
    for number in range(1, _MOST_PLACEMENTS + 1):
        if not quality.any():
            return
        place_m = places_m[best := quality.argmax()]
        centre_m = np.add(place_m, (0, 0, load.half_height_m + _RELEASE_GAP_M))
        pose, in_camera = poses_from_table(rigid(axes, centre_m), frame, support)
        shift_m = tuple(np.subtract(pose.position_m, now.position_m).tolist())
        way_out_m = 0.0
        if site.roof and load.approach is not None:
            way_out_m = site.roof.way_out_m(place_m + load.outline_m, load.approach)
        yield Placement(pose, in_camera, shift_m, float(quality[best]), angle, float(drops_m[best]), way_out_m)
        # Ever further apart, since what keeps an arm from one place often keeps it from the next.
        quality = quality * (np.linalg.norm(places_m - place_m, axis=1) > _SAME_PLACE_M * np.sqrt(number))
