"""From a frame to its objects, fixtures and bodies, and what rests on what: segmentation, 3D boxes and tracking."""

from whichone.perception.objects import Box, Fixture, FixtureKind, SceneObject
from whichone.perception.perceiver import Perceiver
from whichone.perception.support import Support
from whichone.perception.view import ObjectFinder, View

__all__ = ["Box", "Fixture", "FixtureKind", "ObjectFinder", "Perceiver", "SceneObject", "Support", "View"]
