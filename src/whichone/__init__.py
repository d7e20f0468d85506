"""Find the object that a person means in a camera frame, or ask which one."""

import os
import re
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whichone.base.errors import InputError, NeedsDepthError, SetupError, WhichoneError
    from whichone.base.poses import Pose
    from whichone.dialogue import Answer, Question, Topic
    from whichone.export.records import Candidate, Trace
    from whichone.frames import Camera, Distortion, Frame
    from whichone.frames.recordings import Recording
    from whichone.grounder import Grounder
    from whichone.manipulation import Clearing, Grasp, Grasps, Gripper, Refusal, SuctionCup
    from whichone.manipulation.actions import Action, Place
    from whichone.perception import Fixture, SceneObject
    from whichone.reasoning import Status
    from whichone.recognition.memory import Memory
    from whichone.scene import Result, Scene, Verdict, Watch

# Both libraries report on their use unless told otherwise, and read these once, when they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# Behind a slow mirror this is often set to years, which overflows in the Hub's HTTP client. A day is as good.
if re.fullmatch(r"\d{6,}", os.environ.get("HF_HUB_ETAG_TIMEOUT", "")):
    os.environ["HF_HUB_ETAG_TIMEOUT"] = "86400"

# Names resolve on first use, so that `import whichone` loads no heavy library.
_HOMES = {
    "base.errors": ("InputError", "NeedsDepthError", "SetupError", "WhichoneError"),
    "base.poses": ("Pose",),
    "dialogue": ("Answer", "Question", "Topic"),
    "export.records": ("Candidate", "Trace"),
    "frames": ("Camera", "Distortion", "Frame"),
    "frames.recordings": ("Recording",),
    "grounder": ("Grounder",),
    "manipulation": ("Clearing", "Grasp", "Grasps", "Gripper", "Refusal", "SuctionCup"),
    "manipulation.actions": ("Action", "Place"),
    "perception": ("Fixture", "SceneObject"),
    "reasoning": ("Status",),
    "recognition.memory": ("Memory",),
    "scene": ("Result", "Scene", "Verdict", "Watch"),
}

__all__ = [
    "Action",
    "Answer",
    "Camera",
    "Candidate",
    "Clearing",
    "Distortion",
    "Fixture",
    "Frame",
    "Grasp",
    "Grasps",
    "Gripper",
    "Grounder",
    "InputError",
    "Memory",
    "NeedsDepthError",
    "Place",
    "Pose",
    "Question",
    "Recording",
    "Refusal",
    "Result",
    "Scene",
    "SceneObject",
    "SetupError",
    "Status",
    "SuctionCup",
    "Topic",
    "Trace",
    "Verdict",
    "Watch",
    "WhichoneError",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"whichone.{module}"), name)
    raise AttributeError(f"module 'whichone' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
