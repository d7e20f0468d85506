"""The detector looks at a frame again, for the words of a sentence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from threading import Lock

import numpy as np

from whichone.base.arrays import Pixels
from whichone.base.boxes import box_areas, box_ious, boxes_of
from whichone.frames import Frame
from whichone.perception.detected import SAME_IOU, Detected
from whichone.perception.labels import Label
from whichone.perception.objects import Box, Fixture, SceneObject

MOST_BOXES = 6
LEAST_LOGIT = -5.0
BEHIND_THE_BEST = 1.5
_SMALL = 1 / 12
"""Of the frame's side: about two of the detector's patches."""
_WINDOW = 0.5
_MOST_OF_THE_FRAME = 0.4


class SecondLook:
    """Belongs to one frame. It remembers what it found, so that one box is one object in every sentence."""

    def __init__(
        self,
        frame: Frame,
        detect: Callable[[Pixels], Detected],
        outline: Callable[[Box, bool], SceneObject | None] | None,
    ) -> None:
        """`outline` makes the object, or else the piece of furniture, in a box. Without it nothing is added."""
        self._frame, self._detect, self._outline = frame, detect, outline
        self._things: dict[tuple[Box, bool], SceneObject | None] = {}
        self._enlarged: dict[Box, Detected] = {}
        self._lock = Lock()
        self.object_ids: Iterator[int] = count()
        self.fixture_ids: Iterator[int] = count(-1, -1)

    @property
    def may_add(self) -> bool:
        return self._outline is not None

    @cached_property
    def detected(self) -> Detected:
        return self._detect(self._frame.rgb)

    def enlarged(self, objects: Sequence[SceneObject]) -> Detected | None:
        """With a closer look at where most of the small objects are; None if there are none."""
        sides = np.array(self._frame.shape[::-1])
        boxes = boxes_of(objects).reshape(-1, 2, 2) / sides
        middles = boxes[np.sqrt(box_areas(boxes.reshape(-1, 4))) < _SMALL].mean(axis=1)
        if not len(middles):
            return None
        near = (np.abs(middles[:, None] - middles) < 0.8 * _WINDOW / 2).all(axis=2)
        low = np.clip(middles[near[near.sum(axis=1).argmax()]].mean(axis=0) - _WINDOW / 2, 0, 1 - _WINDOW)
        window = x0, y0, x1, y1 = tuple((np.r_[low * sides, (low + _WINDOW) * sides]).astype(int).tolist())
        if window not in self._enlarged:
            self._enlarged[window] = self.detected.with_window(self._detect(self._frame.rgb[y0:y1, x0:x1]), window)
        return self._enlarged[window]

    def things_called(
        self, phrase: str, detected: Detected, known: Sequence[SceneObject], *, is_furniture: bool = False
    ) -> list[SceneObject]:
        """What is in the detector's best boxes for the phrase, but for those round a known thing."""
        logits, (height, width) = detected.logits_of_boxes(phrase), self._frame.shape
        boxes = np.round(np.clip(detected.detections.boxes, 0, (width, height, width, height)))
        # A box round most of the picture is round a whole heap.
        is_thing = (box_areas(boxes) < _MOST_OF_THE_FRAME * width * height) | is_furniture
        logits = np.where(is_thing & ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) > 3), logits, -np.inf)
        known_boxes, things = boxes_of(known), []
        least = max(LEAST_LOGIT, logits.max() - BEHIND_THE_BEST)
        for _ in range(MOST_BOXES):
            if logits[best := int(logits.argmax())] < least:
                break
            logits[box_ious(boxes[[best]], boxes)[0] > SAME_IOU] = -np.inf
            if not (box_ious(boxes[[best]], known_boxes) > SAME_IOU).any():
                things.append(self._thing(tuple(boxes[best].astype(int).tolist()), is_furniture))
        return [thing for thing in things if thing]

    def _thing(self, box: Box, is_furniture: bool) -> SceneObject | None:
        with self._lock:
            if (box, is_furniture) not in self._things:
                thing = self._outline(box, is_furniture) if self._outline else None
                ids = self.fixture_ids if is_furniture else self.object_ids
                self._things[box, is_furniture] = thing and replace(thing, id=next(ids))
            return self._things[box, is_furniture]


def as_furniture(thing: SceneObject) -> Fixture:
    loose = replace(thing, support=None, rests_on=None, held_by=None)
    return Fixture(**vars(loose), label=Label.FURNITURE, probabilities=np.eye(len(Label))[Label.FURNITURE])
