"""How much the server takes on. The limits of pixels and of a sentence's length are the library's."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How much the server takes on before it refuses."""

    upload_bytes: int = 64 * MB
    """All the files of one request together."""
    json_bytes: int = 64 * 2**10
    upload_s: float = 120
    """A stalled upload must not keep its place in the queue for ever."""
    queue: int = 12
    """Requests that are being received, are waiting or are running."""
    wait_s: float = 60
    """For a request's turn to come."""
    scenes: int = 64
    scene_bytes: int = 512 * MB
    """The pixels of all kept scenes together."""
    protected_s: float = 120
    """A scene that was used this recently is not dropped to make room for another."""
    kept_s: float = 3600
    """A scene that has been idle this long is gone."""
