"""Find the object that a person means in a camera frame, or ask which one."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whichone.errors import InputError, NeedsDepthError, SetupError, WhichoneError
    from whichone.frames import Camera, Frame

__all__ = ["Camera", "Frame", "InputError", "NeedsDepthError", "SetupError", "WhichoneError"]

# Names resolve on first use, so that `import whichone` loads no heavy library.
_HOMES = {
    "errors": ("InputError", "NeedsDepthError", "SetupError", "WhichoneError"),
    "frames": ("Camera", "Frame"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"whichone.{module}"), name)
    raise AttributeError(f"module 'whichone' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
