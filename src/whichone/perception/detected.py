"""What the open-vocabulary detector saw in one frame. It can be asked about any words afterwards, at little cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from whichone.base.arrays import Bools, Floats
from whichone.base.boxes import box_areas, box_intersections, box_ious, boxes_of
from whichone.frames import Frame
from whichone.language.prompts import HAND, PERSON
from whichone.models.owlvit import Detections
from whichone.perception.cloud import points_at
from whichone.perception.objects import Box, SceneObject

SAME_IOU = 0.5
_NO_BOX_LOGIT = -8.0
_SEEN_LOGIT, _FAINT_LOGIT = -1.7, -3.0
SHORT_LIST = 8
_CLEARLY_WORSE = 1.5
_GRIPPED = 0.2
"""The share of a hand's box that lies over what it holds."""
HANDS_BREADTH_M = 0.09


@dataclass(frozen=True, eq=False)
class Detected:
    detections: Detections
    embed: Callable[[str], Floats]

    def logits(self, phrase: str, objects: Sequence[SceneObject]) -> Floats:
        """For each object, the log-odds of the phrase in the best of the detector's boxes round it."""
        boxes = boxes_of(objects)
        is_round_it = box_ious(boxes, self.detections.boxes) > SAME_IOU
        return np.where(is_round_it, self.logits_of_boxes(phrase), -np.inf).max(axis=1, initial=_NO_BOX_LOGIT)

    def rules_out(self, phrase: str, objects: Sequence[SceneObject]) -> Bools:
        """The objects that it has boxed, and that fit the phrase clearly worse than several others do."""
        logits, boxes = self.logits(phrase, objects), boxes_of(objects)
        is_boxed = (box_ious(boxes, self.detections.boxes) > SAME_IOU).any(axis=1)
        return is_boxed & (logits < min(np.sort(logits)[-SHORT_LIST:][0], logits.max() - _CLEARLY_WORSE))

    def is_near_a_hand(self, thing: SceneObject, frame: Frame | None) -> bool:
        """Within a hand's breadth of one; without depth, touching one in the picture."""
        return any(_gap_to_hand_m(thing, hand, frame) < HANDS_BREADTH_M for hand in self._boxes_showing(HAND))

    def is_in_a_person(self, thing: SceneObject) -> bool:
        """In the box of a person whose hand is seen."""
        hands, people, box = self._boxes_showing(HAND), self._boxes_showing(PERSON), boxes_of([thing])
        owners = people[box_intersections(people, hands).any(axis=1)]
        return bool((box_intersections(box, owners) > box_areas(box) / 2).any())

    def is_in_a_hand(self, thing: SceneObject, frame: Frame | None) -> bool:
        hands, box = self._boxes_showing(HAND), boxes_of([thing])
        gripping = hands[box_intersections(box, hands)[0] > _GRIPPED * box_areas(hands)]
        is_the_hand = (box_ious(box, hands) > SAME_IOU).any()
        return not is_the_hand and any(_gap_to_hand_m(thing, hand, frame) < HANDS_BREADTH_M / 2 for hand in gripping)

    def may_be_person(self, box: Box) -> bool:
        """Whether there is even a faint sign of a person in that part of the picture."""
        hands, people = (self._boxes_showing(phrase, _FAINT_LOGIT) for phrase in (HAND, PERSON))
        part = np.array([box], float)
        has_a_hand = box_intersections(part, hands)[0] > box_areas(hands) / 2
        return bool(has_a_hand.any() or (box_ious(part, np.vstack([hands, people])) > 0.15).any())

    def with_window(self, closer: "Detected", window: Box) -> "Detected":
        """With what was seen in an enlarged part of the frame, but for the boxes that its edges cut."""
        boxes, size = closer.detections.boxes, np.subtract(window[2:], window[:2])
        whole = ((boxes[:, :2] > 0.01 * size) & (boxes[:, 2:] < 0.99 * size)).all(axis=1)
        moved = replace(closer.detections, boxes=boxes + np.tile(window[:2], 2))
        rows = zip(vars(self.detections).values(), vars(moved).values(), strict=True)
        return replace(self, detections=Detections(*(np.vstack([own, added[whole]]) for own, added in rows)))

    def _boxes_showing(self, phrase: str, least_logit: float = _SEEN_LOGIT) -> Floats:
        return self.detections.boxes[self.logits_of_boxes(phrase) > least_logit]

    def logits_of_boxes(self, phrase: str) -> Floats:
        return self.detections.logits(self.embed(phrase)[None])[:, 0]


def _gap_to_hand_m(thing: SceneObject, hand: Floats, frame: Frame | None) -> float:
    """The hand is the nearer half of what is in its box."""
    touches = box_intersections(boxes_of([thing]), hand[None]).any()
    if frame is not None and thing.position_reliable and thing.points_m is not None and len(thing.points_m):
        corners = np.clip(hand.reshape(2, 2), 0, np.subtract(frame.shape[::-1], 1))
        columns, rows = np.linspace(corners[0], corners[1], 16).astype(int).T
        points = points_at(frame, rows[:, None], columns).reshape(-1, 3)
        if (read := points[:, 2] > 0).mean() > 0.5:
            nearer = points[read & (points[:, 2] <= np.median(points[read, 2]))]
            return float(cdist(nearer, thing.points_m[::8]).min())
    return 0.0 if touches else np.inf
