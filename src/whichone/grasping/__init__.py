"""From an object or a region to poses for a robot."""

from whichone.grasping.base_pose import BasePose, plan_base_pose
from whichone.grasping.grasp import Grasp, GraspKind, Grasps
from whichone.grasping.gripper import Gripper
from whichone.grasping.placement import Placement, Placements, plan_placement, plan_placement_on
from whichone.grasping.planner import plan_grasps
from whichone.grasping.pose import Pose
from whichone.grasping.ranking import Refusal

__all__ = [
    "BasePose",
    "Grasp",
    "GraspKind",
    "Grasps",
    "Gripper",
    "Placement",
    "Placements",
    "Pose",
    "Refusal",
    "plan_base_pose",
    "plan_grasps",
    "plan_placement",
    "plan_placement_on",
]
