"""From a frame to its support surface and the objects on it."""

from whichone.perception.objects import Box, SceneObject
from whichone.perception.perceiver import Perceiver
from whichone.perception.support import Support
from whichone.perception.view import View

__all__ = ["Box", "Perceiver", "SceneObject", "Support", "View"]
