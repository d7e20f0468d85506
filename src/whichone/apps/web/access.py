"""Who may talk to the server, and what a browser may do with its answers."""

import ipaddress
import re
import secrets
from dataclasses import dataclass, field
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whichone.apps.web.problems import response_to
from whichone.base.errors import InputError

API_PREFIX = "/api"

_TOKEN = re.compile(r"[\w.~+/=-]{16,}", re.ASCII)
_NEW_TOKEN = 'python -c "import secrets; print(secrets.token_urlsafe())"'
_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, kw_only=True)
class Access:
    """Who may use the server."""

    host: str = "127.0.0.1"
    """The address to listen on."""
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.token is None and not is_loopback(self.host):
            raise InputError(
                f"other machines could reach {self.host!r}, so it needs a token; "
                f"set WHICHONE_TOKEN to the output of: {_NEW_TOKEN}"
            )
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise InputError(f"a token is 16 or more letters, digits and -_.~+/=; make one with: {_NEW_TOKEN}")

    def refusal(self, headers: Headers, *, for_api: bool) -> HTTPException | None:
        """The error for a request with these headers; None if it may pass."""
        host = headers.get("host", "").lower()
        # Another site can point a name of its own at this address, but cannot learn a token that way.
        if self.token is None and not is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
            return HTTPException(HTTPStatus.FORBIDDEN, "the Host is not this machine; use localhost, or set a token")
        foreign = "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}")
        # Browsers send no Origin for an image or a link, but do say where the request comes from.
        if foreign or (for_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return HTTPException(HTTPStatus.FORBIDDEN, "requests from other sites are refused; use this server's page")
        if for_api and self.token and not _bears(headers, self.token):
            detail = "the token is missing or wrong; send the header 'Authorization: Bearer TOKEN'"
            return HTTPException(HTTPStatus.UNAUTHORIZED, detail, {"WWW-Authenticate": "Bearer"})
        return None


@dataclass(frozen=True)
class AccessGuard:
    """ASGI middleware."""

    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        for_api = is_for_api(scope)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-store" if for_api else "no-cache"}
                MutableHeaders(scope=message).update(_SAFETY_HEADERS | caching)
            await send(message)

        refusal = self.access.refusal(Headers(scope=scope), for_api=for_api)
        return await (response_to(refusal) if refusal else self.app)(scope, receive, send_safely)


def is_for_api(scope: Scope) -> bool:
    return scope["type"] == "http" and scope["path"].removeprefix(scope.get("root_path", "")).startswith(API_PREFIX)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), token.encode())
