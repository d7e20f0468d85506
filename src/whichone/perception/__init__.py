"""From a frame to its support surface, its objects and what rests on what: segmentation, 3D boxes and tracking."""

from whichone.perception.objects import Box, SceneObject
from whichone.perception.perceiver import Perceiver
from whichone.perception.support import Support
from whichone.perception.view import ObjectFinder, View

__all__ = ["Box", "ObjectFinder", "Perceiver", "SceneObject", "Support", "View"]
