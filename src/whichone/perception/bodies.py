"""The robot and the people in a frame, and what is too close to them to be taken."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np
from scipy.spatial import KDTree

from whichone.base.arrays import Bools
from whichone.perception.detected import HANDS_BREADTH_M, Detected
from whichone.perception.explanation import reaches_in
from whichone.perception.label_map import LabelMap
from whichone.perception.labels import Label
from whichone.perception.objects import SceneObject
from whichone.perception.regions import Region

_LEAST_SHARE = 0.001
"""Of the frame; a smaller patch is a stray label."""
_SURE, _SURE_SHARE = 0.85, 0.01
_SURE_OF_A_PERSON = 0.6
_GRIP_M = 0.025
_MOSTLY = 0.5
_BULKY_M = 0.12
_HOLE_CELLS = 9


@dataclass(frozen=True, eq=False)
class Bodies:
    labels: LabelMap | None = None
    """None without depth."""
    robot_mask: Bools | None = None
    """The caller's. With one, nothing else is taken for the robot."""

    @property
    def may_show_a_person(self) -> bool:
        """Whether the detector should check."""
        return bool(self._patches)

    @property
    def may_show_a_body(self) -> bool:
        """What was taken for the robot might be a sleeve."""
        return self.may_show_a_person or (
            self.robot_mask is None and int(self._robot.sum()) > _LEAST_SHARE * self._robot.size
        )

    def is_robot(self, thing: SceneObject | Region) -> bool:
        if self.robot_mask is not None:
            x0, y0, x1, y1 = thing.box
            return bool(self.robot_mask[y0:y1, x0:x1][thing.mask_in_box].mean() > _MOSTLY)
        return bool(
            self.labels and (self.labels.labels[Label.ROBOT] * self._robot)[self.labels.cells_of(thing)].mean() > _SURE
        )

    def may_be_robot(self, thing: SceneObject) -> bool:
        """Also what is bulky or hangs in the air, and goes on outside the frame: most arms are seen only in part."""
        if self.robot_mask is not None or self.labels is None or thing.size_m is None:
            return self.is_robot(thing)
        reaches = reaches_in(thing) and (
            sorted(thing.size_m)[1] > _BULKY_M or thing.rests_on is None or self.may_show_a_body
        )
        return bool(reaches or self._robot[self.labels.cells_of(thing)].mean() > _MOSTLY / 2)

    def is_person(self, thing: SceneObject | Region, detected: Detected | None) -> bool:
        return bool(self.labels and self._person(detected)[self.labels.cells_of(thing)].mean() > _MOSTLY)

    def is_near_a_person(self, thing: SceneObject, detected: Detected | None) -> bool:
        """Part of one, or within a hand's breadth."""
        if self.is_person(thing, detected) or self._gap_m(thing, self._person(detected)) < HANDS_BREADTH_M:
            return True
        if detected is None:
            return False
        if self.labels is None:
            return detected.is_near_a_hand(thing, None) or detected.is_in_a_person(thing)
        may_be_part = self.labels.labels[Label.OBJECT][self.labels.cells_of(thing)].mean() < _MOSTLY
        return detected.is_near_a_hand(thing, self.labels.frame) or bool(may_be_part and detected.is_in_a_person(thing))

    def holder_of(self, thing: SceneObject, detected: Detected | None) -> Literal["person", "robot"] | None:
        if self.labels is None:
            return "person" if detected and detected.is_in_a_hand(thing, None) else None
        looks_held = self.labels.held[self.labels.cells_of(thing)].mean() > 0.5
        if looks_held or thing.rests_on is None:
            to_person, to_robot = self._gap_m(thing, self._person(detected)), self._gap_m(thing, self._robot)
            if min(to_person, to_robot) < _GRIP_M:
                return "person" if to_person <= to_robot else "robot"
        return (
            "person"
            if detected and detected.is_in_a_hand(thing, self.labels.frame) and not self.is_robot(thing)
            else None
        )

    @cached_property
    def _robot(self) -> Bools:
        if self.labels is None:
            return np.zeros((0, 0), bool)
        if self.robot_mask is None:
            return self.labels.shows(Label.ROBOT, Label.PERSON) & ~np.any(
                [*self._patches, self.labels.shows(Label.PERSON)], axis=0
            )
        return cv2.resize(self.robot_mask.astype(np.float32), self.labels.level.shape[::-1]) > 0.5

    @cached_property
    def _patches(self) -> list[Bools]:
        """Each might be a person. A hand is often labelled as a robot, so it goes by the arm that it is on."""
        if self.labels is None:
            return []
        body, person = self.labels.shows(Label.ROBOT, Label.PERSON), self.labels.shows(Label.PERSON)
        if self.robot_mask is not None:
            body &= ~self._robot
        count, parts = cv2.connectedComponents(body.view(np.uint8))
        patches = (parts == part for part in range(1, count))
        return [
            cells for cells in patches if (cells & person).mean() > _LEAST_SHARE and person[cells].mean() > _MOSTLY / 2
        ]

    def _person(self, detected: Detected | None) -> Bools:
        """The patches of which the segmenter is sure, or in which the detector sees a person too."""
        cells = np.zeros_like(self._robot)
        if (labels := self.labels) is None:
            return cells
        for patch in self._patches:
            is_sure = patch.mean() > _SURE_SHARE and labels.labels[Label.PERSON, patch].mean() > _SURE_OF_A_PERSON
            if is_sure or detected is None or detected.may_be_person(labels.region(patch).box):
                cells |= patch
        return cells

    def _gap_m(self, thing: SceneObject, body: Bools) -> float:
        if self.labels is None or thing.position_m is None or not body.any():
            return np.inf
        labels, own_m = self.labels, np.array([thing.position_m])
        # The cells along a body's outline may have the depth of what is behind it.
        inner = cv2.erode(body.view(np.uint8), np.ones((2, 2), np.uint8)).view(bool)
        inner[labels.cells_of(thing)] = False
        read = inner & labels.read
        # A hand may be too near the sensor to have any depth. It might then be as far away as the thing is.
        unread = inner & ~cv2.dilate(read.view(np.uint8), np.ones((_HOLE_CELLS, _HOLE_CELLS))).view(bool)
        body_m = np.vstack([labels.points_m[read], labels.rays(unread) * own_m[0, 2]])
        if thing.points_m is not None and len(thing.points_m):
            own_m = thing.points_m[::8]
        return float(KDTree(body_m).query(own_m)[0].min()) if len(body_m) else np.inf
