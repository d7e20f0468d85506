"""Puts routes, guards and the page together."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from whichone.apps.serving.live import LiveView
from whichone.apps.serving.service import Service
from whichone.apps.web.access import API_PREFIX, Access, AccessGuard
from whichone.apps.web.admission import Admission
from whichone.apps.web.limits import Limits
from whichone.apps.web.problems import DOCUMENTED, handle_errors
from whichone.apps.web.routes import health, scenes, talk, words
from whichone.apps.web.routes import live as live_routes
from whichone.grounder import Grounder

_STATIC = Path(__file__).parent / "static"


def create_app(
    load: Callable[[], Grounder] = Grounder,
    *,
    access: Access | None = None,
    limits: Limits | None = None,
    live: LiveView | None = None,
) -> FastAPI:
    """An ASGI application. `load` is called at once, in the background, so that the page can show progress.

    With `live`, the page follows that camera.
    """
    access, limits = access or Access(), limits or Limits()
    # The stock docs page has an inline script, which the content security policy forbids; only its files are used.
    app = FastAPIOffline(
        docs_url=None,
        redoc_url=None,
        static_url="/swagger",
        title="whichone",
        summary="Find the object that a person means in a camera frame, or ask which one.",
        version=version("whichone"),
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    # This only puts the token into the schema: the guard checks it, before any body is read.
    bearer = [Depends(HTTPBearer(auto_error=False))] if access.token else []
    for routes in (talk, scenes, live_routes, words):
        app.include_router(routes.router, prefix=API_PREFIX, responses=DOCUMENTED, dependencies=bearer)
    app.include_router(health.router)
    app.add_route("/", lambda _: FileResponse(_STATIC / "index.html"), include_in_schema=False)
    app.add_route("/docs", lambda _: FileResponse(_STATIC / "docs.html"), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_STATIC))
    handle_errors(app)
    app.add_middleware(Admission, limits)
    app.add_middleware(AccessGuard, access)
    app.state.service, app.state.limits = Service(load, limits, live), limits
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.service.close()
