"""Boxes round the objects in a colour image, whatever they are, weighed against those of the segmenter."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats, Ints, Pixels
from whichone.base.boxes import box_areas, box_intersections, box_ious, boxes_of
from whichone.language.prompts import SURROUNDINGS, THINGS
from whichone.models import Models
from whichone.models.owlvit import Detections, OwlViT
from whichone.perception.detected import SAME_IOU, Detected
from whichone.perception.objects import Box, SceneObject
from whichone.perception.regions import Region

MIN_SCORE = 0.025
REPEAT_IOU = 0.55
PART_SCORE = 0.45
MEMBER_SCORE = 0.75
GROUP_FILL = 0.7
CROWD = 5
"""A box round this many likelier objects is the whole arrangement, however sparse. So is one round two far likelier."""
MAX_PROPOSALS = 48
DEPTH_SCORE = 0.3
"""What a sure object of the segmenter adds to the detector's score for its box, in a fully explained frame."""
LEAST_TRUST = 0.15


class Proposer:
    def __init__(self, models: Models) -> None:
        self._detector = models.get(OwlViT)
        self._things, self._surroundings = (self._detector.embed(names.split(", ")) for names in (THINGS, SURROUNDINGS))
        self._embed = lru_cache(maxsize=4096)(lambda phrase: self._detector.embed([phrase])[0])

    def detect(self, rgb: Pixels) -> Detected:
        return Detected(self._detector.detect(rgb), self._embed)

    def propose(
        self, detections: Detections, shape: tuple[int, int], found: Sequence[SceneObject], explained: float
    ) -> tuple[list[Region], list[Box], list[float]]:
        """One choice among all rivals for the same pixels.

        Args:
            found: the segmenter's objects.
            explained: how much of the frame they explain. Trust in them falls steeply with it.

        Returns:
            Those of `found` that stand; further boxes; and the probability that each of these holds one whole object.
        """
        height, width = shape
        boxes = np.round(np.clip(detections.boxes, 0, (width, height, width, height)))
        things, surroundings = (
            expit(detections.logits(phrases).max(axis=1)) for phrases in (self._things, self._surroundings)
        )
        shares = boxes / (width, height, width, height)
        narrowest = (shares[:, 2:] - shares[:, :2]).min(axis=1)
        scores = things * (things > surroundings) * (narrowest > 0.008) * (narrowest < 0.97)
        given = boxes_of(found)
        seconded = ((box_ious(given, boxes) > SAME_IOU) * scores).max(axis=1)
        boxes = np.vstack([given, boxes])
        scores = np.r_[
            seconded + DEPTH_SCORE * max(explained**4, LEAST_TRUST) * np.array([thing.objectness for thing in found]),
            scores,
        ]
        kept = whole_objects(boxes, scores)
        shares = boxes[kept] / (width, height, width, height)
        # People frame what they mean: what the edge of the picture cuts is more often background.
        cut = (np.minimum(shares[:, :2], 1 - shares[:, 2:]) < 0.01).sum(axis=1)
        even_odds = np.clip(0.2 * scores.max(), MIN_SCORE, 0.05) * (1 + 1.5 * cut)
        objectness, is_new = expit(3 * np.log(scores[kept] / even_odds)), kept >= len(found)
        # A doubtful object of the segmenter gets surer only by the detector's word.
        surest = np.r_[
            np.maximum([thing.objectness for thing in found], expit(3 * np.log(seconded / 0.05 + 1e-9))),
            np.ones(len(things)),
        ]
        objectness = np.minimum(objectness, surest[kept])
        standing = [
            Region(found[index].box, found[index].mask_in_box, value)
            for index, value in zip(kept[~is_new].tolist(), objectness[~is_new].tolist(), strict=True)
        ]
        return standing, [tuple(box) for box in boxes[kept[is_new]].astype(int).tolist()], objectness[is_new].tolist()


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
        inside = scores[kept][within[kept, index]]
        crowd = len(inside) >= CROWD or np.count_nonzero(score < PART_SCORE * inside) > 1
        if not (part or group or crowd):
            kept.append(index)
    return np.array(distinct, int)[kept[:MAX_PROPOSALS]]


def _filled_share(box: Floats, others: Floats) -> float:
    columns, rows = np.linspace(box[:2], box[2:], 33)[1::2].T
    x0, y0, x1, y1 = others.T[..., None, None]
    return float(((columns > x0) & (columns < x1) & (rows[:, None] > y0) & (rows[:, None] < y1)).any(axis=0).mean())
