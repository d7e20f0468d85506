"""The one thread on which the library runs.

ONNX Runtime spreads each request over the cores already. With a single thread the event loop stays free for /healthz,
a conversation's turns cannot overlap, and the simulator's OpenGL context stays where it was made.
"""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial, wraps
from http import HTTPStatus
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from whichone.apps.web.limits import Limits
from whichone.apps.web.problems import busy
from whichone.apps.web.scenes import SceneStore
from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.models.idle import idle_work

Reply = TypeVar("Reply")

LOADING_STEPS = (
    "Loading the models; the first start downloads them",
    "Trying them on a frame",
    "Trying them on a sentence",
)


class Service:
    """Begins to load at once; requests that come meanwhile wait their turn."""

    def __init__(self, load: Callable[[], Grounder], limits: Limits) -> None:
        self.scenes = SceneStore(limits)
        self.steps_done = 0
        self._limits = limits
        self._thread = ThreadPoolExecutor(1, "whichone")
        self.loading: Future[Grounder] = self._thread.submit(self._warmed_up, load)

    @property
    def grounder(self) -> Grounder:
        return self.loading.result()

    async def run(self, job: Callable[[], Reply]) -> Reply:
        submitted = self._thread.submit(idle_work.giving_way()(job))
        reply = asyncio.wrap_future(submitted)
        await asyncio.wait([reply], timeout=self._limits.wait_s)
        if submitted.cancel():
            cause = "the server is busy" if self.loading.done() else "the models are still loading"
            raise busy(f"{cause}; try again shortly", retry_after_s=5, status=HTTPStatus.SERVICE_UNAVAILABLE)
        return await reply

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _warmed_up(self, load: Callable[[], Grounder]) -> Grounder:
        """Networks open on first use, and the first person to ask should not pay for that."""
        grounder = load()
        self.steps_done += 1
        scene = grounder.look(Frame.sample())
        self.steps_done += 1
        scene.ask("is there a red mug with a handle?")  # a question, since those never teach
        self.steps_done += 1
        return grounder


async def _service_of(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service_of)]


def queued(route: Callable[..., Reply]) -> Callable[..., Awaitable[Reply]]:
    """Run a route, which must take `service: Served`, on the service's thread."""

    @wraps(route)
    async def in_turn(**arguments: Any) -> Reply:
        return await arguments["service"].run(partial(route, **arguments))

    return in_turn
