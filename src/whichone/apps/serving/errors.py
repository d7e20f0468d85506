"""Requests that are well formed, and that the server cannot meet as things stand."""

from whichone.base.errors import WhichoneError


class ServingError(WhichoneError):
    """Nothing was done."""


class UnknownSceneError(ServingError):
    """The message is only the cause, since each protocol has its own way to make a scene."""


class UnknownObjectError(ServingError):
    """The scene has no object with that id."""


class NothingAskedError(ServingError):
    """The scene has had no request yet."""


class NotLiveError(ServingError):
    """The server has no camera, or the scene is a still."""


class BusyError(ServingError):
    """The request's turn did not come in time."""


class FullError(ServingError):
    """No scene can be dropped yet. The message is only the cause."""

    def __init__(self, cause: str, retry_after_s: int) -> None:
        super().__init__(cause)
        self.retry_after_s = retry_after_s
