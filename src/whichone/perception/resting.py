"""Which fixture bears an object."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichone.base.arrays import Floats
from whichone.perception.objects import Fixture, FixtureKind, SceneObject
from whichone.perception.support import REACH_M, SAME_LEVEL_M, Support

_OVER_THE_RIM_M = 0.15
_NEAREST_POINTS = 60


def beneath(
    thing: SceneObject, points_m: Floats, fixtures: Sequence[Fixture], main: Support
) -> tuple[Fixture | None, Support]:
    """The highest fixture under the object, and the level that it stands on. The points are on the axes of `main`."""
    if not len(points_m):
        fixture = _at_its_foot(thing, fixtures)
        return fixture, _level(fixture.support, main) if fixture and fixture.support else main
    middle, bottom_m = np.median(points_m, axis=0), float(np.quantile(points_m[:, 2], 0.1))

    def merit(fixture: Fixture, level: Support) -> float:
        height_m, beyond_m = level.height_over(main), float(level.beyond_outline_m(middle))
        is_container = fixture.kind is FixtureKind.CONTAINER
        if is_container:
            rim_m = main.to_table(np.array(fixture.position_m))[2] + np.array(fixture.size_m)[2] / 2
            # Contents hide its bottom, which may then be lower than it seems.
            holds = beyond_m < 0.01 and bottom_m < rim_m + _OVER_THE_RIM_M
            return rim_m if holds and (not level.seen or height_m < bottom_m + SAME_LEVEL_M) else -np.inf
        holds = beyond_m < REACH_M and height_m < bottom_m + SAME_LEVEL_M * max(1, np.linalg.norm(middle[:2]))
        return height_m - 0.3 * max(beyond_m, 0) if holds else -np.inf

    merits = {fixture: merit(fixture, fixture.support) for fixture in fixtures if fixture.support}
    fixture = max(merits, key=merits.__getitem__, default=None)
    on_main = main.seen and bottom_m > -SAME_LEVEL_M and main.beyond_outline_m(middle) < REACH_M
    if fixture is None or fixture.support is None or merits[fixture] == -np.inf:
        is_below = main.seen and bottom_m < -2 * SAME_LEVEL_M
        return None, replace(main.at_level(bottom_m, points_m), seen=False) if is_below else main
    level = _level(fixture.support, main)
    if on_main and level.height_over(main) < 0 and fixture.kind is not FixtureKind.CONTAINER:
        return None, main
    if level is not main and not level.seen and bottom_m < level.height_over(main):
        return fixture, replace(main.at_level(bottom_m, level.outline_m), seen=False)
    if level is not main and level.seen and fixture.kind is FixtureKind.SURFACE and fixture.points_m is not None:
        # A far surface is not quite parallel to the main one, so its height is taken near the object.
        surface_m = main.to_table(fixture.points_m)
        near_m = surface_m[np.argsort(np.linalg.norm(surface_m - middle, axis=1))[:_NEAREST_POINTS], 2]
        level = main.at_level(float(np.median(near_m)), level.outline_m)
    return fixture, level


def _level(own: Support, main: Support) -> Support:
    """The main support is fitted more exactly than any other."""
    return main if abs(own.height_over(main)) < SAME_LEVEL_M and main.seen else own


def _at_its_foot(thing: SceneObject, fixtures: Sequence[Fixture]) -> Fixture | None:
    x0, y0, x1, y1 = thing.box
    margin = max(4, (y1 - y0) // 4)
    foot = np.s_[max(y1 - margin, 0) : y1 + margin, max(x0 - margin, 0) : x1 + margin]
    shares = {fixture: fixture.mask[foot].mean() for fixture in fixtures if fixture.support}
    return max((fixture for fixture in shares if shares[fixture] > 0), key=shares.__getitem__, default=None)
