"""The tools. Their docstrings and the descriptions of their arguments are all that a planner is sure to read."""

import base64
from dataclasses import dataclass
from typing import Annotated

from mcp.types import CallToolResult, ImageContent, TextContent
from PIL.Image import Image
from pydantic import Field

from whichone.apps.grippers import GRIPPER_HELP, OPENING_HELP, GripperName, gripper_called
from whichone.apps.mcp import overlays
from whichone.apps.mcp.folders import Folders
from whichone.apps.mcp.opening import FileOrNumbers, open_frame
from whichone.apps.mcp.replies import PlannedGrasps, ResultSummary, SceneSummary
from whichone.apps.serving.remedies import logged_warnings
from whichone.apps.serving.replies import AnswerJson, TaughtJson
from whichone.apps.serving.service import Service
from whichone.base.errors import InputError
from whichone.export import GraspsJson
from whichone.export.drawing import encoded
from whichone.export.parts import Json
from whichone.reasoning.layout import Perspective
from whichone.scene import Result

_LAST_FRAME_INDEX = 10_000
"""All earlier frames are decoded on the way."""

SceneId = Annotated[str, Field(description="From `look`.")]
Words = Annotated[str, Field(min_length=1, description="In English, as the person said it.")]
Topic = Annotated[str | None, Field(description="In a recording; found if only one fits.")]


