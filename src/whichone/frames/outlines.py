"""Whether a colour image and a depth image show the same scene, judged by their outlines."""

import cv2
import numpy as np

from whichone.base.arrays import Floats, Pixels
from whichone.base.errors import ContradictionError
from whichone.frames.frame import Frame

_GLANCE_PX, _WORKING_PX = 160, 320
_MAX_SHIFT_PX = 20
"""At the working size. Depth that is late or poorly aligned is still of the same scene."""
_SHARED_AT_A_GLANCE = 0.1
"""Nine in ten real frames pass by this, at a tenth of the cost."""
_LEAST_COVERAGE = 0.5
_LEAST_OUTLINE_PX = 500
_SHARED_OUTLINE = 0.15
_CORRELATION = 0.045
"""Real frames stay above either of these two. One that is refused has fallen below both."""


def check_same_scene(frame: Frame) -> None:
    """Raises ContradictionError if colour and depth both have clear outlines, and no shift makes them meet."""
    if frame.depth_m is None:
        return
    rgb, depth_m = (_shrunk(image, _GLANCE_PX) for image in (frame.rgb, frame.depth_m))
    steps = _depth_outlines(depth_m)
    if np.vdot(_colour_outlines(rgb), steps) >= _SHARED_AT_A_GLANCE * _length_px(steps):
        return
    rgb, depth_m = (_shrunk(image, _WORKING_PX) for image in (frame.rgb, frame.depth_m))
    inner = np.s_[_MAX_SHIFT_PX:-_MAX_SHIFT_PX]
    edges, steps = _colour_outlines(rgb), _without_speckle(_depth_outlines(depth_m))[inner, inner]
    length_px = _length_px(steps)
    has_outlines = min(length_px, _length_px(_without_speckle(edges))) >= _LEAST_OUTLINE_PX
    if not has_outlines or (depth_m > 0).mean() < _LEAST_COVERAGE:
        return
    shared = cv2.matchTemplate(edges, steps, cv2.TM_CCORR).max() / length_px
    correlation = cv2.matchTemplate(edges, steps, cv2.TM_CCORR_NORMED)
    if shared < _SHARED_OUTLINE and correlation.max() - np.median(correlation) < _CORRELATION:
        raise ContradictionError(
            "the colour and the depth do not show the same scene, since their outlines do not meet; "
            "give the two images that were taken together, with depth aligned to colour"
        )


def depth_steps(depth_m: Floats, shadow_px: int = 21) -> Floats:
    """1 along outlines. A hole beside an object is its shadow, so it takes the farthest depth near it."""
    filled = _filled(depth_m, shadow_px)
    nearest, farthest = (extreme(filled, _square(3)) for extreme in (cv2.erode, cv2.dilate))
    return ((nearest > 0) & (farthest - nearest > 0.025 * nearest)).astype(np.float32)


def _depth_outlines(depth_m: Floats) -> Floats:
    """Unit vectors as those of `_orientations` at each step, but not among holes, where steps are noise."""
    filled = _filled(depth_m, 11)
    is_read = cv2.erode((filled > 0).view(np.uint8), _square(7)) & (cv2.blur(np.sign(depth_m), (11, 11)) > 0.6)
    vectors, strength = _orientations(np.log(np.maximum(filled, 1e-3)))
    return vectors * (is_read * depth_steps(depth_m, 11) / (strength + 1e-9))[..., None]


def _colour_outlines(rgb: Pixels) -> Floats:
    """Their length nears 1 where an edge stands out from the image's own texture and noise."""
    vectors, strength = _orientations(rgb.astype(np.float32))
    return vectors / (strength + 4 * float(np.median(strength[::4, ::4])) + 30)[..., None]


def _orientations(image: Floats) -> tuple[Floats, np.ndarray]:
    """The gradient at twice its angle, so that it does not matter which side is darker, and its squared length."""
    smooth = cv2.GaussianBlur(image, (0, 0), 1)
    right, down = (np.atleast_3d(cv2.Sobel(smooth, -1, *order)) for order in ((1, 0), (0, 1)))
    xx, yy, xy = (np.einsum("ijk,ijk->ij", *pair) for pair in ((right, right), (down, down), (right, down)))
    return np.dstack([xx - yy, 2 * xy]), xx + yy


def _without_speckle(vectors: Floats) -> Floats:
    """Along a true outline, neighbours point the same way."""
    lengths, together = (np.linalg.norm(one, axis=2) for one in (vectors, cv2.blur(vectors, (9, 9))))
    return vectors * (together > 0.7 * cv2.blur(lengths, (9, 9)))[..., None]


def _length_px(vectors: Floats) -> float:
    return float(np.vdot(vectors, vectors))


def _filled(depth_m: Floats, shadow_px: int) -> Floats:
    return np.where(depth_m > 0, depth_m, cv2.dilate(depth_m, _square(shadow_px)))


def _shrunk(image: np.ndarray, longest_side_px: int) -> np.ndarray:
    step = max(1, round(max(image.shape[:2]) / longest_side_px))
    return np.ascontiguousarray(image[::step, ::step])


def _square(side_px: int) -> np.ndarray:
    return np.ones((side_px, side_px), np.uint8)
