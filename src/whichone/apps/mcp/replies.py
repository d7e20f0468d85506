"""What the tools give. A language model reads it, so it has no masks, scores or trace."""

from typing_extensions import Self

from whichone.export import GraspsJson, ObjectJson, PoseJson
from whichone.export.parts import Json, Vector, pose_in_camera
from whichone.export.result_json import ActionJson, QuestionJson
from whichone.frames import Frame
from whichone.perception import SceneObject
from whichone.reasoning import Status
from whichone.scene import Result, Scene


class ObjectSummary(Json):
    id: int
    box: tuple[int, int, int, int]
    """x0, y0, x1, y1 in the frame's pixels."""
    pose: PoseJson | None
    """Of the centre of its 3D box, which is not a grasp. Null without depth."""
    size_m: Vector | None
    position_reliable: bool
    """False where the sensor saw too little of it, as with glass."""
    rests_on: int | None
    """Id of an object or fixture."""
    held_by: str | None

    @classmethod
    def of(cls, thing: SceneObject, frame: Frame) -> Self:
        full = ObjectJson.of(thing, frame)
        return cls.model_validate(dict(full) | {"pose": full.pose_in_base or pose_in_camera(thing)})


class SceneSummary(Json):
    scene_id: str
    width: int
    height: int
    has_depth: bool
    """Without it there are no poses or grasps."""
    stamp_ns: int | None
    """Of a recording's frame."""
    objects: list[ObjectSummary]
    fixtures: dict[int, str]
    """Surfaces, containers and furniture, by id. They get no grasps."""
    warnings: list[str]
    """Doubts about the input. Tell the person before any move."""

    @classmethod
    def of(cls, scene_id: str, scene: Scene, stamp_ns: int | None, warnings: list[str]) -> Self:
        frame = scene.frame
        return cls(
            scene_id=scene_id,
            width=frame.shape[1],
            height=frame.shape[0],
            has_depth=frame.depth_m is not None,
            stamp_ns=stamp_ns,
            objects=[ObjectSummary.of(thing, frame) for thing in scene.objects],
            fixtures={fixture.id: fixture.label.name.lower() for fixture in scene.fixtures},
            warnings=warnings,
        )


class ResultSummary(Json):
    status: Status
    message: str
    """What to tell the person."""
    question: QuestionJson | None
    in_question: list[int]
    """Ids of the objects that the question chooses between, likeliest first. They may be landmarks."""
    plan: list[ActionJson]
    """The steps to carry out, in order. If it is empty, do not move."""
    objects: list[ObjectSummary]
    """Empty unless found; several for a plural."""
    waiting_for: str | None
    """The word that will start the plan, once the person says it."""
    unparsed: list[str]
    """Words that were not understood."""
    prohibited: bool
    cancelled: bool

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(
            status=result.status,
            message=result.message,
            question=QuestionJson.of(result.question) if result.question else None,
            in_question=[thing.id for thing in result.question.objects] if result.question else [],
            plan=list(map(ActionJson.of, result.plan)),
            objects=[ObjectSummary.of(thing, result.scene.frame) for thing in result.objects],
            waiting_for=result.waiting_for,
            unparsed=list(result.unparsed),
            prohibited=result.prohibited,
            cancelled=result.cancelled,
        )


class PlannedGrasps(GraspsJson):
    in_plan: bool
    """Whether a step of the scene's latest plan is about this object. If not, do not move."""
