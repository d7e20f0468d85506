"""Boxes round the objects of a plain photo, whatever they are."""

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats, Ints, Pixels
from whichone.base.boxes import box_areas, box_intersections, box_ious
from whichone.language.prompts import SURROUNDINGS, THINGS
from whichone.models import Models
from whichone.models.owlvit import OwlViT
from whichone.perception.objects import Box

MIN_SCORE = 0.025
REPEAT_IOU = 0.55
PART_SCORE = 0.45
MEMBER_SCORE = 0.75
GROUP_FILL = 0.7
CROWD = 5
"""A box round this many likelier objects is the whole arrangement, however sparse."""
MAX_PROPOSALS = 48


class Proposer:
    def __init__(self, models: Models) -> None:
        self._detector = models.get(OwlViT)
        self._things, self._surroundings = (self._detector.embed(names.split(", ")) for names in (THINGS, SURROUNDINGS))

    def propose(self, rgb: Pixels) -> tuple[list[Box], list[float]]:
        """Boxes, the surest first, and the probability that each holds one whole object."""
        height, width = rgb.shape[:2]
        detections = self._detector.detect(rgb)
        boxes = np.round(np.clip(detections.boxes, 0, (width, height, width, height)))
        things, surroundings = (
            expit(detections.logits(phrases).max(axis=1)) for phrases in (self._things, self._surroundings)
        )
        shares = boxes / (width, height, width, height)
        narrowest = (shares[:, 2:] - shares[:, :2]).min(axis=1)
        scores = things * (things > surroundings) * (narrowest > 0.008) * (narrowest < 0.97)
        kept = whole_objects(boxes, scores)
        # People frame what they mean: what the edge of the picture cuts is more often background.
        cut = (np.minimum(shares[kept, :2], 1 - shares[kept, 2:]) < 0.01).sum(axis=1)
        even_odds = np.clip(0.2 * scores.max(), MIN_SCORE, 0.05) * (1 + 1.5 * cut)
        objectness = expit(3 * np.log(scores[kept] / even_odds))
        return [tuple(box) for box in boxes[kept].astype(int).tolist()], objectness.tolist()


def whole_objects(boxes: Floats, scores: Floats) -> Ints:
    """The indices of the boxes that are neither repeats, nor groups of objects, nor parts of one; the best first."""
    distinct: list[int] = []
    for index in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > MIN_SCORE)]:
        if not (box_ious(boxes[[index]], boxes[distinct]) > REPEAT_IOU).any():
            distinct.append(index)
    boxes, scores = boxes[distinct], scores[distinct]
    within = (box_intersections(boxes, boxes) > 0.8 * box_areas(boxes)[:, None]) & ~np.eye(len(boxes), dtype=bool)
    kept: list[int] = []
    for index, score in enumerate(scores):
        # A label or a lid scores far below its object; a thing in a bowl or before a box holds its own.
        part = (within[index, kept] & (score < PART_SCORE * scores[kept])).any()
        members = boxes[within[:, index] & (scores > MEMBER_SCORE * score)]
        group = len(members) > 1 and _filled_share(boxes[index], members) > GROUP_FILL
        crowd = np.count_nonzero(within[kept, index]) >= CROWD
        if not (part or group or crowd):
            kept.append(index)
    return np.array(distinct, int)[kept[:MAX_PROPOSALS]]


def _filled_share(box: Floats, others: Floats) -> float:
    columns, rows = np.linspace(box[:2], box[2:], 33)[1::2].T
    x0, y0, x1, y1 = others.T[..., None, None]
    return float(((columns > x0) & (columns < x1) & (rows[:, None] > y0) & (rows[:, None] < y1)).any(axis=0).mean())
