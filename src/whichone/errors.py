"""Errors whose message names the cause and the remedy; the apps show them as one line."""


class WhichoneError(Exception):
    """Base of every error that whichone raises on purpose."""


class InputError(WhichoneError, ValueError):
    """A frame, file, sentence or option cannot be used."""


class TooLargeError(InputError):
    """An input is past a stated limit of size."""


class NeedsDepthError(InputError):
    """The request is about 3D space, and the frame has no depth."""


class SetupError(WhichoneError, RuntimeError):
    """A model, an optional extra or a system library is missing."""
