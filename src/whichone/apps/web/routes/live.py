"""Following the server's camera. A frame is looked at only when a client asks for it, so none can pile up."""

from http import HTTPStatus

from fastapi import APIRouter

from whichone.apps.web.replies import SceneJson
from whichone.apps.web.service import Served, queued

router = APIRouter(tags=["live view"])


@router.post("/live", status_code=HTTPStatus.CREATED)
@queued
def live_scene(service: Served) -> SceneJson:
    """A new scene of the newest frame from `whichone serve --source`."""
    return SceneJson.of(service, service.watch())


@router.post("/scenes/{scene_id}/next")
@queued
def next_frame(scene_id: str, service: Served) -> SceneJson:
    """Move a live scene on to the newest frame. Objects keep their ids, and the request stays on its objects."""
    service.move_on(scene_id)
    return SceneJson.of(service, scene_id)
