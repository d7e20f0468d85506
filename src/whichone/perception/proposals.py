"""Boxes round the objects of a plain photo, whatever they are."""

import numpy as np
from scipy.special import expit

from whichone.arrays import Floats, Ints, Pixels
from whichone.models import Models
from whichone.models.owlvit import OwlViT
from whichone.perception.boxes import box_areas, box_intersections, box_ious
from whichone.perception.objects import Box

# OWL-ViT scores boxes only against phrases. These span the kinds of thing that a hand can take, and anything else
# resembles one of them enough; naming the objects is left to the appearance model.
THINGS = (
    "object, item, product, package, container, box, carton, packet, bag, tin can, jar, bottle, tube, cup, mug, "
    "drinking glass, bowl, plate, pot, pan, jug, lid, tray, basket, vase, spoon, fork, knife, utensil, tool, scissors, "
    "pliers, hammer, screwdriver, drill, brush, pen, book, notebook, tape, stapler, cable, key, phone, remote control, "
    "computer mouse, keyboard, laptop, gadget, flashlight, battery, watch, eyeglasses, wallet, hat, shoe, glove, cloth, "
    "sponge, toy, block, cube, cylinder, ball, doll, candle, plant, fruit, apple, banana, vegetable, bread, food, hand"
)
SURROUNDINGS = (
    "table, desk, chair, sofa, shelf, cabinet, door, window, window blind, wall, floor, carpet, person, shadow"
)
MIN_SCORE = 0.04
PART = 0.5
GROUP = 0.6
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
        sides = (boxes[:, 2:] - boxes[:, :2]) / (width, height)
        fit = (things > surroundings) & (sides.min(axis=1) > 0.008) & (sides.min(axis=1) < 0.97)
        kept = whole_objects(boxes, things * fit)
        objectness = expit(3 * np.log(things[kept] / MIN_SCORE) - 1)
        return [tuple(box) for box in boxes[kept].astype(int).tolist()], objectness.tolist()


def whole_objects(boxes: Floats, scores: Floats) -> Ints:
    """The indices of the boxes that are neither repeats, nor parts of an object, nor groups of objects."""
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > MIN_SCORE)]
    boxes, scores = boxes[order], scores[order]
    ious, areas = box_ious(boxes, boxes), box_areas(boxes)
    inside = box_intersections(boxes, boxes) / areas[:, None]
    kept: list[int] = []
    for index in range(len(order)):
        repeat = (ious[index, kept] > 0.55).any()
        # A label or a lid scores far below its object; a thing in a bowl or before a box holds its own.
        part = ((inside[index, kept] > 0.8) & (scores[index] < PART * scores[kept])).any()
        members = [other for other in kept if inside[other, index] > 0.8]
        group = areas[members].sum() > GROUP * areas[index]
        if not (repeat or part or group):
            kept.append(index)
    return order[kept[:MAX_PROPOSALS]]
