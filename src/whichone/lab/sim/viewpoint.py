"""Where the camera stands and what it sees."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from typing_extensions import Self

from whichone.base.arrays import Floats
from whichone.base.poses import rigid
from whichone.frames import Camera


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """A camera, and its pose in the base frame."""

    camera: Camera
    size_px: tuple[int, int]
    """Width and height."""
    camera_to_base: Floats

    @classmethod
    def looking_at(
        cls,
        target_m: ArrayLike = (0, 0, 0.03),
        *,
        distance_m: float = 0.9,
        pitch_deg: float = 45.0,
        yaw_deg: float = 0.0,
        roll_deg: float = 0.0,
        focal_px: float = 570.0,
        size_px: tuple[int, int] = (640, 480),
    ) -> Self:
        """Pitch 90 looks straight down. At yaw 0 the base frame's x points right and its y away."""
        axes = Rotation.from_euler("ZXZ", [yaw_deg, -90 - pitch_deg, roll_deg], degrees=True).as_matrix()
        pose = rigid(axes, np.asarray(target_m) - distance_m * axes[:, 2])
        width, height = size_px
        camera = Camera(fx=focal_px, fy=focal_px, cx=(width - 1) / 2, cy=(height - 1) / 2, width=width, height=height)
        return cls(camera, size_px, pose)

    def to_camera(self, points_in_base_m: Floats) -> Floats:
        """Points (..., 3) from the base frame to the optical frame."""
        return (points_in_base_m - self.camera_to_base[:3, 3]) @ self.camera_to_base[:3, :3]

    def to_speaker(self, points_in_base_m: Floats) -> Floats:
        """To level axes under the camera: x to its right, y away from it, z up from the table."""
        right = self.camera_to_base[:3, 0] * (1, 1, 0)
        right /= np.linalg.norm(right)
        axes = np.stack([right, np.cross((0, 0, 1), right), (0, 0, 1)], axis=1)
        return (points_in_base_m - self.camera_to_base[:3, 3] * (1, 1, 0)) @ axes
