"""What a user holds: `Scene`, `Result` and `Watch`. They compose the parts, and inherit from none."""

from whichone.scene.result import Result
from whichone.scene.scene import Scene
from whichone.scene.verifying import Verdict
from whichone.scene.watch import Watch

__all__ = ["Result", "Scene", "Verdict", "Watch"]
