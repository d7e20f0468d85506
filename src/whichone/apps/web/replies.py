"""What the server answers, besides the result of `whichone.export`."""

from typing import Literal

from typing_extensions import Self

from whichone.apps.serving.replies import AnswerJson
from whichone.apps.serving.service import Service
from whichone.apps.web.shapes import Pixel, middle_px, outline_px, placed_outline_px
from whichone.chat import Turn
from whichone.export import GraspsJson, ObjectJson, PoseJson, ResultJson
from whichone.export.parts import Json, Number
from whichone.frames import Frame
from whichone.manipulation import Grasps, Placements, Refusal
from whichone.perception import SceneObject
from whichone.scene import Scene


class HealthJson(Json):
    status: Literal["loading", "ready", "failed"]
    step: str | None
    """What is being loaded."""
    progress: Number
    """The share of the steps of loading that are done."""
    simulator: bool
    """Whether the extra `sim` is installed."""
    live: bool
    """Whether the server has a camera to follow."""
    upload_bytes: int
    """The most that one request's files may hold."""


class OutlinedObjectJson(ObjectJson):
    outline_px: list[list[Pixel]]
    """Polygons of x and y round the mask, for drawing."""
    middle_px: Pixel
    """A point well inside the mask."""

    @classmethod
    def of(cls, thing: SceneObject, frame: Frame) -> Self:
        return cls(**dict(ObjectJson.of(thing, frame)), outline_px=outline_px(thing), middle_px=middle_px(thing))


class SceneJson(Json):
    id: str
    """Whoever has it can see the frame and join the conversation."""
    width: int
    height: int
    has_depth: bool
    objects: list[OutlinedObjectJson]
    """Those that a sentence has made the server find follow the others."""
    fixtures: list[OutlinedObjectJson]
    live: bool
    """Whether it has a next frame."""
    warnings: list[str]
    """Doubts about the frame's files."""

    @classmethod
    def of(cls, service: Service, scene_id: str) -> Self:
        chat = service.scenes.chat(scene_id)
        scene, frame = chat.scene, chat.scene.frame
        height, width = frame.shape
        return cls(
            id=scene_id,
            width=width,
            height=height,
            has_depth=frame.depth_m is not None,
            objects=[OutlinedObjectJson.of(thing, frame) for thing in scene.objects],
            fixtures=[OutlinedObjectJson.of(thing, frame) for thing in scene.fixtures],
            live=chat.watch is not None,
            warnings=chat.warnings,
        )


class LooksJson(Json):
    description: str
    """The shortest phrase that picks out the object."""
    unknown: bool
    """Whether recognition cannot name it."""
    taught: list[str]
    """The taught names that probably mean it."""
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


class PlacementJson(Json):
    """The best free place for one step of a plan, or the reason why there is none."""

    pose: PoseJson | None
    """Of the object's 3D box when it is let go."""
    outline_px: list[Pixel]
    """A polygon round the object as it would look there."""
    reason: Refusal | None
    explanation: str

    @classmethod
    def of(cls, placements: Placements, thing: SceneObject, frame: Frame) -> Self:
        best = placements[0] if placements else None
        return cls(
            pose=PoseJson.model_validate(best.pose) if best else None,
            outline_px=placed_outline_px(thing, best, frame.camera) if best and frame.camera else [],
            reason=placements.reason,
            explanation=placements.explanation,
        )


class ShownJson(Json):
    object_id: int
    probability: Number


class TurnJson(Json):
    number: int
    """Counts the scene's turns from 1."""
    message: str
    """What the robot says."""
    result: ResultJson
    answer: AnswerJson | None
    """If the line was a question about the scene."""
    shown: list[ShownJson]
    """What was found, or what the question is about, which may be a landmark."""
    in_question: list[int]
    """Ids of all the objects that the question chooses between, even those too unlikely to be in `shown`."""

    @classmethod
    def of(cls, turn: Turn, number: int) -> Self:
        question = turn.result.question
        return cls(
            number=number,
            message=turn.message,
            result=ResultJson.of(turn.result),
            answer=AnswerJson.of(turn.answer) if turn.answer else None,
            shown=[ShownJson(object_id=one.object.id, probability=one.probability) for one in turn.result.shown],
            in_question=[thing.id for thing in question.objects] if question else [],
        )
