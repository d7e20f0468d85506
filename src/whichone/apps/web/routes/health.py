"""Answered on the event loop, so that it never waits for the library."""

from functools import partial
from http import HTTPStatus
from importlib.util import find_spec

from fastapi import APIRouter, Request, Response

from whichone.apps.serving.service import LOADING_STEPS
from whichone.apps.web.replies import HealthJson
from whichone.apps.web.service import Served

router = APIRouter(tags=["server"])

_HAS_SIMULATOR = all(find_spec(module) for module in ("mujoco", "trimesh"))


@router.get("/healthz", responses={503: {"model": HealthJson, "description": "The models could not be loaded."}})
async def health(service: Served, request: Request, response: Response) -> HealthJson:
    """Needs no token. Requests that are sent while the status is `loading` wait until it is `ready`."""
    upload_bytes = request.app.state.limits.upload_bytes
    reply = partial(HealthJson, simulator=_HAS_SIMULATOR, live=service.live is not None, upload_bytes=upload_bytes)
    if not service.loading.done():
        done = min(service.steps_done, len(LOADING_STEPS) - 1)
        return reply(status="loading", step=LOADING_STEPS[done], progress=done / len(LOADING_STEPS))
    if service.loading.exception():
        response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
        return reply(status="failed", step=None, progress=0)
    return reply(status="ready", step=None, progress=1)
