"""The board over a place, as in a shelf. The camera often sees only its front edge, or nothing of it."""

from typing import NamedTuple

import numpy as np

from whichone.base.arrays import Bools, Floats, to_the_right, unit
from whichone.manipulation.cloud import Cloud
from whichone.manipulation.turns import LEAST_INWARD
from whichone.perception import Fixture, SceneObject
from whichone.perception.labels import Label

_HEADROOM_M = 0.4
"""That a hand and a wrist need, to come from above and lift."""
_DEEPEST_SHELF_M = 0.5
_BOARD_M = 0.02
_ACROSS_M = np.linspace(-0.06, 0.06, 5)
_STEP_M = 0.005
_HALF_WIDTH_M = 0.3


class Roof(NamedTuple):
    """In table coordinates: the height of its underside, (x, y) on its front edge, and the level way to its back."""

    height_m: float
    edge_m: Floats
    inward: Floats

    def depth_m(self, points_m: Floats) -> Floats:
        """How far points (..., 2 or 3) lie behind the front edge."""
        return (points_m[..., :2] - self.edge_m) @ self.inward

    def is_above(self, points_m: Floats) -> Bools:
        """Whether points (n, 3) are lower than the board."""
        return points_m[:, 2] < self.height_m - _BOARD_M / 2

    def way_out_m(self, body_m: Floats, approach: Floats) -> float:
        """How far a body, given by its points, must go back along the approach to be out from under it."""
        inward = max(float(approach[:2] @ self.inward), LEAST_INWARD)
        return (float(self.depth_m(body_m).max(initial=0)) + _BOARD_M) / inward

    def headroom_m(self, corners_m: Floats, way_m: Floats) -> float:
        """How far the corners (n, 3) of a load can be lifted, and still get out along the straight way."""
        passed_m = (corners_m + np.multiply.outer(np.linspace(0, 1, 20), way_m)[:, None]).reshape(-1, 3)
        return self.height_m - _BOARD_M / 2 - passed_m[self.depth_m(passed_m) > 0, 2].max(initial=0)

    @property
    def points_m(self) -> Floats:
        across, back = np.mgrid[-_HALF_WIDTH_M:_HALF_WIDTH_M:0.01, 0:_DEEPEST_SHELF_M:0.01].reshape(2, -1, 1)
        flat_m = self.edge_m + back * self.inward + across * _beside(self.inward)
        return np.c_[flat_m, np.full(len(flat_m), self.height_m)].astype(np.float32)


def roof_over(spot_m: Floats, cloud: Cloud, bearer: SceneObject | None) -> Roof | None:
    """What keeps a gripper from coming down on the spot, which is on the fixture `bearer`; None under open sky."""
    camera_m = cloud.support.camera_to_table[:3, 3]
    heading = unit(spot_m[:2] - camera_m[:2] + 1e-9)
    feet_m = spot_m + np.outer(_ACROSS_M, (*_beside(heading), 0))
    columns_m = feet_m[:, None] + np.outer(np.arange(_BOARD_M, _HEADROOM_M, _STEP_M), (0, 0, 1))
    hidden = cloud.hidden(columns_m)
    heights_m, is_free = columns_m[0, :, 2], (hidden == 0).mean(axis=0) > 0.5

    # The board over a level of a shelf comes as far forward as the level does, though the picture may end sooner.
    is_shelf = isinstance(bearer, Fixture) and bearer.label is Label.SHELF
    level_m = cloud.support.to_table(bearer.points_m) if bearer and is_shelf and bearer.points_m is not None else None

    # The camera looks under a board: each column is free at first, and then passes behind something.
    passes = (hidden == 1) & np.logical_or.accumulate(hidden == 0, axis=1)
    firsts_m = columns_m[np.arange(len(feet_m)), passes.argmax(axis=1)][passes.any(axis=1)]
    share = 1 - cloud.behind_surface_m(firsts_m) / cloud.support.to_camera(firsts_m)[:, 2]
    screens_m = camera_m + share[:, None] * (firsts_m - camera_m)
    screens_m = screens_m[np.linalg.norm((screens_m - spot_m)[:, :2], axis=1) < _DEEPEST_SHELF_M]
    if len(screens_m) > len(feet_m) / 2:
        height_m = float(np.median(screens_m[:, 2]))
        is_level = (np.abs(screens_m[:, 2] - height_m) < _BOARD_M).sum() > len(feet_m) / 2
        if is_level and not is_free[np.abs(heights_m - height_m - _BOARD_M / 2) < _BOARD_M].all():
            board_m = cloud.points_m[np.abs(cloud.points_m[:, 2] - height_m) < _BOARD_M]
            boards_m = [np.concatenate([board_m, screens_m]), *([] if level_m is None else [level_m])]
            roofs = [Roof(height_m, *_front_edge(one, spot_m, heading)) for one in boards_m]
            return max(roofs, key=lambda roof: float(roof.depth_m(spot_m)))

    # In a shelf, a board may begin where the picture ends.
    if level_m is not None:
        ends_m = heights_m[is_free].max(initial=heights_m[0])
        if ends_m < heights_m[-1] - _BOARD_M:
            return Roof(float(ends_m), *_front_edge(level_m, spot_m, heading))
    return None


def _front_edge(board_m: Floats, spot_m: Floats, heading: Floats) -> tuple[Floats, Floats]:
    """The point of the board's edge that lies before the spot, and the inward normal there."""
    across_m, back_m = ((board_m[:, :2] - spot_m[:2]) @ np.c_[_beside(heading), heading]).T
    strips = [back_m[(np.abs(across_m - at_m) < _BOARD_M) & (back_m > -_DEEPEST_SHELF_M)] for at_m in _ACROSS_M]
    fronts = [(at_m, np.quantile(strip, 0.05)) for at_m, strip in zip(_ACROSS_M, strips, strict=True) if len(strip)]
    if len(fronts) < 2:
        return spot_m[:2] - _DEEPEST_SHELF_M / 2 * heading, heading
    at_m, front_m = np.transpose(fronts)
    slope = np.clip(np.median(np.diff(front_m) / np.diff(at_m)), -1, 1)
    return spot_m[:2] + np.median(front_m - slope * at_m) * heading, unit(heading - slope * _beside(heading))


def _beside(heading: Floats) -> Floats:
    return to_the_right(heading)
