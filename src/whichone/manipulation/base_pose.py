"""Where a mobile base should stand to face an object."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from whichone.base.errors import InputError
from whichone.base.poses import Pose, rigid
from whichone.manipulation.cloud import box_to_table, cloud_around
from whichone.manipulation.table_poses import poses_from_table, robot_on_table
from whichone.perception.view import View

_LONGEST_M = 10.0
_TURNS = np.radians(sorted(range(-90, 91, 10), key=abs))
_EXTRA_DISTANCES_M = np.arange(0, 2.0, 0.05)
_LOWEST_OBSTACLE_M = 0.03
_LOWEST_TABLE_M = 0.15


@dataclass(frozen=True)
class BasePose:
    """Where a mobile base should stand."""

    pose: Pose
    """x points at the object and z up. It is as high as the robot's base, or as the camera without extrinsics."""
    pose_in_camera: Pose = field(repr=False)
    distance_m: float
    """Level distance to the object's centre: the stand-off, or more where nothing that near is free."""


def plan_base_pose(view: View, index: int, *, stand_off_m: float = 0.7, robot_radius_m: float = 0.25) -> BasePose:
    """The free place at the stand-off that is most nearly on the robot's straight way to `view.objects[index]`."""
    for name, value in (("stand_off_m", stand_off_m), ("robot_radius_m", robot_radius_m)):
        if not 0 < value <= _LONGEST_M:
            raise InputError(f"{name} is {value}; give metres, above 0 and up to {_LONGEST_M}")
    cloud = cloud_around(view, index)
    goal_m, robot_m = box_to_table(view.objects[index], cloud.support)[:2, 3], robot_on_table(view.frame, cloud.support)
    back_x, back_y = robot_m[:2] - goal_m
    bearings, distances_m = np.meshgrid(np.arctan2(back_y, back_x) + _TURNS, stand_off_m + _EXTRA_DISTANCES_M)
    bearings, distances_m = bearings.ravel(), distances_m.ravel()
    places_m = goal_m + distances_m[:, None] * np.stack([np.cos(bearings), np.sin(bearings)], axis=1)

    obstacles_m = cloud.points_m[cloud.points_m[:, 2] > _LOWEST_OBSTACLE_M][::4, :2]
    obstacles_m = obstacles_m[np.linalg.norm(obstacles_m - robot_m[:2], axis=1) > robot_radius_m]  # not its own body
    room_m, _ = KDTree(obstacles_m).query(places_m, distance_upper_bound=2 * robot_radius_m)
    if robot_m[2] < -_LOWEST_TABLE_M:  # The support is a table and not the floor that the base drives on.
        room_m = np.minimum(room_m, cloud.support.beyond_outline_m(places_m))
    best = np.minimum(room_m, robot_radius_m).argmax()

    facing = Rotation.from_euler("z", bearings[best] + np.pi).as_matrix()
    poses = poses_from_table(rigid(facing, (*places_m[best], robot_m[2])), view.frame, cloud.support)
    return BasePose(*poses, float(distances_m[best]))
