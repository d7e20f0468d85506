"""Where to put an object down: on the table, on another object or in it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.base.poses import Pose, rigid
from whichone.language import refusals
from whichone.manipulation.cloud import Cloud, box_corners, box_to_table, cloud_around
from whichone.manipulation.grasp import Grasp
from whichone.manipulation.ranking import Ranking, Refusal
from whichone.manipulation.table_map import MAP_CELL_M, TableMap
from whichone.manipulation.table_poses import poses_from_table
from whichone.perception.view import View

_MOST_PLACEMENTS = 5
_SAME_PLACE_M = 0.04
_LEAST_FIT = 0.2
_MARGIN_M = 0.01
_WANTED_ROOM_M = 0.03
_RELEASE_GAP_M = 0.003
_LONGEST_DROP_M = 0.05
_LEVEL_M = 0.012
_SAFE_HEIGHT_M = 0.015
"""Bumps lower than this are taken for noise unless they belong to an object."""


@dataclass(frozen=True)
class Placement:
    """One free pose for an object that is to be put down."""

    pose: Pose
    """Of the object's 3D box when it is let go. The object is moved without being turned."""
    pose_in_camera: Pose = field(repr=False)
    shift_m: tuple[float, float, float]
    """From where the object is now, in the frame of `pose`."""
    quality: float

    def release_pose(self, grasp: Grasp) -> Pose:
        """Where the fingertips open, for the object held by `grasp`."""
        return Pose.from_matrix(rigid(np.eye(3), self.shift_m) @ grasp.pose.matrix, frame=self.pose.frame)


class Placements(Ranking[Placement]):
    """The places for one object."""


def plan_placement(
    view: View, index: int, fit: Callable[[Floats], Floats], *, grasp: Grasp | None = None
) -> Placements:
    """Free places on the table for `view.objects[index]`.

    `fit` scores (n, 3) table positions of the object's centre from 0 to 1. With `grasp`, its gripper fits there too.
    """
    if (refusal := _without_depth(view, index)) is not None:
        return refusal
    cloud = cloud_around(view, index)
    table, (body_m, *gripper_m) = TableMap.without(view, index, cloud), _carried_boxes(view, index, cloud, grasp)
    heights_m = np.where(table.heights_m > _SAFE_HEIGHT_M, table.heights_m, 0)
    free = ~table.most_under(table.taken | (heights_m > 0), body_m, margin_m=_MARGIN_M).astype(bool)
    for part_m in gripper_m:
        free &= table.most_under(heights_m, part_m, margin_m=_MARGIN_M) <= np.maximum(part_m[:, 2].min(), 0)
    room_m = cv2.distanceTransform(free.view(np.uint8), cv2.DIST_L2, 3)[free] * MAP_CELL_M
    unseen = table.mean_under(cloud.hidden(table.places_m), body_m)[free]
    centres_m = table.places_m[free] + (0, 0, body_m[:, 2].mean() + _RELEASE_GAP_M)
    fits = fit(centres_m) if len(centres_m) else np.empty(0)
    quality = (fits >= _LEAST_FIT) * fits * (1 - 0.5 * unseen) * (1 - 0.5 * np.exp(-room_m / _WANTED_ROOM_M))
    return _best(view, index, cloud, centres_m, quality, refusals.NO_FREE_PLACE)


def plan_placement_on_level(
    view: View, index: int, host: int, fit: Callable[[Floats], Floats], *, grasp: Grasp | None = None
) -> Placements:
    """Free places on the fixture `view.objects[host]`, whose surface is the view's support; the nearest first."""
    fixture, thing = view.objects[host], view.objects[index]
    if not (fixture.support and fixture.support.seen):
        return Placements(reason=Refusal.NO_ROOM, explanation=refusals.no_room_at(fixture.id, inside=False))
    now_m = fixture.support.to_table(np.array(thing.position_m))
    view = replace(view, objects=tuple(one for one in view.objects if one is not fixture))

    def nearness(places_m: Floats) -> Floats:
        return fit(places_m) * (0.5 + 0.5 * np.exp(-np.linalg.norm(places_m - now_m, axis=1)))

    return plan_placement(view, view.index_of(thing), nearness, grasp=grasp)


