"""Where a live view's frames come from."""

from dataclasses import dataclass
from typing import Protocol

from whichone.frames import Frame
from whichone.reasoning.layout import Perspective


class FrameSource(Protocol):
    """A camera, or what stands in for one. The server calls it from one thread, and only while someone watches."""

    def newest(self) -> Frame:
        """Raises InputError, saying why, if there is no frame now."""


@dataclass(frozen=True)
class LiveView:
    """A camera for the server to follow. `speaker` and `robot` say where each stands, as for `Grounder.look`."""

    source: FrameSource
    speaker: str = "camera"
    robot: str = "camera"

    def __post_init__(self) -> None:
        Perspective.named(self.speaker, option="speaker")
        Perspective.named(self.robot, option="robot")
