"""How long a request waits, and how much is kept between requests."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True, kw_only=True)
class ServiceLimits:
    wait_s: float = 60
    """For a request's turn to come."""
    scenes: int = 64
    scene_bytes: int = 512 * MB
    """The pixels of all kept scenes together."""
    protected_s: float = 120
    """A scene that was used this recently is not dropped to make room for another."""
    kept_s: float = 3600
    """A scene that has been idle this long is gone."""
