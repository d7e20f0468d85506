"""The depth image as points over the table, and what the camera could not see."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Bools, Floats, Ints
from whichone.base.errors import NeedsDepthError
from whichone.base.poses import rigid
from whichone.frames import Camera
from whichone.manipulation.table_poses import support_of
from whichone.perception.objects import SceneObject
from whichone.perception.support import Support
from whichone.perception.view import View

NOBODY = -1
"""The owner of points in no object's mask."""

_POINT_SPACING_M = 0.003
_FLYING_STEP_M = 0.015
_MASK_SLACK = 3
"""In sampled pixels."""
_BOX_SLACK_M = 0.012
_TABLE_NOISE_M = (0.003, 0.012)
_MOST_SWELLING_M = 0.006
_UNKNOWN_M = np.float32(1e6)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_NEAREST_M = 0.2
_RING = 15
_SURFACE_DEPTH_M = 0.01
_HOLE_DOUBT = 0.5
_AT_THE_LENS_M = 1e-3


@dataclass(frozen=True, eq=False)
class Cloud:
    """All that rises from the table, segmented or not, in table coordinates."""

    points_m: Floats
    owners: Ints
    """Each point's index in `view.objects`, or NOBODY."""
    ground_m: float
    """The table's height round the target: sensors bend a table by as much as a pen is thick."""
    swelling_m: float
    """By how much noise may make an object look wider than it is."""
    depth_m: Floats
    camera: Camera
    support: Support

    def hidden(self, points_m: Floats) -> Floats:
        """For points (..., 3): 0 where the camera saw empty space, 1 behind a surface, between where it saw nothing."""
        behind_m = self.behind_surface_m(points_m)
        return np.where(np.isnan(behind_m), _HOLE_DOUBT, behind_m > _SURFACE_DEPTH_M)

    def behind_surface_m(self, points_m: Floats) -> Floats:
        """How far each point lies behind what the camera saw in its direction; NaN where there is no reading."""
        return behind_surface_m(self.support.to_camera(points_m), self.depth_m, self.camera)


def behind_surface_m(in_camera_m: Floats, depth_m: Floats, camera: Camera) -> Floats:
    """As the method of `Cloud`, for points in the optical frame."""
    in_camera_m = np.maximum(in_camera_m, np.array([-np.inf, -np.inf, _AT_THE_LENS_M], in_camera_m.dtype))
    pixels = np.rint(camera.project(in_camera_m)).astype(int)
    inside = np.clip(pixels, 0, np.array(depth_m.shape[::-1]) - 1)
    surface_m = depth_m[inside[..., 1], inside[..., 0]]
    return np.where((pixels == inside).all(-1) & (surface_m > 0), in_camera_m[..., 2] - surface_m, np.nan)


