"""Camera frames and their readers."""

from whichone.frames.camera import Camera
from whichone.frames.frame import Frame

__all__ = ["Camera", "Frame"]
