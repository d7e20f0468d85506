"""Conversations with a simulated person, and teaching from a few views."""

from whichone.lab.evaluation.dialogue.truth import Truth
from whichone.lab.evaluation.dialogue.user import SimulatedUser

__all__ = ["SimulatedUser", "Truth"]
