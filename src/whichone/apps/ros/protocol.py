"""The node's parameters, and the JSON that it takes and gives besides results."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from typing_extensions import Self

from whichone.base.errors import InputError

Positive = Annotated[float, Field(gt=0, lt=1e6)]
Side = Literal["camera", "opposite", "left", "right"]


class Settings(BaseModel):
    """docs/whichone.yaml explains each."""

    color_topic: Annotated[str, Field(min_length=1)] = "/camera/camera/color/image_raw"
    depth_topic: str = "/camera/camera/aligned_depth_to_color/image_raw"
    info_topic: str = "/camera/camera/color/camera_info"
    robot_mask_topic: str = ""
    target_frame: str = ""
    camera: str = ""
    depth_units_per_metre: Annotated[float, Field(ge=0, lt=1e9)] = 0.0
    max_gap_s: Positive = 0.05
    max_age_s: Positive = 1.0
    answer_within_s: Positive = 60.0
    track_rate_hz: Annotated[float, Field(ge=0.1, le=100)] = 5.0
    work_ahead: bool = True
    follow: bool = False
    speaker: Side = "camera"
    robot: Side = "camera"
    wrong_pick_cost: Annotated[float, Field(ge=0, lt=1e6)] = 0.0
    pointing: bool = False
    memory: str = ""
    gripper: dict[str, float] = {}
    suction: bool = False
    cup: dict[str, float] = {}

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        """ROS flattens the groups `gripper` and `cup` into dotted names."""
        groups = {
            group: {name.partition(".")[2]: value for name, value in parameters.items() if name.startswith(f"{group}.")}
            for group in ("gripper", "cup")
        }
        try:
            return cls.model_validate(parameters | groups)
        except ValidationError as error:
            raise InputError(f"the parameter {_first_fault(error)}") from None


class Request(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="forbid")

    id: str
    text: str
    new: bool = False
    """Start afresh, though a question is open."""

    @classmethod
    def parse(cls, data: str, *, default_id: str) -> Self:
        """Plain text, or a JSON object."""
        if not data.lstrip().startswith("{"):
            return cls(id=default_id, text=data)
        try:
            fields = TypeAdapter(dict[str, Any]).validate_json(data)
            return cls.model_validate({"id": default_id} | fields)
        except ValidationError as error:
            raise InputError(f'{_first_fault(error)}; send plain text, or {{"id": "1", "text": "the mug"}}') from None


class ErrorJson(BaseModel):
    """Goes on the result topic when a request cannot be judged at all."""

    version: Literal[1] = 1
    status: Literal["error"] = "error"
    message: str
    object: None = None
    frame_id: str | None
    request_id: str | None


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc'])) or 'request'}: {fault['msg']}"
