"""Tells extrinsics in another convention by the way they tilt the table."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats
from whichone.base.errors import ContradictionError

LEVEL_DEG = 6.0
"""A fair hand-eye calibration leaves a table within this of level."""

# The optical axes in each other convention's own.
_CAMERA_AXES = {
    "the axes of camera_link (x forward, z up)": np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]]),
    "the camera axes of OpenGL, MuJoCo or Blender (y up, z backward)": np.diag([1, -1, -1]),
    "camera axes with x left and y up, as in PyTorch3D": np.diag([-1, -1, 1]),
}


def tilt_deg(normal: Floats, up: Floats) -> float:
    """The angle between two directions of any length."""
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(normal, up)), normal @ up)))


def check_extrinsics(camera_to_base: Floats, normal: Floats) -> None:
    """Raises ContradictionError if only a known mix-up levels the table, whose normal is in the optical frame."""
    rotation = camera_to_base[:3, :3]
    tilt = tilt_deg(normal, rotation[2])
    # An upright surface may truly be a wall, which some rare mix-up would level by chance.
    mix_ups = islice(_mix_ups(rotation), 2 if abs(tilt - 90) < LEVEL_DEG / 2 else None)
    causes = [cause for cause, meant in mix_ups if tilt_deg(normal, meant[2]) < min(LEVEL_DEG, tilt / 4)]
    if tilt > LEVEL_DEG and causes:
        raise ContradictionError(
            f"camera_to_base tilts the table by {tilt:.0f} degrees, so it probably "
            f"{'; or it '.join(causes[:2])}. It must take the optical frame (x right, y down, z forward) to the base"
        )


def _mix_ups(rotation: Floats) -> Iterator[tuple[str, Floats]]:
    """Each mistake with its remedy, and the rotation that was then meant; the commonest first."""
    yield "is the inverse, from base to camera: invert it", rotation.T
    for given, inverse, remedy in ((rotation, "", ""), (rotation.T, "is the inverse and ", "invert it and ")):
        for name, axes in _CAMERA_AXES.items():
            yield f"{inverse}has {name}: {remedy}multiply its rotation on the right by {axes.tolist()}", given @ axes
    quaternion = Rotation.from_matrix(rotation).as_quat()
    for shift, order in ((-1, "w,x,y,z read as x,y,z,w"), (1, "x,y,z,w read as w,x,y,z")):
        yield f"comes from a quaternion {order}: reorder it", Rotation.from_quat(np.roll(quaternion, shift)).as_matrix()
