"""Find the object that a person means in a camera frame, or ask which one."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whichone.actions import Action, Place
    from whichone.dialogue import Question, Topic
    from whichone.errors import InputError, NeedsDepthError, SetupError, WhichoneError
    from whichone.frames import Camera, Distortion, Frame
    from whichone.grasping import Grasp, Grasps, Gripper, Pose, Refusal
    from whichone.grounder import Grounder
    from whichone.memory import Memory
    from whichone.perception import SceneObject
    from whichone.reasoning import Status
    from whichone.recordings import Recording
    from whichone.result import Answer, Candidate, Result, Trace
    from whichone.scene import Scene
    from whichone.streams import Watch

# Both libraries report on their use unless told otherwise, and read these once, when they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# Names resolve on first use, so that `import whichone` loads no heavy library.
_HOMES = {
    "actions": ("Action", "Place"),
    "dialogue": ("Question", "Topic"),
    "errors": ("InputError", "NeedsDepthError", "SetupError", "WhichoneError"),
    "frames": ("Camera", "Distortion", "Frame"),
    "grasping": ("Grasp", "Grasps", "Gripper", "Pose", "Refusal"),
    "grounder": ("Grounder",),
    "memory": ("Memory",),
    "perception": ("SceneObject",),
    "reasoning": ("Status",),
    "recordings": ("Recording",),
    "result": ("Answer", "Candidate", "Result", "Trace"),
    "scene": ("Scene",),
    "streams": ("Watch",),
}

__all__ = [
    "Action",
    "Answer",
    "Camera",
    "Candidate",
    "Distortion",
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
    "Topic",
    "Trace",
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
