"""Camera frames and their readers."""

from whichone.frames.camera import Camera
from whichone.frames.frame import Frame
from whichone.frames.lens import Distortion

__all__ = ["Camera", "Distortion", "Frame"]
