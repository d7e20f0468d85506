"""Listening on a socket."""

import socket
from collections.abc import Callable
from concurrent.futures import Future

import uvicorn

from whichone.apps.serving.live import LiveView
from whichone.apps.web.access import Access
from whichone.apps.web.app import create_app
from whichone.base.errors import InputError
from whichone.grounder import Grounder

_PARTING_S = 5
"""For requests in progress when the server is told to stop."""


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot listen on {host} port {port}: {cause}; choose another --port or --host") from None
    # asyncio leaves Nagle's algorithm on for such a socket, which would hold back each reply's body for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(listener: socket.socket, load: Callable[[], Grounder], access: Access, live: LiveView | None) -> None:
    """Serve until a signal comes. If loading fails, stop and raise its error."""
    app = create_app(load, access=access, live=live)
    # Without an access log, since paths hold the ids of scenes.
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=_PARTING_S)
    server = uvicorn.Server(config)

    def stop_if_failed(loading: Future[Grounder]) -> None:
        server.should_exit |= loading.exception() is not None

    app.state.service.loading.add_done_callback(stop_if_failed)
    server.run([listener])
    if app.state.service.loading.done():
        app.state.service.loading.result()
