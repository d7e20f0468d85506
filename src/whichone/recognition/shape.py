"""Cues to an object's shape and size from its outline and, with depth, its surface."""

import cv2
import numpy as np

from whichone.base.arrays import Floats
from whichone.perception.objects import SceneObject
from whichone.perception.support import Support

USUAL_SIZE_M = 0.1
NOISE_M = 0.004


def shape_cues(thing: SceneObject, support: Support | None) -> dict[str, float]:
    cues = _outline_cues(thing)
    if support is None or thing.size_m is None or thing.points_m is None or not thing.position_reliable:
        height, width = thing.mask_in_box.shape
        share_of_frame = thing.mask_in_box.sum() / np.prod(thing.frame_shape)
        return cues | {"outline tall": np.log(height / width), "outline size": np.log(share_of_frame + 1e-4) / 2 + 2}
    sides = np.log(np.maximum(thing.size_m, NOISE_M) / USUAL_SIZE_M)
    small, middle, large = np.sort(sides)
    points = support.to_table(thing.points_m[:: max(1, len(thing.points_m) // 300)])
    return cues | {
        "depth": 1.0,
        "size": (middle + large) / 2,
        "height": sides[2],
        "tall": sides[2] - sides[0],
        "on smallest side": float(np.exp(-3 * (sides[2] - small))),
        "thin": middle - small,
        "long": large - middle,
        "even footprint": float(np.exp(-5 * abs(sides[0] - sides[1]))),
        "planar": _planar_share(points),
        "circular": _circular_share(points),
    }


def _outline_cues(thing: SceneObject) -> dict[str, float]:
    step = max(1, max(thing.mask_in_box.shape) // 64)
    pixels = np.argwhere(thing.mask_in_box[::step, ::step]).astype(np.float32)
    if len(pixels) < 10:
        return {}
    hull = cv2.contourArea(cv2.convexHull(pixels)) + 1
    short, long = sorted(side + 1 for side in cv2.minAreaRect(pixels)[1])
    return {
        "outline solid": min(1.0, len(pixels) / hull) - 0.9,
        "outline boxy": hull / (short * long) - 0.8,
        "outline long": float(np.log(long / short)),
    }


def _planar_share(points: Floats) -> float:
    """The share of the surface on its two largest planes: high for a box, low for a can or a ball."""
    random = np.random.default_rng(0)
    left = points
    for _ in range(2):
        if len(left) < 3:
            break
        a, b, c = left[random.integers(len(left), size=(3, 64))]
        normals = np.cross(b - a, c - a)
        lengths = np.linalg.norm(normals, axis=1)
        near = np.abs(left @ normals.T - (a * normals).sum(axis=1)) < NOISE_M * 0.7 * lengths
        left = left[~near[:, near.sum(axis=0).argmax()]]
    return 1 - len(left) / max(len(points), 1)


def _circular_share(points: Floats) -> float:
    """How much of the circle around the footprint the footprint fills."""
    if len(points) < 10:
        return 0.0
    hull = cv2.convexHull(points[:, :2].astype(np.float32))
    _, radius = cv2.minEnclosingCircle(hull)
    return float(cv2.contourArea(hull) / (np.pi * radius**2 + 1e-9))
