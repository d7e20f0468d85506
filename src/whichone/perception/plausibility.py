"""How likely a thing that was found is an object, judged by its size and place."""

import cv2
import numpy as np
from scipy.special import expit

from whichone.frames import Frame
from whichone.perception.cloud import depth_and_camera
from whichone.perception.explanation import reaches_in
from whichone.perception.labels import Label
from whichone.perception.objects import SceneObject
from whichone.perception.patches import Patch
from whichone.perception.planes import tolerance_m
from whichone.perception.support import REACH_M, Support

_RIM_PX = 8
_LEAST_SIDE = 0.012
"""As a share of the range."""


def plausibility(thing: SceneObject, frame: Frame, support: Support) -> float:
    """Near 1 for what a hand could take; low for walls, furniture, specks, and things that stand on nothing seen."""
    support = thing.support or support
    centre, size = support.to_table(np.array(thing.position_m)), np.array(thing.size_m)
    beyond = support.beyond_outline_m(centre)
    penalties = [(size.max() - 0.7) / 0.07, (_LEAST_SIDE * np.array(thing.position_m)[2] - size.max()) / 0.002]
    if support.seen and not thing.held_by:
        penalties.append((beyond - REACH_M) / 0.04)
    if beyond > -0.05:
        penalties.append((_share_on_walls(thing, support) - 0.5) / 0.07)
    if not thing.position_reliable:
        # Glass is a hole amid readings. A hole that goes on past the mask is a shadow, or the end of the depth image.
        penalties.append((_unread_share_of_rim(thing, frame) - 0.35) / 0.04)
    return float(expit(-np.array(penalties)).prod())


def is_in_the_background(thing: SceneObject, main: Support) -> bool:
    """Cut by the frame's edge, or off the table that the camera is aimed at: there most finds are false."""
    is_off = thing.support is not main and (thing.fixture is None or thing.fixture.label in (Label.FLOOR, Label.TABLE))
    return reaches_in(thing) or (main.seen and is_off and not thing.held_by)


def _share_on_walls(thing: SceneObject, support: Support) -> float:
    if not support.walls or thing.points_m is None or not len(thing.points_m):
        return 0.0
    walls, points = np.array(support.walls), thing.points_m[::4]
    return float((np.abs(points @ walls[:, :3].T + walls[:, 3]).min(axis=1) < 2.5 * tolerance_m(points)).mean())


def _unread_share_of_rim(thing: SceneObject, frame: Frame) -> float:
    mask = np.pad(thing.mask_in_box, _RIM_PX).view(np.uint8)
    near, far = (cv2.dilate(mask, np.ones((2 * reach + 1,) * 2)) for reach in (_RIM_PX // 2, _RIM_PX))
    x0, y0, x1, y1 = thing.box
    patch = Patch((x0 - _RIM_PX, y0 - _RIM_PX, x1 + _RIM_PX, y1 + _RIM_PX), mask.shape[1], mask.shape[0])
    return float((patch.sample(depth_and_camera(frame)[0], cv2.INTER_NEAREST)[far > near] == 0).mean())
