"""What is carried to a place: the object, and the gripper that holds it."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.transform import Rotation
from typing_extensions import Self

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.base.poses import rigid
from whichone.manipulation.cloud import box_corners, box_to_table
from whichone.manipulation.completion import is_hollow
from whichone.manipulation.grasp import Grasp
from whichone.perception import SceneObject, Support

_LAYERS = 4
_LEAST_POINTS = 50


@dataclass(frozen=True, eq=False)
class Load:
    """Each part is the corners of an upright prism, on the table's axes from the middle of the object's underside."""

    layers_m: list[Floats]
    """Of the object, from its foot up. Each is as wide as those below it, or wider."""
    gripper_m: list[Floats]
    approach: Floats | None

    @classmethod
    def of(cls, thing: SceneObject, support: Support, grasp: Grasp | None) -> Self:
        if not isinstance(grasp, Grasp | None):
            raise InputError(
                f"grasp is a {type(grasp).__name__}; give the one that you use, such as scene.grasps(...)[0]"
            )
        box_m = box_corners(np.array(thing.size_m), box_to_table(thing, support))
        foot_m = np.array([*box_m[:, :2].mean(axis=0), box_m[:, 2].min()])
        seen_m = np.empty((0, 3)) if thing.points_m is None else support.to_table(thing.points_m) - foot_m
        is_dish = len(seen_m) > _LEAST_POINTS and is_hollow(seen_m)
        layers_m = _layers(seen_m, float(np.ptp(box_m[:, 2]))) if is_dish else [box_m - foot_m]
        if grasp is None:
            return cls(layers_m, [], None)
        approach = (support.camera_to_table @ grasp.pose_in_camera.matrix)[:3, 2]
        return cls(layers_m, [part_m - foot_m for part_m in gripper_corners(grasp, support)], approach)

    @property
    def outline_m(self) -> Floats:
        return self.layers_m[-1]

    @property
    def half_height_m(self) -> float:
        return float(self.outline_m[:, 2].max() / 2)

    def turned(self, angle_rad: float) -> "Load":
        turn = Rotation.from_euler("z", angle_rad).as_matrix().T
        approach = None if self.approach is None else self.approach @ turn
        return Load([one @ turn for one in self.layers_m], [one @ turn for one in self.gripper_m], approach)


def gripper_corners(grasp: Grasp, support: Support) -> list[Floats]:
    """Of each part of the open gripper, in table coordinates."""
    to_table, parts = support.camera_to_table @ grasp.pose_in_camera.matrix, grasp.gripper.parts(grasp.opening_m)
    return [box_corners(sides_m, to_table @ rigid(np.eye(3), (0, 0, -back_m))) for sides_m, back_m in parts]


def _layers(seen_m: Floats, height_m: float) -> list[Floats]:
    """A dish narrows towards its foot, and is taken to be the same on the side that was not seen."""
    layers_m: list[Floats] = []
    for top_m in np.linspace(0, height_m, _LAYERS + 1)[1:]:
        flat_m = seen_m[(seen_m[:, 2] < top_m) | (top_m == height_m), :2].astype(np.float32)
        if len(flat_m) > _LEAST_POINTS:
            hull_m = cv2.convexHull(np.concatenate([flat_m, -flat_m]))[:, 0]
            bottom_m = top_m - height_m / _LAYERS if layers_m else 0.0
            layers_m.append(np.concatenate([np.c_[hull_m, np.full(len(hull_m), z)] for z in (bottom_m, top_m)]))
    return layers_m
