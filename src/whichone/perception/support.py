"""The surface that the objects stand on."""

from dataclasses import dataclass

from whichone.arrays import Floats


@dataclass(frozen=True, eq=False)
class Support:
    """A plane with axes of its own: x to the camera's right, y away from the camera, z up, z = 0 on the surface."""

    camera_to_table: Floats
    """4x4 rigid transform."""
    outline_m: Floats
    """(n, 2) convex outline of the part that was seen, in table coordinates."""

    def to_table(self, points_m: Floats) -> Floats:
        return points_m @ self.camera_to_table[:3, :3].T + self.camera_to_table[:3, 3]

    def to_camera(self, table_points_m: Floats) -> Floats:
        return (table_points_m - self.camera_to_table[:3, 3]) @ self.camera_to_table[:3, :3]