def plan_placement_on(
    view: View,
    index: int,
    host: int,
    *,
    inside: bool = False,
    grasp: Grasp | None = None,
    fit: Callable[[Floats], Floats] | None = None,
) -> Placements:
    """Places for `view.objects[index]` on the level top of `view.objects[host]`, or `inside` it, below its rim."""
    if host == index:
        raise InputError(f"object {view.objects[index].id} cannot be put on itself; name another object")
    if (refusal := _without_depth(view, index, host)) is not None:
        return refusal
    cloud = cloud_around(view, index)
    table, (body_m, *gripper_m) = TableMap.without(view, index, cloud), _carried_boxes(view, index, cloud, grasp)
    host_box, host_size_m = box_to_table(view.objects[host], cloud.support), np.array(view.objects[host].size_m)
    host_heights_m = table.highest(cloud.points_m[cloud.owners == host])
    rest_m = table.most_under(table.heights_m, body_m)
    if inside:
        holds = rest_m < host_heights_m.max() - _LEVEL_M
    else:
        lowest_m = -table.most_under(-host_heights_m, body_m * 0.6)
        holds = (lowest_m > 0) & (rest_m - lowest_m < _LEVEL_M)
    lift_m = np.max(
        [rest_m, *(table.most_under(table.heights_m, part_m) - part_m[:, 2].min() for part_m in gripper_m)], axis=0
    )
    off_centre = np.linalg.norm(
        ((table.places_m - host_box[:3, 3]) @ host_box[:3, :2]) / (host_size_m[:2] / 2), axis=-1
    )
    free = holds & (off_centre < 0.8) & (lift_m < rest_m + _LONGEST_DROP_M)
    centres_m = table.places_m[free]
    centres_m[:, 2] = lift_m[free] + body_m[:, 2].mean() + _RELEASE_GAP_M
    lowness = np.exp(-inside * (rest_m[free] - rest_m[free].min(initial=np.inf)) / _WANTED_ROOM_M)
    fits = fit(centres_m) if fit else 1.0
    quality = (1 - off_centre[free]) * lowness * fits * (fits >= _LEAST_FIT)
    return _best(view, index, cloud, centres_m, quality, refusals.no_room_at(view.objects[host].id, inside=inside))


def _without_depth(view: View, *indices: int) -> Placements | None:
    for thing in (view.objects[index] for index in indices):
        if view.support is None or thing.position_m is None:
            return Placements(reason=Refusal.NO_DEPTH, explanation=refusals.no_depth_on(thing.id))
        if not thing.position_reliable:
            return Placements(reason=Refusal.UNRELIABLE_DEPTH, explanation=refusals.unreliable_depth_on(thing.id))
    return None


def _carried_boxes(view: View, index: int, cloud: Cloud, grasp: Grasp | None) -> list[Floats]:
    """Corners of the object and of the gripper's parts, measured from the middle of the object's underside."""
    thing = view.objects[index]
    boxes_m = [box_corners(np.array(thing.size_m), box_to_table(thing, cloud.support))]
    if not isinstance(grasp, Grasp | None):
        raise InputError(f"grasp is a {type(grasp).__name__}; give the one that you use, such as scene.grasps(...)[0]")
    if grasp is not None:
        to_table = cloud.support.camera_to_table @ grasp.pose_in_camera.matrix
        for sides_m, back_m in grasp.gripper.parts(grasp.opening_m):
            boxes_m.append(box_corners(sides_m, to_table @ rigid(np.eye(3), (0, 0, -back_m))))
    foot_m = np.array([*boxes_m[0][:, :2].mean(axis=0), boxes_m[0][:, 2].min()])
    return [corners_m - foot_m for corners_m in boxes_m]


def _best(view: View, index: int, cloud: Cloud, centres_m: Floats, quality: Floats, why_none: str) -> Placements:
    box = box_to_table(view.objects[index], cloud.support)
    now, _ = poses_from_table(box, view.frame, cloud.support)
    placements: list[Placement] = []
    while quality.any() and len(placements) < _MOST_PLACEMENTS:
        best = quality.argmax()
        pose, in_camera = poses_from_table(rigid(box[:3, :3], centres_m[best]), view.frame, cloud.support)
        shift_m = tuple(np.subtract(pose.position_m, now.position_m).tolist())
        placements.append(Placement(pose, in_camera, shift_m, float(quality[best])))
        quality = quality * (np.linalg.norm(centres_m - centres_m[best], axis=1) > _SAME_PLACE_M)
    return Placements(tuple(placements)) if placements else Placements(reason=Refusal.NO_ROOM, explanation=why_none)
