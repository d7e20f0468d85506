"""How much the server takes on. The limits of pixels and of a sentence's length are the library's."""

from dataclasses import dataclass

from whichone.apps.serving.limits import MB, ServiceLimits


@dataclass(frozen=True, kw_only=True)
class Limits(ServiceLimits):
    """How much the server takes on before it refuses."""

    upload_bytes: int = 64 * MB
    """All the files of one request together."""
    json_bytes: int = 64 * 2**10
    upload_s: float = 120
    """A stalled upload must not keep its place in the queue for ever."""
    queue: int = 12
    """Requests that are being received, are waiting or are running."""
