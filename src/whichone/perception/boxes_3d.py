"""From an object's pixels to its cleaned points and its oriented 3D box."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TypeVar

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats
from whichone.frames import Camera, Frame
from whichone.perception.cloud import depth_and_camera, points_at
from whichone.perception.factors import Factors
from whichone.perception.footprints import MIN_SIDE_M, Footprint
from whichone.perception.geometry import Geometry
from whichone.perception.objects import Fixture, FixtureKind, SceneObject
from whichone.perception.resting import beneath
from whichone.perception.support import Support
from whichone.perception.surfaces import MIN_POINTS, surface_points

Thing = TypeVar("Thing", bound=SceneObject)

MIN_RISE_M = 0.003
"""What rises less than this over the surface around it is a sheet, or glass through which the table was measured."""
MIN_COVERAGE = 0.35
"""The share of an object's pixels that must have a reading for its position to count as reliable."""
_FLUSH_M = 0.006
_SURE = 0.9


@dataclass(frozen=True, eq=False)
class _Solid:
    """An upright box in table coordinates."""

    footprint: Footprint
    bottom_m: float
    top_m: float
    points_m: Floats
    reliable: bool


def with_3d_boxes(
    objects: Sequence[SceneObject], frame: Frame, main: Support, factors: Factors, fixtures: Sequence[Fixture] = ()
) -> list[SceneObject]:
    """The objects with their 3D fields filled in, and with what each rests on."""
    solids, supports, as_seen = [], [], []
    for thing in objects:
        points, coverage = surface_points(_without_surer_ones(thing, objects), frame, main)
        fixture, support = beneath(thing, points, fixtures, main)
        solids.append(_solid(thing, points - (0, 0, support.height_over(main)), coverage, frame, support))
        supports.append(support)
        as_seen.append(_placed(replace(thing, rests_on=fixture, support=support), solids[-1], support))
    rests_on = Geometry.of(as_seen, main, factors).rests_on
    placed: dict[int, SceneObject] = {}
    # From the bottom up, so that no two objects rest on each other.
    for index in sorted(range(len(solids)), key=lambda one: solids[one].bottom_m):
        thing, solid, support = as_seen[index], solids[index], supports[index]
        below = [other for other in placed if rests_on[index, other]]
        if below:
            solid = _without_strip_of(solids[below[-1]], solid)
        if support.seen:
            solid = replace(solid, bottom_m=_underside_m(solid, list(compress(solids, rests_on[index]))))
        is_in_the_air = (
            solid.bottom_m > 0 and not (thing.fixture and thing.fixture.kind is FixtureKind.CONTAINER) and support.seen
        )
        lower = placed[below[-1]] if below else None if is_in_the_air else thing.rests_on
        placed[index] = _placed(replace(thing, rests_on=lower), solid, support)
    return [placed[index] for index in range(len(solids))]


def _without_surer_ones(thing: SceneObject, objects: Sequence[SceneObject]) -> SceneObject:
    """The outline of a tray or a cupboard often takes in what stands there, which would then seem sunk in it."""
    own, most = thing.mask_in_box.copy(), np.count_nonzero(thing.mask_in_box) / 2
    for other in objects:
        if other.objectness > max(thing.objectness, _SURE) and np.count_nonzero(other.mask_in_box) < most:
            own &= ~other.mask_over(thing.box)
    return replace(thing, mask_in_box=own) if np.count_nonzero(own) > most else thing


def _solid(thing: SceneObject, points: Floats, coverage: float, frame: Frame, support: Support) -> _Solid:
    if len(points) < MIN_POINTS or (coverage < MIN_COVERAGE and np.quantile(points[:, 2], 0.7) < 0.01):
        return _from_silhouette(thing, depth_and_camera(frame)[1], support)
    bottom, top = np.quantile(points[:, 2], [0.01, 0.995])
    ground = _ground_height_m(thing, frame, support) if abs(top) < 0.02 else 0.0
    rises = not support.seen or abs(np.quantile(points[:, 2], 0.8) - ground) > MIN_RISE_M
    height_px, width_px = thing.mask_in_box.shape
    if not rises and thing.mask_in_box.mean() > 0.6 and 0.8 < height_px / width_px < 4:
        return _from_silhouette(thing, depth_and_camera(frame)[1], support)
    if support.seen and top > 0 and rises:
        points = _raised(points, ground, top)
    return _Solid(
        Footprint.enclosing(points), float(bottom), float(top), points, bool(rises and coverage >= MIN_COVERAGE)
    )


