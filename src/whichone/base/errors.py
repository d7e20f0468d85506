"""Errors whose message names the cause and the remedy; the apps show them as one line."""

from collections.abc import Iterator
from contextlib import contextmanager

from whichone.base.terminal import printable

_MODULES_OF_EXTRA = {
    "web": ("fastapi", "fastapi_offline", "starlette", "uvicorn"),
    "mcp": ("mcp",),
    "bags": ("rosbags", "lz4", "backports"),
    "sim": ("mujoco", "mink", "trimesh"),
    "train": ("torch", "transformers", "matplotlib", "onnxscript", "sklearn"),
    "ray": ("ray",),
    "realsense": ("pyrealsense2",),
}


class WhichoneError(Exception):
    """Base of every error that whichone raises on purpose."""

    def __str__(self) -> str:
        return printable(super().__str__())  # messages quote files and people, and end up in terminals and logs


class InputError(WhichoneError, ValueError):
    """A frame, file, sentence or option cannot be used."""


class TooLargeError(InputError):
    """An input is past a stated limit of size."""


class NeedsDepthError(InputError):
    """The request is about 3D space, and the frame has no depth."""


class ContradictionError(InputError):
    """The surfaces in view contradict what the frame says of its depth or its extrinsics."""


class SetupError(WhichoneError, RuntimeError):
    """A model, an optional extra or a system library is missing."""


@contextmanager
def naming_missing_extras() -> Iterator[None]:
    """Turn the failed import of an optional library into a SetupError that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        for extra, modules in _MODULES_OF_EXTRA.items():
            if str(error.name).partition(".")[0] in modules:
                remedy = f'in a checkout of whichone, run: pip install ".[{extra}]"'
                raise SetupError(f"this needs {error.name}; {remedy}") from error
        raise
