"""How a route reaches the service and its thread."""

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from whichone.apps.serving.service import Service

Reply = TypeVar("Reply")


async def _service_of(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service_of)]


def queued(route: Callable[..., Reply]) -> Callable[..., Awaitable[Reply]]:
    """Run a route, which must take `service: Served`, on the service's thread."""

    @wraps(route)
    async def in_turn(**arguments: Any) -> Reply:
        return await arguments["service"].run(partial(route, **arguments))

    return in_turn
