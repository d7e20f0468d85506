"""The points of an object's own surface, without the strays that every mask takes in along its edge."""

import math

import cv2
import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.frames import Frame
from whichone.perception.cloud import depth_and_camera, points_at
from whichone.perception.objects import SceneObject
from whichone.perception.support import Support

MAX_POINTS = 3000
MIN_POINTS = 8
EDGE_PX = 3
"""How far a mask may be out of register with the depth image."""

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def surface_points(thing: SceneObject, frame: Frame, support: Support) -> tuple[Floats, float]:
    """The points in table coordinates, and the share of the object's pixels that they stand for."""
    step = math.ceil(math.sqrt(np.count_nonzero(thing.mask_in_box) / MAX_POINTS))
    mask = np.ascontiguousarray(thing.mask_in_box[::step, ::step])
    rows, columns = np.nonzero(mask)
    points = points_at(frame, thing.box[1] + rows * step, thing.box[0] + columns * step)
    if np.count_nonzero(points[:, 2]) < MIN_POINTS:
        return np.empty((0, 3)), 0.0
    on_table = support.to_table(points)
    depth, height = np.zeros((2, *mask.shape), np.float32)
    depth[mask], height[mask] = points[:, 2], on_table[:, 2]
    pixel_m = step / depth_and_camera(frame)[1].fx * float(np.median(depth[depth > 0]))
    inner = cv2.erode(mask.view(np.uint8), _CROSS, iterations=math.ceil(EDGE_PX / step), borderValue=0).view(bool)
    own = _own_pieces(_smooth(depth, pixel_m), inner, depth, height, span_m=pixel_m * math.hypot(*mask.shape))[mask]
    return on_table[own], float(own.mean())


def _smooth(depth_m: Floats, pixel_m: float) -> Bools:
    """Without the pixels at a jump in depth, which may float between two surfaces."""
    valid = depth_m > 0
    spread = cv2.dilate(depth_m, _CROSS) - cv2.erode(np.where(valid, depth_m, np.float32(np.inf)), _CROSS)
    smooth = valid & (spread < 0.004 + 0.006 * depth_m**2 + 8 * pixel_m)
    return smooth if smooth.sum() > 0.3 * valid.sum() else valid


def _own_pieces(smooth: Bools, inner: Bools, depth_m: Floats, height_m: Floats, *, span_m: float) -> Bools:
    """The body is the largest piece and those well inside the mask. A piece along the edge must lie near the body."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(smooth.view(np.uint8), connectivity=4)
    labels = np.asarray(labels, np.int32)
    sizes = stats[:, cv2.CC_STAT_AREA] * (np.arange(count) > 0)
    inside = np.bincount(labels[inner], minlength=count) > 0.3 * sizes + 2
    main = labels == sizes.argmax()
    within_span = np.abs(depth_m - np.median(depth_m[main])) < 1.5 * span_m + 0.05
    body = smooth & within_span & (main | (inside & (sizes > 0.03 * sizes.max()))[labels])
    if not body.any():
        return main
    (near, far), (low, high) = (np.quantile(values[body], [0.01, 0.99]) for values in (depth_m, height_m))
    # The pieces of a cable lie far apart, but at one height.
    reach = np.where(sizes > 0.15 * sizes.max(), span_m, 0.008 + 0.2 * (far - near))[labels]
    level = np.abs(height_m - (low + high) / 2) < 0.012 + 0.7 * (high - low)
    return body | (smooth & level & (depth_m > near - reach) & (depth_m < far + reach))
