"""From an object and some words to evidence."""

from whichone.appearance.evidence import Appearance, SceneEvidence
from whichone.appearance.sight import Sight

__all__ = ["Appearance", "SceneEvidence", "Sight"]
