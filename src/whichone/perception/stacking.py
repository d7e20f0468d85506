"""Cues that one object (rows) rests on or in another (columns).

Masks leak, undersides are hidden and objects lean, so no single cue is trusted: boxes give coarse ones, and the
seen points of close pairs say which object is higher where the two meet.
"""

import numpy as np
from scipy.spatial.distance import cdist

from whichone.base.arrays import Floats
from whichone.perception.pairs import Features, Pairs
from whichone.perception.shapes import Shapes

_CENTIMETRES = 100
_CLOSE_CM = 3.0
_COLUMN_CM = 2.0
_QUADRANTS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
_APART = {"over": 0.0, "under": 0.0, "contact": 6.0, "step": -4.0, "walled": -2.0}


def stacking_features(pairs: Pairs, surfaces_m: Floats, levels_m: Floats) -> Features:
    """Lengths in centimetres; `surfaces_m` is (objects, points, 3) on the table's axes, over supports at `levels_m`."""
    shapes, surfaces = pairs.figures, surfaces_m * _CENTIMETRES
    gap = pairs.gap * pairs.unit * _CENTIMETRES
    features = {name: np.full(gap.shape, value) for name, value in _APART.items()}
    for figure, landmark in np.argwhere((gap < _CLOSE_CM) & ~np.eye(len(gap), dtype=bool)):
        for name, value in _where_they_meet(surfaces[figure], surfaces[landmark]).items():
            features[name][figure, landmark] = value
    low, middle, high = np.quantile(surfaces[..., 2], (0.06, 0.5, 0.9), axis=1)
    return features | {
        "raised": np.clip(low - levels_m * _CENTIMETRES, 0, 3.5)[:, None] + np.zeros_like(gap),
        "rise": np.clip(middle[:, None] - middle, -4, 4),
        "hovering": np.clip(low[:, None] - high, 0, 8),
        "sunk": np.clip(high - low[:, None], 0, 8),
        "centre_outside": np.clip(pairs.outside(shapes.centre) * _CENTIMETRES, -3, 8),
        "base_outside": np.clip(pairs.outside(shapes.base) * _CENTIMETRES, -3, 8),
        "footprint_gap": np.clip(gap, -4, 8),
        "narrower": np.clip(np.log(shapes.width / shapes.width[:, None]), -1, 0.5),
    }


def _where_they_meet(figure: Floats, landmark: Floats) -> dict[str, float]:
    flat = cdist(figure[:, :2], landmark[:, :2])
    higher = figure[:, 2:] - landmark[:, 2]
    shared = flat < _COLUMN_CM
    in_column = shared.any(axis=1)
    # Of each point of the figure, its height over the highest point of the landmark in the same column.
    clearance = np.where(shared, higher, np.inf).min(axis=1)
    lowest = np.argsort(figure[:, 2], kind="stable")[: len(figure) // 4]
    beside_base = np.argsort(flat[lowest].min(axis=0), kind="stable")[: len(landmark) // 8]
    base_height = figure[lowest[len(lowest) // 4], 2]
    quadrant = ((landmark[:, :2] - figure[lowest, :2].mean(axis=0)) @ _QUADRANTS.T).argmax(axis=1)
    walls = np.sort(np.where(quadrant == np.arange(4)[:, None], landmark[:, 2], landmark[:, 2].min()).max(axis=1))
    return {
        "over": float((in_column & (clearance > 0)).mean()),
        "under": float((clearance < -1).mean()),
        "contact": min(float(np.sqrt(flat[lowest] ** 2 + higher[lowest] ** 2).min()), _APART["contact"]),
        "step": min(max(base_height - landmark[beside_base, 2].mean(), -4), 1),
        "walled": min(max(walls[1] - base_height, -2), 3),
    }


def stacking_features_in_image(shapes: Shapes) -> Features:
    """Lengths as shares of the landmark's box."""
    foot, half_width = shapes.centre[:, 1] - shapes.reach_along(np.array([0.0, -1.0])), shapes.reach[:, 0]
    return {
        "level": np.clip((foot[:, None] - foot) / shapes.top, -1, 2),
        "sideways": np.minimum(np.abs(shapes.centre[:, :1] - shapes.centre[:, 0]) / half_width, 3),
        "narrower": np.clip(np.log(half_width / half_width[:, None]), -1, 0.5),
    }
