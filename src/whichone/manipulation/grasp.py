"""What the grasp planner returns."""

from dataclasses import dataclass, field
from enum import auto

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.enums import StrEnum
from whichone.base.poses import Pose
from whichone.manipulation.gripper import Gripper, SuctionCup
from whichone.manipulation.ranking import Ranking

PREGRASP_DISTANCE_M = 0.1
LIFT_M = 0.1


class GraspKind(StrEnum):
    TOP = auto()
    """Straight down, or leaning."""
    SIDE = auto()
    """Level, or sloping in from the front."""
    RIM = auto()
    """From above, with one finger inside the object."""
    SUCTION = auto()


@dataclass(frozen=True)
class Grasp:
    """One way to hold an object between parallel jaws, or on a suction cup, whose opening and width are 0."""

    pose: Pose
    """Origin midway between the ends of the fingertips, or amid the cup's lip; z approaches and y closes."""
    pose_in_camera: Pose = field(repr=False)
    opening_m: float
    """Open the fingers this far before the approach: wider may hit a neighbour."""
    width_m: float
    """Of the part that the fingers close on."""
    quality: float
    """From 0 to 1; a ranking, not a probability."""
    kind: GraspKind
    gripper: Gripper | SuctionCup = field(repr=False)
    lift_m: float = LIFT_M
    """How far to lift the object straight up once it is held. It is little under a roof."""
    way_out_m: float = 0.0
    """Under a roof, how far to carry it back along the approach after that; 0 in the open."""

    @property
    def approach(self) -> tuple[float, float, float]:
        """Unit direction in which the gripper moves towards the object, in the frame of `pose`."""
        return tuple(self.pose.matrix[:3, 2].tolist())

    @property
    def wrist_pose(self) -> Pose:
        """Of the link that carries the gripper, which is what MoveIt calls the grasp pose."""
        return self.pose.backed_off(self.gripper.wrist_to_fingertips_m)

    @property
    def pregrasp_pose(self) -> Pose:
        """Of the fingertips, where the straight approach starts: outside any shelf."""
        return self.pose.backed_off(max(PREGRASP_DISTANCE_M, self.way_out_m))

    def outline_m(self) -> Floats:
        """Both fingers, the bar between them and a stem, as line segments (4, 2, 3) in the camera's frame."""
        if isinstance(self.gripper, SuctionCup):  # drawn from the side
            half, length = self.gripper.radius_m, self.gripper.radius_m
        else:
            half, length = self.opening_m / 2, self.gripper.finger_length_m
        segments = np.array(
            [
                [(0, -half, 0), (0, -half, -length)],
                [(0, half, 0), (0, half, -length)],
                [(0, -half, -length), (0, half, -length)],
                [(0, 0, -length), (0, 0, -2 * length)],
            ]
        )
        to_camera = self.pose_in_camera.matrix
        return segments @ to_camera[:3, :3].T + to_camera[:3, 3]


class Grasps(Ranking[Grasp]):
    """The grasps of one object."""
