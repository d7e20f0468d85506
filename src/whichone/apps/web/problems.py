"""Every failure is answered as {"detail": "cause; remedy"}."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from whichone.apps.serving import errors
from whichone.apps.serving.remedies import naming_fields
from whichone.base.errors import InputError, SetupError, TooLargeError

_MEANINGS = {
    400: "The body cannot be parsed.",
    401: "The server has a token, and the request lacks it.",
    403: "The request came from another site, or names another host.",
    404: "There is no such scene, object or word.",
    408: "The body came too slowly.",
    409: "Nothing has been asked yet, or there is no camera to follow.",
    413: "Too many bytes or pixels.",
    422: "A file, sentence or field cannot be used.",
    429: "The queue or the store of scenes is full. See `Retry-After`.",
    503: "The request's turn did not come in time, or a model or an extra is missing.",
}


class Problem(BaseModel):
    detail: str
    """The cause and the remedy, in one line."""


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": meaning} for status, meaning in _MEANINGS.items()
}


def busy(detail: str) -> HTTPException:
    return HTTPException(HTTPStatus.TOO_MANY_REQUESTS, detail, {"Retry-After": "1"})


def response_to(error: Exception) -> Response:
    match error:
        case HTTPException():
            return _problem(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return _problem(HTTPStatus.UNPROCESSABLE_ENTITY, "; ".join(map(_fault, error.errors()[:3])))
        case errors.UnknownSceneError():
            return _problem(HTTPStatus.NOT_FOUND, f"{error}; upload the frame again")
        case errors.UnknownObjectError():
            return _problem(HTTPStatus.NOT_FOUND, str(error))
        case errors.NothingAskedError() | errors.NotLiveError():
            return _problem(HTTPStatus.CONFLICT, str(error))
        case errors.FullError():
            detail = f"{error}; DELETE one of yours, or try later"
            return _problem(HTTPStatus.TOO_MANY_REQUESTS, detail, {"Retry-After": str(error.retry_after_s)})
        case errors.BusyError():
            return _problem(HTTPStatus.SERVICE_UNAVAILABLE, str(error), {"Retry-After": "5"})
        case TooLargeError():
            return _problem(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, str(error))
        case InputError():
            return _problem(HTTPStatus.UNPROCESSABLE_ENTITY, naming_fields(str(error)))
    return _problem(HTTPStatus.SERVICE_UNAVAILABLE, str(error))


def handle_errors(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> Response:
        return response_to(error)

    for kind in (HTTPException, RequestValidationError, errors.ServingError, InputError, SetupError):
        app.add_exception_handler(kind, handle)


def _fault(error: Mapping[str, Any]) -> str:
    field = ".".join(part for part in error["loc"][1:] if isinstance(part, str)) or error["loc"][0]
    message = error["msg"].removeprefix("Value error, ")
    if field == "body" and isinstance(error.get("input"), bytes):
        message = "this is not marked as JSON; send the header 'Content-Type: application/json'"
    elif message.startswith("Expected UploadFile"):
        message = f"this is text; send the file's content, as curl does for -F {field}=@FILE"
    return f"{field:.80}: {message}"


def _problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    # Escaped to ASCII, because a message may quote input that is not valid Unicode.
    return Response(json.dumps({"detail": detail}), status, headers, media_type="application/json")
