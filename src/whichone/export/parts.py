"""Objects, poses and grasps as JSON."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict
from typing_extensions import Self

from whichone.base.arrays import Bools
from whichone.base.poses import Pose
from whichone.export.rle import decode_rle, encode_rle
from whichone.frames import Frame
from whichone.manipulation import GraspKind, Refusal
from whichone.manipulation.grasp import LIFT_M
from whichone.perception.objects import Fixture, FixtureKind, SceneObject

# Five decimals are a hundredth of a millimetre; adding zero turns -0.0 into 0.0.
Number = Annotated[float, AfterValidator(lambda value: round(value, 5) + 0.0)]
Vector = tuple[Number, Number, Number]
Quaternion = tuple[Number, Number, Number, Number]


def pose_in_camera(thing: SceneObject) -> Pose | None:
    """Of its 3D box; None without depth."""
    if thing.position_m and thing.orientation_xyzw:
        return Pose("camera", thing.position_m, thing.orientation_xyzw)
    return None


class Json(BaseModel):
    """Every field is always written, as null where it has no value."""

    model_config = ConfigDict(
        frozen=True,
        from_attributes=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
        defer_build=True,
    )


class MaskJson(Json):
    """COCO run-length encoding, as `pycocotools.mask.decode` reads it."""

    size: tuple[int, int]
    """Height and width."""
    counts: str

    @classmethod
    def of(cls, mask: Bools) -> Self:
        """From a boolean image."""
        return cls(size=mask.shape, counts=encode_rle(mask))

    def decode(self) -> Bools:
        """The boolean image."""
        return decode_rle(self.counts, self.size)


class PoseJson(Json):
    """A position in metres and an orientation, in the frame that it names."""

    frame: Literal["camera", "base"]
    """`camera` is the optical frame (x right, y down, z forward); `base` is the robot's."""
    position_m: Vector
    orientation_xyzw: Quaternion


class ObjectJson(Json):
    """3D fields are null without depth, and in the camera's optical frame unless named otherwise."""

    id: int
    box: tuple[int, int, int, int]
    """x0, y0, x1, y1 in pixels; x1 and y1 lie just past the object."""
    mask: MaskJson
    position_m: Vector | None
    """Centre of the oriented 3D box."""
    size_m: Vector | None
    orientation_xyzw: Quaternion | None
    position_reliable: bool
    """False where the sensor saw too little of the object itself, as with glass."""
    pose_in_base: PoseJson | None
    """The same box for the robot, if the frame has `camera_to_base`."""
    rests_on: int | None = None
    """Id of the object or fixture that it lies on or in."""
    held_by: Literal["person", "robot"] | None = None
    kind: FixtureKind | None = None
    """Null for an object. A fixture has one, and a negative id."""

    @classmethod
    def of(cls, thing: SceneObject, frame: Frame) -> Self:
        """From an object of this frame."""
        in_base = None
        if frame.camera_to_base is not None and (in_camera := pose_in_camera(thing)):
            in_base = PoseJson.model_validate(Pose.from_matrix(frame.camera_to_base @ in_camera.matrix, frame="base"))
        return cls(
            id=thing.id,
            box=thing.box,
            mask=MaskJson.of(thing.mask),
            position_m=thing.position_m,
            size_m=thing.size_m,
            orientation_xyzw=thing.orientation_xyzw,
            position_reliable=thing.position_reliable,
            pose_in_base=in_base,
            rests_on=thing.rests_on.id if thing.rests_on else None,
            held_by=thing.held_by,
            kind=thing.kind if isinstance(thing, Fixture) else None,
        )


class GraspJson(Json):
    """A grasp. Lengths are in metres."""

    pose: PoseJson
    """Origin midway between the ends of the fingertips; z is the approach and y the closing axis."""
    wrist_pose: PoseJson
    """Of the link that carries the gripper: MoveIt's `grasp_pose`."""
    approach: Vector
    opening_m: Number
    """Open the fingers this far before the approach."""
    width_m: Number
    quality: Number
    """From 0 to 1; a ranking, not a probability."""
    kind: GraspKind
    lift_m: Number = LIFT_M
    """How far to lift the object straight up once it is held."""
    way_out_m: Number = 0.0
    """Under a roof, how far to carry it back along the approach after that; 0 in the open."""


class GraspsJson(Json):
    """Grasps, best first, or the reason for none."""

    ranked: list[GraspJson]
    """Best first."""
    reason: Refusal | None
    """Why there are none."""
    explanation: str
    move_first: int | None
    """Id of the object that lies on this one or is in the way."""
