"""Making scenes, and looking at their objects."""

import secrets
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, File, Query, Response

from whichone.apps.grippers import GRIPPER_HELP, OPENING_HELP, GripperName, gripper_called
from whichone.apps.serving.names import plain_name, taught_names
from whichone.apps.serving.remedies import logged_warnings
from whichone.apps.web.bodies import FrameForm
from whichone.apps.web.replies import LooksJson, OutlinedGraspsJson, SceneJson
from whichone.apps.web.routes import JPEG, JpegResponse
from whichone.apps.web.service import Served, queued
from whichone.base.errors import naming_missing_extras
from whichone.export.drawing import draw_objects, encoded
from whichone.frames import Frame

router = APIRouter(tags=["scenes"])

_SEEDS = 2**32
_SIMULATED_OBJECTS = (6, 9)


@router.post("/scenes", status_code=HTTPStatus.CREATED)
@queued
def upload_scene(form: Annotated[FrameForm, File()], service: Served) -> SceneJson:
    """Upload a frame once, and get its objects and an id to talk about it under."""
    with logged_warnings() as warnings:
        scene_id = service.look(form.frame(), speaker=form.speaker, robot=form.robot)
    service.scenes.chat(scene_id).warnings = warnings
    return SceneJson.of(service, scene_id)


@router.post("/sample", status_code=HTTPStatus.CREATED)
@queued
def sample_scene(service: Served) -> SceneJson:
    """A new scene of the rendered frame that comes with whichone."""
    return SceneJson.of(service, service.look(Frame.sample()))


@router.post("/simulate", status_code=HTTPStatus.CREATED)
@queued
def simulated_scene(service: Served, seed: Annotated[int | None, Query(ge=0, lt=_SEEDS)] = None) -> SceneJson:
    """A new scene from the simulator, with two objects of a kind. It needs the extra `sim`."""
    with naming_missing_extras():
        from whichone.lab.sim import Catalogue, Clutter, random_stage
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    stage = random_stage(Catalogue.procedural(), seed, count=_SIMULATED_OBJECTS, clutter=Clutter.SPREAD, look_alikes=2)
    return SceneJson.of(service, service.look(stage.render().frame))


@router.get("/scenes/{scene_id}")
@queued
def get_scene(scene_id: str, service: Served) -> SceneJson:
    return SceneJson.of(service, scene_id)


@router.delete("/scenes/{scene_id}", status_code=HTTPStatus.NO_CONTENT)
@queued
def delete_scene(scene_id: str, service: Served) -> None:
    """Drop the frame and its conversation. What was taught from it stays."""
    service.scenes.remove(scene_id)


@router.get("/scenes/{scene_id}/picture", **JPEG)
@queued
def scene_picture(scene_id: str, service: Served) -> Response:
    """The colour image, upright, and scaled down if it is large."""
    return JpegResponse(encoded(draw_objects(service.scene(scene_id).frame, ()), "JPEG"))


@router.get("/scenes/{scene_id}/names")
@queued
def object_names(scene_id: str, service: Served) -> dict[int, str]:
    """A plain name for each object and fixture, by id: "red mug". Two may have the same."""
    scene = service.scene(scene_id)
    return {thing.id: plain_name(scene, thing) for thing in (*scene.objects, *scene.fixtures)}


@router.get("/scenes/{scene_id}/objects/{object_id}")
@queued
def object_looks(scene_id: str, object_id: int, service: Served) -> LooksJson:
    """How the object would be described, and its attributes."""
    scene, thing = service.scene(scene_id), service.object(scene_id, object_id)
    return LooksJson(
        description=scene.describe(thing),
        unknown=scene.is_unknown(thing),
        taught=taught_names(scene, thing),
        attributes=scene.attributes(thing),
    )


@router.get("/scenes/{scene_id}/objects/{object_id}/grasps")
@queued
def object_grasps(
    scene_id: str,
    object_id: int,
    service: Served,
    gripper: Annotated[GripperName, Query(description=GRIPPER_HELP)] = "jaws",
    max_opening_m: Annotated[float | None, Query(description=OPENING_HELP)] = None,
) -> OutlinedGraspsJson:
    """Grasps, best first, or the reason why there are none. They heed the part that the plan names."""
    grasps = service.grasps(scene_id, object_id, gripper_called(gripper, max_opening_m))
    return OutlinedGraspsJson.of(grasps, service.scene(scene_id))
