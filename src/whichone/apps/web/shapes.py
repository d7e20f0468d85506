"""Outlines and points for the page to draw, in the frame's pixels."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from whichone.export.parts import Number
from whichone.frames import Camera
from whichone.manipulation import Placement
from whichone.perception import SceneObject

Pixel = tuple[Number, Number]

_OUTLINE_BLUR = 1 / 200
"""Of the frame's longer side."""
_MIDDLE_GRID = 100


def outline_px(thing: SceneObject) -> list[list[Pixel]]:
    """Smoothed, since the edge of a mask from depth is ragged."""
    mask = thing.mask_in_box.astype(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=thing.box[:2])
    blur_px = _OUTLINE_BLUR * max(thing.frame_shape)
    smooth = (gaussian_filter1d(contour.astype(np.float32), blur_px, axis=0, mode="wrap") for contour in contours)
    return [_rounded(cv2.approxPolyDP(contour, blur_px / 8, closed=True)) for contour in smooth]


def middle_px(thing: SceneObject) -> Pixel:
    """The point that lies deepest in the mask. The middle of a table's box is often on an object."""
    step = max(1, max(thing.mask_in_box.shape) // _MIDDLE_GRID)
    inside = cv2.distanceTransform(np.pad(thing.mask_in_box[::step, ::step], 1).astype(np.uint8), cv2.DIST_L2, 3)
    column, row = cv2.minMaxLoc(inside[1:-1, 1:-1])[3]
    return thing.box[0] + column * step, thing.box[1] + row * step


def placed_outline_px(thing: SceneObject, placement: Placement, camera: Camera) -> list[Pixel]:
    """The convex outline that the object would have there."""
    there = placement.pose_in_camera.matrix
    turn = Rotation.from_rotvec(placement.turn_rad * there[:3, 2])
    points_m = turn.apply(np.asarray(thing.points_m) - np.asarray(thing.position_m)) + there[:3, 3]
    return _rounded(cv2.convexHull(camera.project(points_m).astype(np.float32)))


def _rounded(contour: np.ndarray) -> list[Pixel]:
    return contour[:, 0].astype(float).round(1).tolist()
