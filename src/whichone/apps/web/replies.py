"""What the server answers, besides the result of `whichone.export`."""

from typing import Literal

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from typing_extensions import Self

from whichone.apps.serving.replies import AnswerJson
from whichone.export import GraspsJson, ObjectJson, ResultJson
from whichone.export.parts import Json, Number
from whichone.manipulation import Grasps
from whichone.perception import SceneObject
from whichone.scene import Scene

Pixel = tuple[Number, Number]

_OUTLINE_BLUR = 1 / 200
"""Of the frame's longer side."""


class HealthJson(Json):
    status: Literal["loading", "ready", "failed"]
    step: str | None
    """What is being loaded."""
    progress: Number
    """The share of the steps of loading that are done."""
    simulator: bool
    """Whether the extra `sim` is installed."""


class OutlinedObjectJson(ObjectJson):
    outline_px: list[list[Pixel]]
    """Polygons of x and y round the mask, for drawing."""


class SceneJson(Json):
    id: str
    """Whoever has it can see the frame and join the conversation."""
    width: int
    height: int
    has_depth: bool
    objects: list[OutlinedObjectJson]
    """Those that a sentence has made the server find follow the others."""
    fixtures: list[OutlinedObjectJson]

    @classmethod
    def of(cls, scene_id: str, scene: Scene) -> Self:
        frame = scene.frame
        objects, fixtures = (
            [OutlinedObjectJson(**dict(ObjectJson.of(thing, frame)), outline_px=_outline_px(thing)) for thing in things]
            for things in (scene.objects, scene.fixtures)
        )
        height, width = frame.shape
        return cls(
            id=scene_id,
            width=width,
            height=height,
            has_depth=frame.depth_m is not None,
            objects=objects,
            fixtures=fixtures,
        )


class LooksJson(Json):
    description: str
    """The shortest phrase that picks out the object."""
    unknown: bool
    """Whether recognition cannot name it."""
    attributes: dict[str, Number]
    """The probability of each colour, shape, material and size."""


class OutlinedGraspsJson(GraspsJson):
    outlines_px: list[list[tuple[Pixel, Pixel]]]
    """For each of `ranked`, the gripper as line segments on the frame."""

    @classmethod
    def of(cls, grasps: Grasps, scene: Scene) -> Self:
        camera = scene.frame.camera
        outlines = [camera.project(grasp.outline_m()).tolist() for grasp in grasps] if camera else []
        return cls(**dict(GraspsJson.model_validate(grasps)), outlines_px=outlines)


class TurnJson(Json):
    message: str
    """What the robot says."""
    result: ResultJson
    answer: AnswerJson | None
    """If the line was a question about the scene."""


def _outline_px(thing: SceneObject) -> list[list[Pixel]]:
    """Smoothed, since the edge of a mask from depth is ragged."""
    mask = thing.mask_in_box.astype(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=thing.box[:2])
    blur_px = _OUTLINE_BLUR * max(thing.frame_shape)
    smooth = (gaussian_filter1d(contour.astype(np.float32), blur_px, axis=0, mode="wrap") for contour in contours)
    return [
        cv2.approxPolyDP(contour, blur_px / 8, closed=True)[:, 0].astype(float).round(1).tolist() for contour in smooth
    ]
