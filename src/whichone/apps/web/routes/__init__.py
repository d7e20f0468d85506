"""The API's routes. Their docstrings are shown in the OpenAPI docs."""

from typing import Any

from fastapi import Response


class JpegResponse(Response):
    media_type = "image/jpeg"


JPEG: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {JpegResponse.media_type: {}}}}}
"""Arguments for a route that gives a picture, and JSON only when it fails."""
