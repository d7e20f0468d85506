"""The entry point of perception."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from whichone.errors import InputError
from whichone.frames import Frame
from whichone.models import Models
from whichone.perception.clusters import clusters, masks_in_boxes
from whichone.perception.given import checked_boxes, checked_masks
from whichone.perception.objects import SceneObject
from whichone.perception.proposals import Proposer
from whichone.perception.regions import Region
from whichone.perception.solids import with_solids
from whichone.perception.support import Support
from whichone.perception.support_search import find_support
from whichone.perception.view import View
from whichone.perception.workspace import Workspace


class Perceiver:
    """Finds the support surface and the objects of a frame. It keeps no state, so threads may share it."""

    def __init__(self, models: Models) -> None:
        self._models = models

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
        """
        if boxes is not None and masks is not None:
            raise InputError("both boxes and masks were given; pass only the masks, and the boxes follow from them")
        space = None if workspace is None else Workspace.from_corners(workspace, frame)
        support = None if frame.depth_m is None else find_support(frame, space)
        if masks is not None:
            objects = _objects(checked_masks(masks, frame.shape), frame, support)
        elif boxes is not None:
            objects = _objects(masks_in_boxes(frame, support, checked_boxes(boxes, frame.shape)), frame, support)
        else:
            objects = _objects(self._find(frame, support), frame, support)
            if space:
                objects = [thing for thing in objects if space.contains(np.array(thing.position_m))]
        return View(frame, support, tuple(replace(thing, id=index) for index, thing in enumerate(objects)))

    def _find(self, frame: Frame, support: Support | None) -> list[Region]:
        if support and support.seen:
            return clusters(frame, support)
        boxes, objectness = self._models.get(Proposer).propose(frame.rgb)
        regions = masks_in_boxes(frame, None, boxes)
        return [replace(region, objectness=value) for region, value in zip(regions, objectness, strict=True)]


def _objects(regions: list[Region], frame: Frame, support: Support | None) -> list[SceneObject]:
    objects = [
        SceneObject(index, region.box, region.mask_in_box, frame.shape, objectness=region.objectness)
        for index, region in enumerate(regions)
    ]
    return with_solids(objects, frame, support) if support else objects
