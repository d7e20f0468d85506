"""Turns a request away before its body is read, so that a crowd costs no memory."""

from http import HTTPStatus

import anyio
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whichone.apps.web.access import is_for_api
from whichone.apps.web.limits import Limits
from whichone.apps.web.problems import busy, response_to


class Admission:
    """ASGI middleware that limits the API's requests in number, size and time of upload."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_for_api(scope):
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        is_upload = headers.get("content-type", "").lower().startswith("multipart/")
        max_bytes = self._limits.upload_bytes if is_upload else self._limits.json_bytes
        if int(headers.get("content-length", 0)) > max_bytes:
            return await response_to(_too_large(max_bytes))(scope, receive, send)
        if self._admitted >= self._limits.queue:
            refusal = busy(f"{self._admitted} requests are in the queue already; try again in a second")
            return await response_to(refusal)(scope, receive, send)
        self._admitted += 1
        try:
            return await self._app(scope, _metered(receive, max_bytes, self._limits.upload_s), send)
        finally:
            self._admitted -= 1


def _metered(receive: Receive, max_bytes: int, within_s: float) -> Receive:
    """A chunked body states no length beforehand."""
    deadline = anyio.current_time() + within_s
    received = 0

    async def receive_within_limits() -> Message:
        nonlocal received
        try:
            with anyio.fail_after(deadline - anyio.current_time()):
                message = await receive()
        except TimeoutError:
            detail = f"the upload took over {within_s:g} s; send smaller files"
            raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, detail, {"Connection": "close"}) from None
        received += len(message.get("body", b""))
        if received > max_bytes:
            raise _too_large(max_bytes)
        return message

    return receive_within_limits


def _too_large(max_bytes: int) -> HTTPException:
    detail = f"the request is over the limit of {max_bytes:,} bytes; send smaller files, as multipart/form-data"
    return HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
