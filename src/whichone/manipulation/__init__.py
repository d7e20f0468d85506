"""From an object or a region to poses for a robot: grasps, placements and base poses."""

from whichone.manipulation.base_pose import BasePose, plan_base_pose
from whichone.manipulation.clearing import Clearing, Removal
from whichone.manipulation.grasp import Grasp, GraspKind, Grasps
from whichone.manipulation.gripper import Gripper, SuctionCup
from whichone.manipulation.placement import Placement, Placements, plan_placement, plan_placement_on
from whichone.manipulation.planner import AntipodalPlanner, GraspPlanner, plan_grasps
from whichone.manipulation.pushing import Push
from whichone.manipulation.ranking import Refusal

__all__ = [
    "AntipodalPlanner",
    "BasePose",
    "Clearing",
    "Grasp",
    "GraspKind",
    "GraspPlanner",
    "Grasps",
    "Gripper",
    "Placement",
    "Placements",
    "Push",
    "Refusal",
    "Removal",
    "SuctionCup",
    "plan_base_pose",
    "plan_grasps",
    "plan_placement",
    "plan_placement_on",
]