def cloud_around(view: View, index: int) -> Cloud:
    """The whole depth image, sampled a few millimetres apart at the distance of object `index`."""
    support, depth_m, camera, target = support_of(view), view.frame.depth_m, view.frame.camera, view.objects[index]
    if depth_m is None or camera is None or target.position_m is None:
        raise NeedsDepthError(f"object {target.id} has no position; give a frame with depth on it")
    if (robot := view.bodies.robot_mask) is not None:  # The arm will have moved, and hides what is behind it.
        depth_m = depth_m * ~cv2.dilate(robot.astype(np.uint8), _NEIGHBOURS, iterations=_MASK_SLACK).view(bool)
    stride = max(1, round(_POINT_SPACING_M * camera.fx / max(target.position_m[2], _NEAREST_M)))
    owners = _owners(view, index)[::stride, ::stride]
    sampled_m: Floats = cv2.medianBlur(depth_m, 3)[::stride, ::stride].astype(np.float32)
    sampled_m = _mended(np.where(_flying(sampled_m), 0, sampled_m), owners != NOBODY)
    rays, to_table = _rays(camera, sampled_m.shape, stride), support.camera_to_table.astype(np.float32)
    heights_m = sampled_m * (rays.reshape(-1, 3) @ to_table[2, :3]).reshape(sampled_m.shape) + to_table[2, 3]

    # Masks often stop short of an edge, so the target also gets the free pixels near it.
    on_target, usable = owners == index, sampled_m > 0
    owners[
        cv2.dilate(on_target.view(np.uint8), _NEIGHBOURS, iterations=_MASK_SLACK).view(bool) & (owners == NOBODY)
    ] = index
    around = tuple(slice(max(side.start // stride - _RING, 0), side.stop // stride + _RING) for side in target.window)
    ground_m, noise_m = _ground(heights_m[around][usable[around] & (owners[around] == NOBODY)])
    heights_m -= ground_m
    rows, columns = np.nonzero(usable & ((heights_m > noise_m) | (on_target & (heights_m > noise_m / 2))))
    points_m = support.to_table(rays[rows, columns] * sampled_m[rows, columns, None])
    owners = owners[rows, columns]
    owners[(owners == index) & ~in_box(points_m, target, support)] = NOBODY

    # The sensor looks through glass, so its box stands in for it, and all space within its outline is unseen.
    ghosts = {i: _box_points(o, support) for i, o in enumerate(view.objects) if o.size_m and not o.position_reliable}
    for ghost in ghosts:
        depth_m = np.where(view.objects[ghost].mask, _AT_THE_LENS_M, depth_m)
    points_m = np.concatenate([points_m, *ghosts.values()])
    owners = np.concatenate([owners, *(np.full(len(ghost), i) for i, ghost in ghosts.items())])
    return Cloud(
        points_m.astype(np.float32),
        owners,
        ground_m,
        min(noise_m - _TABLE_NOISE_M[0], _MOST_SWELLING_M),
        depth_m,
        camera,
        support,
    )


def box_to_table(thing: SceneObject, support: Support) -> Floats:
    """The 4x4 pose of an object's 3D box in table coordinates."""
    rotation = Rotation.from_quat(thing.orientation_xyzw).as_matrix()
    return support.camera_to_table @ rigid(rotation, np.array(thing.position_m))


@lru_cache(maxsize=4)
def _rays(camera: Camera, shape: tuple[int, int], stride: int) -> Floats:
    """The point at depth 1 of every sampled pixel."""
    rows, columns = np.indices(shape, float) * stride
    return camera.unproject(columns, rows, np.ones(shape)).astype(np.float32)


def _owners(view: View, index: int) -> Ints:
    """An owner for each pixel; where masks overlap, object `index` wins."""
    owners = np.full(view.frame.shape, NOBODY, np.int16)
    for owner, thing in [*enumerate(view.objects), (index, view.objects[index])]:
        owners[thing.window][thing.mask_in_box] = owner
    return owners


def _mended(depth_m: Floats, on_object: Bools) -> Floats:
    """Sensors miss the steep margin of an object, which then seems too narrow; it takes the depth next to it."""
    holes = on_object & (depth_m == 0)
    known_m = np.where(on_object & ~holes, depth_m, _UNKNOWN_M)
    for _ in range(_MASK_SLACK):
        np.copyto(known_m, cv2.erode(known_m, _NEIGHBOURS), where=holes & (known_m == _UNKNOWN_M))
    return np.where(holes & (known_m < _UNKNOWN_M), known_m, depth_m)


def _flying(depth_m: Floats) -> Bools:
    """Readings on a ramp between a near and a far surface, which mix the two and lie on neither."""
    flying = np.zeros(depth_m.shape, bool)
    for depths, flags in ((depth_m, flying), (depth_m.T, flying.T)):
        steps = np.diff(depths, axis=0)
        rising, falling = steps > _FLYING_STEP_M, steps < -_FLYING_STEP_M
        ramp = ((rising[1:] & rising[:-1]) | (falling[1:] & falling[:-1])).view(np.uint8)
        # A long ramp is a true surface, seen at a slant.
        flags[1:-1] |= cv2.morphologyEx(ramp, cv2.MORPH_TOPHAT, np.ones((3, 1), np.uint8)).view(bool)
    return flying


def _ground(heights_m: Floats) -> tuple[float, float]:
    """The table's height, and how far above it the sensor's noise reaches."""
    least_m, most_m = _TABLE_NOISE_M
    heights_m = heights_m[np.abs(heights_m) < most_m]
    if not len(heights_m):
        return 0.0, most_m
    ground_m = float(np.median(heights_m))
    # Five median deviations are over three standard ones.
    return ground_m, float(np.clip(5 * np.median(np.abs(heights_m - ground_m)), least_m, most_m))


def box_corners(sides_m: ArrayLike, to_table: Floats) -> Floats:
    """The eight corners of a box that is centred on the origin of the pose `to_table`."""
    return np.array(list(product((-0.5, 0.5), repeat=3))) * sides_m @ to_table[:3, :3].T + to_table[:3, 3]


def footprint_m2(points_m: Floats) -> float:
    """The area of the points' hull, seen from above."""
    return cv2.contourArea(cv2.convexHull(np.ascontiguousarray(points_m[:, :2])))


def in_box(points_m: Floats, thing: SceneObject, support: Support) -> Bools:
    box = box_to_table(thing, support)
    return (np.abs((points_m - box[:3, 3]) @ box[:3, :3]) < np.array(thing.size_m) / 2 + _BOX_SLACK_M).all(axis=1)


def _box_points(thing: SceneObject, support: Support) -> Floats:
    box = box_to_table(thing, support)
    sides = [np.linspace(-side / 2, side / 2, min(int(side / 0.01) + 2, 20)) for side in np.array(thing.size_m)]
    return np.array(list(product(*sides))) @ box[:3, :3].T + box[:3, 3]
