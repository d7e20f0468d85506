"""The entry point of perception."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.models import Models, owlvit
from whichone.models.blas import single_threaded_blas
from whichone.perception.boxes_3d import with_3d_boxes
from whichone.perception.detected import Detected
from whichone.perception.explanation import ENOUGH, explained_share, reaches_in
from whichone.perception.factors import WEIGHTS_FILE, Factors, shipped_factors
from whichone.perception.given import checked_boxes, checked_masks
from whichone.perception.objects import Box, SceneObject
from whichone.perception.occlusion import merge_occluded_parts
from whichone.perception.outliner import Outliner
from whichone.perception.plausibility import plausibility
from whichone.perception.proposals import Proposer
from whichone.perception.regions import Region, distinct
from whichone.perception.segmenter import Segmenter
from whichone.perception.support import Support
from whichone.perception.support_search import find_support
from whichone.perception.view import View
from whichone.perception.workspace import Workspace

MIN_OBJECTNESS = 0.1
NO_READINGS = (
    "the depth image has no readings, so there are no 3D positions or grasps; check that the sensor is streaming "
    "and within range, and that metres were not rounded to whole numbers"
)

_log = logging.getLogger(__name__)


class Perceiver:
    """Finds the support surface and the objects of a frame. It keeps no state, so threads may share it."""

    def __init__(self, models: Models) -> None:
        self._models, self._factors = models, Factors.load(models.trained_file(WEIGHTS_FILE), like=shipped_factors())
        owlvit.prepared(models)  # It is loaded at need, but a robot must not find it missing in the middle of a job.

    @single_threaded_blas()
    def look(
        self,
        frame: Frame,
        *,
        boxes: Iterable[ArrayLike] | None = None,
        masks: Iterable[ArrayLike] | None = None,
        workspace: ArrayLike | None = None,
    ) -> View:
        """`boxes` or `masks` from the caller's detector become the objects, in their order; otherwise they are found.

        `workspace` is ((x_min, y_min, z_min), (x_max, y_max, z_max)) in metres: in the robot's base frame if the frame
        has `camera_to_base`, else in the optical frame. The support and the objects are looked for inside it.

        Raises InputError, with the likely cause, if the surfaces in view contradict the depth or the extrinsics.
        """
        if boxes is not None and masks is not None:
            raise InputError("both boxes and masks were given; pass only the masks, and the boxes follow from them")
        space = None if workspace is None else Workspace.from_corners(workspace, frame)
        support = None if frame.depth_m is None else find_support(frame, space)
        if frame.depth_m is not None and support is None:
            _log.warning(NO_READINGS)
        detected = None
        if masks is not None:
            objects = self._objects(checked_masks(masks, frame.shape), frame, support)
        elif boxes is not None:
            objects = self._objects(self._outlined(checked_boxes(boxes, frame.shape), frame, support), frame, support)
        else:
            objects, detected = self._found(frame, support)
            if space and support:
                objects = [thing for thing in objects if space.contains(np.array(thing.position_m))]
        return View(
            frame,
            support,
            tuple(replace(thing, id=index) for index, thing in enumerate(objects)),
            self._factors,
            detected,
        )

    def _found(self, frame: Frame, support: Support | None) -> tuple[list[SceneObject], Detected | None]:
        """From left to right. The detector looks only where the segmenter leaves the frame unexplained."""
        objects = self.segmented(frame, support)
        detected = None
        explained = explained_share(objects, frame, support) if support else 0.0
        if explained < ENOUGH or any(map(reaches_in, objects)):
            proposer = self._models.get(Proposer)
            detected = proposer.detect(frame.rgb)
            regions, boxes, objectness = proposer.propose(detected.detections, frame.shape, objects, explained)
            outlined = zip(self._outlined(boxes, frame, support), objectness, strict=True)
            regions += [replace(region, objectness=value) for region, value in outlined]
            objects = self._objects(distinct(regions, frame.shape), frame, support)
            objects = [one for one in objects if one.objectness > MIN_OBJECTNESS]
        return sorted(objects, key=lambda thing: thing.box), detected

    def segmented(self, frame: Frame, support: Support | None) -> list[SceneObject]:
        """The objects that the segmenter finds alone; none without a support that was seen."""
        if not (support and support.seen):
            return []
        objects = self._objects(self._models.get(Segmenter).regions(frame, support), frame, support)
        if (rejoined := merge_occluded_parts(objects, frame, support)) is not None:
            objects = self._objects(rejoined, frame, support)
        objects = [replace(one, objectness=one.objectness * plausibility(one, frame, support)) for one in objects]
        return [thing for thing in objects if thing.objectness > MIN_OBJECTNESS]

    def _outlined(self, boxes: Sequence[Box], frame: Frame, support: Support | None) -> list[Region]:
        # Heights over a guessed plane would mislead the network; it does well enough on colour alone.
        masks = self._models.get(Outliner).masks(frame, support if support and support.seen else None, boxes)
        return [Region(box, mask) for box, mask in zip(boxes, masks, strict=True)]

    def _objects(self, regions: Sequence[Region], frame: Frame, support: Support | None) -> list[SceneObject]:
        objects = [
            SceneObject(index, region.box, region.mask_in_box, frame.shape, objectness=region.objectness)
            for index, region in enumerate(regions)
        ]
        return with_3d_boxes(objects, frame, support, self._factors) if support else objects