def _raised(points: Floats, ground_m: float, top_m: float) -> Floats:
    """A mask that is a little too wide takes in a long strip of the surface behind the object."""
    raised = points[:, 2] > ground_m + min(0.006, 0.3 * (top_m - ground_m))
    return points[raised] if raised.sum() >= MIN_POINTS else points


def _without_strip_of(lower: _Solid, solid: _Solid) -> _Solid:
    """For an object that stands on the flat top of another."""
    if not solid.reliable or abs(solid.bottom_m - lower.top_m) > _FLUSH_M:
        return solid
    points = _raised(solid.points_m, solid.bottom_m, solid.top_m)
    return replace(solid, footprint=Footprint.enclosing(points), points_m=points)


def _ground_height_m(thing: SceneObject, frame: Frame, support: Support) -> float:
    """The height of the surface around a low object: sensors bend a table by more than a pen is thick."""
    (x0, y0, x1, y1), (height, width) = thing.box, thing.frame_shape
    rows = np.linspace(max(y0 - 8, 0), min(y1 + 8, height - 1), 24).astype(int)
    columns = np.linspace(max(x0 - 8, 0), min(x1 + 8, width - 1), 24).astype(int)
    ring = np.concatenate(
        [points_at(frame, rows[[0, -1], None], columns), points_at(frame, rows, columns[[0, -1], None])]
    )
    heights = support.to_table(ring[ring[..., 2] > 0])[:, 2]
    heights = heights[np.abs(heights) < 0.015]
    return float(np.median(heights)) if len(heights) else 0.0


def _from_silhouette(thing: SceneObject, camera: Camera, support: Support) -> _Solid:
    """For an object with no depth of its own: an upright cylinder on the support that would fill the same box."""
    x0, y0, x1, y1 = thing.box
    columns, rows = np.array([(x0 + x1) / 2] * 2), np.array([y1, y0], float)
    eye = support.camera_to_table[:3, 3]
    foot_ray, top_ray = support.to_table(camera.unproject(columns, rows, np.ones(2))) - eye
    if top_ray[2] < foot_ray[2]:
        foot_ray, top_ray = top_ray, foot_ray
    range_m = float(np.clip(-eye[2] / min(foot_ray[2], -1e-3), 0.1, 5.0))
    width = max((x1 - x0) / camera.fx * range_m, MIN_SIDE_M)
    foot, onward = eye + foot_ray * range_m, (top_ray - foot_ray)[:2] + 1e-3 * foot_ray[:2]
    centre = foot[:2] + onward / (np.linalg.norm(onward) + 1e-12) * width / 2
    far_side = np.linalg.norm(foot[:2] - eye[:2]) + width
    top = eye[2] + top_ray[2] * far_side / max(np.linalg.norm(top_ray[:2]), 1e-3)
    top = float(np.clip(top, 0.01, 4 * width + 0.01))
    return _Solid(Footprint(centre, np.array([width, width]), 0.0), 0.0, top, np.empty((0, 3)), False)


def _underside_m(solid: _Solid, below: Sequence[_Solid]) -> float:
    """Where the object's underside is: on the support, unless it lies on or in another object."""
    if solid.bottom_m < 0.012:
        return solid.bottom_m if solid.top_m < -0.02 else 0.0
    if below:
        return max(min(max(other.top_m for other in below), solid.bottom_m), 0.0)
    # Far above the table with nothing beneath it: held in a hand, or on a shelf.
    return solid.bottom_m if solid.bottom_m > 0.1 + 2 * solid.footprint.sides_m[0] else 0.0


def _placed(thing: SceneObject, solid: _Solid, support: Support) -> SceneObject:
    thing = replace(
        thing, position_reliable=solid.reliable, points_m=support.to_camera(solid.points_m).astype(np.float32)
    )
    return placed_box(thing, solid.footprint, solid.bottom_m, solid.top_m, support)


def placed_box(thing: Thing, footprint: Footprint, bottom_m: float, top_m: float, support: Support) -> Thing:
    """The thing with this upright box, which is given on the support's axes."""
    height = max(top_m - bottom_m, MIN_SIDE_M)
    position = support.to_camera(np.array([*footprint.centre_m, bottom_m + height / 2]))
    rotation = support.orientation * Rotation.from_rotvec([0, 0, footprint.yaw])
    return replace(
        thing,
        position_m=tuple(position.tolist()),
        size_m=(float(footprint.sides_m[0]), float(footprint.sides_m[1]), height),
        orientation_xyzw=tuple(rotation.as_quat(canonical=True).tolist()),
    )
