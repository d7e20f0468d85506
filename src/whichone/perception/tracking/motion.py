"""How the camera moved between two frames, judged from the objects and marks that stayed where they were.

The table's axes follow the camera, so in them any motion of the camera is a turn and a shift in the plane.
"""

from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Floats
from whichone.perception.tracking.ground import Places

_AGREEMENT_M = 0.02
_MAX_ANCHORS = 24
_MIN_BASELINE_M = 0.06
_LEAP_M = 0.1
_LEAP_COST = 0.8
"""So that one object alone cannot vouch for a leap: it may be another's twin."""
_TURN_COST = 0.5
_SHIFT_COST = 1.0
"""For a radian and a metre, against 1 for each object that agrees: of two explanations, the calmer wins."""


@dataclass(frozen=True)
class Motion:
    turn: complex = 1
    shift_m: complex = 0


def estimate_motion(start: Places, end: Places, weight: Floats) -> Motion:
    """From matches, many of them false, between places in one frame and the next; a sure match weighs 1."""
    if not len(start):
        return Motion()
    anchors = np.argsort(np.abs(end - start) - weight, kind="stable")[:_MAX_ANCHORS]
    turns, shifts = _hypotheses(start[anchors], end[anchors])
    agreement = weight * np.exp(-((np.abs(turns[:, None] * start + shifts[:, None] - end) / _AGREEMENT_M) ** 2) / 2)
    middle = start.mean()
    shifted_m = np.abs(turns * middle + shifts - middle)
    effort = _TURN_COST * np.abs(np.angle(turns)) + _SHIFT_COST * shifted_m + _LEAP_COST * (shifted_m > _LEAP_M)
    best = np.argmax(agreement.sum(axis=1) - effort)
    return _fitted(start, end, agreement[best]) if agreement[best].sum() > 0.1 else Motion()


def _hypotheses(start: Places, end: Places) -> tuple[Places, Places]:
    """No motion; the shift that each match implies; and the turn and shift that each two imply."""
    first, second = np.triu_indices(len(start), 1)
    was, now = start[second] - start[first], end[second] - end[first]
    rigid = (np.abs(was) > _MIN_BASELINE_M) & (np.abs(np.abs(now) - np.abs(was)) < 2 * _AGREEMENT_M)
    turns = np.exp(1j * np.angle(now[rigid] / was[rigid]))
    shifts = end[first[rigid]] - turns * start[first[rigid]]
    return np.concatenate([np.ones(1 + len(start)), turns]), np.concatenate([[0], end - start, shifts])


def _fitted(start: Places, end: Places, weights: Floats) -> Motion:
    start_middle, end_middle = np.average(start, weights=weights), np.average(end, weights=weights)
    # The added constant keeps the turn at zero when the matches lie too close together to show one.
    turn = np.exp(1j * np.angle(np.sum(weights * (end - end_middle) * np.conj(start - start_middle)) + 1e-4))
    return Motion(complex(turn), complex(end_middle - turn * start_middle))
