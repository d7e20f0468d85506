"""The web page and the HTTP API that `whichone serve` starts."""

from whichone.apps.serving.live import LiveView
from whichone.apps.web.access import Access
from whichone.apps.web.app import create_app
from whichone.apps.web.limits import Limits

__all__ = ["Access", "Limits", "LiveView", "create_app"]
