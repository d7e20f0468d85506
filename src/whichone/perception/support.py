"""A surface that objects stand on."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats

REACH_M = 0.16
"""Objects hide the surface behind them, so those at the back may stand this far past the part that was seen."""
SAME_LEVEL_M = 0.025


@dataclass(frozen=True, eq=False)
class Support:
    """A plane with axes of its own: x to the camera's right, y away from the camera, z up, z = 0 on the surface."""

    camera_to_table: Floats
    """4x4 rigid transform."""
    outline_m: Floats
    """(n, 2) convex outline of the part that was seen, in table coordinates, anticlockwise."""
    seen: bool = True
    """False where the depth shows no fit surface: the plane is then a level guess through the lowest point."""
    walls: tuple[Floats, ...] = ()
    """The room's upright surfaces, each (a, b, c, d): a x + b y + c z + d is the distance in the optical frame."""

    @cached_property
    def orientation(self) -> Rotation:
        """Of the table's axes, in the optical frame."""
        return Rotation.from_matrix(self.camera_to_table[:3, :3].T)

    def to_table(self, points_m: Floats) -> Floats:
        return points_m @ self.camera_to_table[:3, :3].T + self.camera_to_table[:3, 3]

    def to_camera(self, table_points_m: Floats) -> Floats:
        return (table_points_m - self.camera_to_table[:3, 3]) @ self.camera_to_table[:3, :3]

    def at_level(self, height_m: float, table_points_m: Floats) -> "Support":
        """A parallel surface at that height, whose outline encloses the points."""
        transform = self.camera_to_table.copy()
        transform[2, 3] -= height_m
        outline = cv2.convexHull(table_points_m[:, :2].astype(np.float32))[:, 0]
        return Support(transform, outline.astype(np.float32), True, self.walls)

    def height_over(self, parallel: "Support") -> float:
        return float(parallel.camera_to_table[2, 3] - self.camera_to_table[2, 3])

    def beyond_outline_m(self, table_points_m: Floats) -> Floats:
        """How far each point (..., 2 or 3) lies past the outline, seen from above; negative inside."""
        edges = np.roll(self.outline_m, -1, axis=0) - self.outline_m
        outward = edges[:, ::-1] * (1, -1) / (np.linalg.norm(edges, axis=1, keepdims=True) + 1e-12)
        return (table_points_m[..., :2] @ outward.T - (outward * self.outline_m).sum(axis=1)).max(axis=-1)
