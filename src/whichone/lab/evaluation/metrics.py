"""Summary figures that several evaluations share."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from whichone.base.arrays import Floats
from whichone.base.boxes import box_ious

MATCHING_IOU = 0.5

Figures = dict[str, dict[str, float | None]]
"""Row, then column, then value; None where there was nothing to measure."""


def is_same_box(found: Sequence[float], true: Sequence[float]) -> bool:
    return bool(box_ious(np.array([found], float), np.array([true], float))[0, 0] >= MATCHING_IOU)


def percent(hits: Sequence[bool]) -> float | None:
    return round(100 * sum(hits) / len(hits), 1) if hits else None


def calibration_error(guesses: Sequence[tuple[float, bool]]) -> float | None:
    """The expected gap between a guess's probability and how often such guesses are right, over ten bins."""
    if not guesses:
        return None
    probabilities, hits = np.array(guesses).T
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return round(float(np.abs(np.bincount(bins, probabilities - hits)).sum() / len(guesses)), 3)


def roc_auc(scores: Floats, truths: Floats) -> float:
    """The chance that a true example outscores a false one; NaN without both kinds. Doubtful ones are left out."""
    clear = np.isin(truths, (0, 1))
    positive = truths[clear] == 1
    pairs = positive.sum() * (~positive).sum()
    if not pairs:
        return float("nan")
    ranks = rankdata(scores[clear])[positive]
    return float((ranks.sum() - len(ranks) * (len(ranks) + 1) / 2) / pairs)
