"""What the open-vocabulary detector saw in one frame. It can be asked about any words afterwards, at little cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.boxes import box_areas, box_intersections, box_ious
from whichone.frames import Camera
from whichone.language.prompts import HAND, PERSON
from whichone.models.owlvit import Detections
from whichone.perception.objects import SceneObject

SAME_IOU = 0.5
_NO_BOX_LOGIT = -8.0
_SEEN_LOGIT = -1.7
_HANDS_BREADTH_M = 0.09


@dataclass(frozen=True, eq=False)
class Detected:
    detections: Detections
    embed: Callable[[str], Floats]

    def logits(self, phrase: str, objects: Sequence[SceneObject]) -> Floats:
        """For each object, the log-odds of the phrase in the best of the detector's boxes round it."""
        boxes = np.array([thing.box for thing in objects], float).reshape(-1, 4)
        is_round_it = box_ious(boxes, self.detections.boxes) > SAME_IOU
        return np.where(is_round_it, self._logits(phrase), -np.inf).max(axis=1, initial=_NO_BOX_LOGIT)

    def is_at_a_person(self, thing: SceneObject, camera: Camera | None) -> bool:
        """In the picture: within a hand's breadth of a hand, or in the box of the person whose hand that is."""
        hands, people, box = self._boxes_of(HAND), self._boxes_of(PERSON), np.array([thing.box], float)
        owners = people[box_intersections(people, hands).any(axis=1)]
        reach_px = _HANDS_BREADTH_M * camera.fx / thing.position_m[2] if camera and thing.position_m else 0.0
        is_near_a_hand = box_intersections(box + reach_px * np.array([-1, -1, 1, 1]), hands).any()
        return bool(is_near_a_hand or (box_intersections(box, owners) > box_areas(box) / 2).any())

    def _boxes_of(self, phrase: str) -> Floats:
        return self.detections.boxes[self._logits(phrase) > _SEEN_LOGIT]

    def _logits(self, phrase: str) -> Floats:
        return self.detections.logits(self.embed(phrase)[None])[:, 0]
