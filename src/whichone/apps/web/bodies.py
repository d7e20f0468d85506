"""What clients send."""

import io
from typing import Annotated, Any

from fastapi import UploadFile
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, model_validator
from typing_extensions import Self

from whichone.apps.grippers import GRIPPER_HELP, GripperName
from whichone.apps.serving.service import Line
from whichone.frames import Frame
from whichone.frames.sources import File
from whichone.reasoning.layout import Perspective

_LONGEST_NAME = 120


def _text_as_file(value: Any) -> Any:
    return UploadFile(io.BytesIO(value.encode(errors="replace"))) if isinstance(value, str) else value


Text = Annotated[str, Field(min_length=1)]
FileOrText = Annotated[UploadFile, BeforeValidator(_text_as_file)]


class Body(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class FrameForm(Body):
    color: UploadFile
    """A PNG, JPEG, WebP or TIFF image, or an organised PCD cloud."""
    depth: UploadFile | None = None
    """Registered to the colour image: 16-bit PNG or TIFF, .npy or .npz."""
    camera: FileOrText | None = None
    """The intrinsics, which depth needs: a calibration file, or its text."""
    camera_to_base: FileOrText | None = None
    """The camera's pose on the robot: a file, or its text."""
    depth_units_per_metre: FiniteFloat | None = Field(None, examples=[""])  # else the docs' form fills in 0
    """Overrides the camera file: 1000 for millimetres."""
    speaker: Perspective = Perspective.CAMERA
    robot: Perspective = Perspective.CAMERA

    def frame(self) -> Frame:
        """The library takes a string for a path, so it is only ever given content."""
        return Frame.from_files(
            _content(self.color),
            _content(self.depth) if self.depth else None,
            _content(self.camera) if self.camera else None,
            depth_units_per_metre=self.depth_units_per_metre,
            camera_to_base=_content(self.camera_to_base) if self.camera_to_base else None,
        )


class GraspOptions(Body):
    grasps: bool = False
    """Also plan grasps for the object; the gripper `suction` implies it."""
    gripper: GripperName = Field("jaws", description=GRIPPER_HELP)


class FindBody(GraspOptions):
    text: Text = Field(examples=["the mug behind the red box"])


class FindForm(FindBody, FrameForm):
    pass


class AskBody(Body):
    text: Text = Field(examples=["how many mugs are there?"])


class ReplyBody(Body):
    """Exactly one of `text`, `pixel` and `object_id`."""

    text: Text | None = None
    pixel: tuple[FiniteFloat, FiniteFloat] | None = None
    """The x and y that the person pointed at."""
    object_id: int | None = None

    @model_validator(mode="after")
    def _has_one_reply(self) -> Self:
        if len(self._given()) != 1:
            raise ValueError("give exactly one of text, pixel and object_id")
        return self

    def line(self) -> Line:
        return self._given()[0]

    def _given(self) -> list[Line]:
        return [part for part in (self.text, self.pixel, self.object_id) if part is not None]


class AnswerBody(GraspOptions, ReplyBody):
    """Exactly one of `text`, `pixel` and `object_id`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "the blue one"}]})


class SayBody(ReplyBody):
    """Exactly one of `text`, `pixel` and `object_id`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "pick up the mug"}]})

    afresh: bool = False
    """Leave behind what was said before."""
    after: int | None = None
    """The `number` of the last turn that the person saw. If the scene has had a later one, the line begins afresh."""


class TeachBody(Body):
    object_id: int
    text: Text = Field(examples=["my travel mug"])
    attribute: bool = False
    """The words are an adjective that is true of the object, not its name."""


def _content(upload: UploadFile) -> File | bytes:
    """With its name, unless that is only what a client makes up for bare bytes, such as "blob"."""
    name, data = upload.filename or "", upload.file.read()
    return File(name[-_LONGEST_NAME:], data) if "." in name else data
