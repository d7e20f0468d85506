"""Tells the pattern of a cloth from things that lie on it."""

from collections.abc import Sequence

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.frames import Frame
from whichone.perception.label_map import LabelMap
from whichone.perception.objects import SceneObject
from whichone.perception.support import Support
from whichone.perception.surfaces import surface_points

_REPEATS = 3
_LOW_M = 0.015
_SAME_COLOUR = 30


def without_patterns(objects: Sequence[SceneObject], labels: LabelMap, main: Support) -> list[SceneObject]:
    """One shape that does not rise from the surface may be a sheet or glass. Several of one colour are a print."""
    unrisen = [thing for thing in objects if not thing.position_reliable and not labels.looks_clear(thing)]
    if len(unrisen) < _REPEATS:
        return list(objects)
    frame = labels.frame
    flat = [thing for thing in unrisen if _is_low(thing, frame, thing.support or main)]
    colours = np.array([np.median(_pixels(thing, frame), axis=0) for thing in flat]).reshape(-1, 3)
    printed = colours[_alike(colours, colours).sum(axis=1) >= _REPEATS]

    def is_print(thing: SceneObject) -> bool:
        is_thin = thing in unrisen or (thing.size_m is not None and thing.size_m[2] < _LOW_M)
        is_doubtful = is_thin or thing.objectness < 0.5
        return bool(is_doubtful and _alike(_pixels(thing, frame), printed).any(axis=1).mean() > 1 / 3)

    return [thing for thing in objects if not is_print(thing)]


def _pixels(thing: SceneObject, frame: Frame) -> Floats:
    pixels = frame.rgb[thing.window][thing.mask_in_box]
    return pixels[:: 1 + len(pixels) // 500].astype(float)


def _alike(colours: Floats, others: Floats) -> Bools:
    return np.linalg.norm(colours[:, None] - others, axis=2) < _SAME_COLOUR


def _is_low(thing: SceneObject, frame: Frame, support: Support) -> bool:
    points, coverage = surface_points(thing, frame, support)
    return bool(coverage > 0.5 and np.quantile(np.abs(points[:, 2]), 0.7) < _LOW_M)