@dataclass(frozen=True)
class Tools:
    """Each must be called on the service's thread."""

    service: Service
    folders: Folders

    def look(
        self,
        path: Annotated[str, Field(description="A scene folder, colour image, PCD cloud, or ROS 1 or ROS 2 bag.")],
        frame_index: Annotated[int, Field(ge=0, le=_LAST_FRAME_INDEX, description="Of a recording, from 0.")] = 0,
        depth: Annotated[str | None, Field(description="The depth file that goes with a colour image.")] = None,
        camera: Annotated[FileOrNumbers | None, Field(description="A calibration file, or [fx, fy, cx, cy].")] = None,
        camera_to_base: Annotated[
            FileOrNumbers | None,
            Field(description="The optical frame's pose on the robot: a file, or [x, y, z, qx, qy, qz, qw]."),
        ] = None,
        depth_units_per_metre: Annotated[float | None, Field(description="1000 for millimetres.")] = None,
        register_depth: Annotated[
            bool | None, Field(description="Whether depth is still in the depth camera's pixels; usually found.")
        ] = None,
        target_frame: Annotated[str | None, Field(description="In a recording: the robot's base frame in tf.")] = None,
        color_topic: Topic = None,
        depth_topic: Topic = None,
        info_topic: Topic = None,
        speaker: Annotated[Perspective, Field(description="Where the person stands.")] = Perspective.CAMERA,
        robot: Annotated[Perspective, Field(description="Where the robot stands.")] = Perspective.CAMERA,
    ) -> Annotated[CallToolResult, SceneSummary]:
        """Find the objects in a camera frame. Call this first: the other tools take its `scene_id`.

        The picture shows each object's id; ids hold only within this scene. A scene is a still, so look at a new
        frame after anything has moved. Usually `path` is enough. Never guess a calibration or a unit: poses would be
        wrong. Pass any `warnings` on to the person.
        """
        with logged_warnings() as warnings:
            frame, stamp_ns = open_frame(
                self.folders,
                path,
                index=frame_index,
                depth=depth,
                camera=camera,
                camera_to_base=camera_to_base,
                depth_units_per_metre=depth_units_per_metre,
                register_depth=register_depth,
                of_bags={
                    "target_frame": target_frame,
                    "color_topic": color_topic,
                    "depth_topic": depth_topic,
                    "info_topic": info_topic,
                },
            )
            scene_id = self.service.look(frame, speaker=speaker, robot=robot)
        scene = self.service.scene(scene_id)
        return _reply(SceneSummary.of(scene_id, scene, stamp_ns, warnings), overlays.of_scene(scene))

    def find(self, scene_id: SceneId, text: Words) -> Annotated[CallToolResult, ResultSummary]:
        """Work out which object a request means, and what is to be done with it. It replaces any earlier request.

        Pass the whole request, with its verb and any "don't" or "when": "put the mug behind the box in the bowl".
        Move the robot only if `plan` is not empty, and only as it says. `found` with an empty plan is no order.
        If `status` is `ambiguous`, put `message` to the person and give their reply to `answer`; do not choose for
        them. On `not_found` or `not_understood`, tell them `message`; do not substitute another object.
        In the picture, green is found and amber is in question. "The red one is my mug" also teaches that name.
        """
        return _reported(self.service.find(scene_id, text))

    def answer(
        self,
        scene_id: SceneId,
        text: Annotated[str | None, Field(min_length=1, description="The person's reply, as they said it.")] = None,
        object_id: Annotated[
            int | None, Field(description="In place of text: the object that they pointed at.")
        ] = None,
    ) -> Annotated[CallToolResult, ResultSummary]:
        """Pass on the person's reply to the latest `find` or `answer` in this scene. Never make one up.

        It may answer the question, correct the choice ("no, the other one"), give the word in `waiting_for`, or call
        the request off. The result replaces the last one and is read like that of `find`: relay any further question,
        and move only if `plan` is not empty.
        """
        lines = [line for line in (text, object_id) if line is not None]
        if len(lines) != 1:
            raise InputError("give exactly one of text and object_id")
        return _reported(self.service.answer(scene_id, lines[0]))

    def ask(self, scene_id: SceneId, text: Words) -> Annotated[CallToolResult, AnswerJson]:
        """Ask about the scene: how many, is there, what colour, where or what, as in "what is left of the bowl?".

        It gives no plan, and leaves an open request as it is. Unless `status` is `found` there is no `value`: ask
        again with a fuller description, and do not call `answer`.
        """
        scene = self.service.scene(scene_id)
        answer = scene.ask(text)
        return _reply(AnswerJson.of(answer), overlays.of_objects(scene, answer.objects, answer.status))

    def grasps(
        self,
        scene_id: SceneId,
        object_id: Annotated[int, Field(description="From a step of `plan`.")],
        gripper: Annotated[GripperName, Field(description=GRIPPER_HELP)] = "jaws",
        max_opening_m: Annotated[float | None, Field(description=OPENING_HELP)] = None,
        count: Annotated[int, Field(ge=1, le=20, description="How many to give at most.")] = 3,
    ) -> Annotated[CallToolResult, PlannedGrasps]:
        """Grasps of an object for parallel jaws or a suction cup, best first. The picture shows the best.

        Carry one out only if `in_plan` is true. Poses are in metres, in the `frame` that they name: `camera` poses
        are not in the robot's coordinates. Open jaws to `opening_m`, and come in along `approach` from 10 cm away.
        Only the gripper is checked for collisions, so the arm needs a motion planner. If `ranked` is empty, tell the
        person `explanation`; do not make a grasp out of the object's pose.
        """
        grasps = self.service.grasps(scene_id, object_id, gripper_called(gripper, max_opening_m))
        chat, thing = self.service.scenes.chat(scene_id), self.service.object(scene_id, object_id)
        in_plan = chat.step_about(object_id) is not None
        best = dict(GraspsJson.model_validate(grasps), ranked=grasps.ranked[:count], in_plan=in_plan)
        return _reply(PlannedGrasps.model_validate(best), overlays.of_objects(chat.scene, [thing], grasps=grasps[:1]))

    def teach(
        self,
        scene_id: SceneId,
        object_id: int,
        text: Annotated[str, Field(min_length=1, description='The name alone: "my travel mug".')],
        attribute: Annotated[bool, Field(description="The text is an adjective that is true of the object.")] = False,
    ) -> Annotated[CallToolResult, TaughtJson]:
        """Learn the person's name for an object. It is stored with a picture, for every later scene and conversation.

        Teach only a name that the person gave, for an object that they confirmed; no tool undoes it. Teaching the
        same name from another frame adds a view.
        """
        word = self.service.teach(scene_id, object_id, text, attribute=attribute)
        overlay = overlays.of_objects(self.service.scene(scene_id), [self.service.object(scene_id, object_id)])
        return _reply(TaughtJson.model_validate(word), overlay)


def _reported(result: Result) -> CallToolResult:
    shown = result.question.objects if result.question else result.objects
    return _reply(ResultSummary.of(result), overlays.of_objects(result.scene, shown, result.status))


def _reply(record: Json, overlay: Image) -> CallToolResult:
    """The record goes as text too, since many clients show a model nothing else."""
    picture = ImageContent(data=base64.b64encode(encoded(overlay, "JPEG")).decode(), mime_type="image/jpeg")
    return CallToolResult(
        content=[TextContent(text=record.model_dump_json()), picture],
        structured_content=record.model_dump(mode="json"),
    )
