"""The scenes that the server keeps, each with its own conversation."""

import math
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from whichone.apps.serving.chats import KeptChat
from whichone.apps.serving.errors import FullError, UnknownSceneError
from whichone.apps.serving.limits import ServiceLimits
from whichone.frames import Frame
from whichone.scene import Scene, Watch


@dataclass(frozen=True)
class _Kept:
    chat: KeptChat
    used_s: float


class SceneStore:
    """An id cannot be guessed and is never listed: knowing it is what makes a scene one's own. Not thread-safe."""

    def __init__(self, limits: ServiceLimits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits = limits
        self._clock = clock
        self._kept: dict[str, _Kept] = {}  # least recently used first

    def add(self, frame: Frame, look: Callable[[Frame], Scene | Watch]) -> str:
        """Returns the new scene's id. The frame is looked at only if there is room for it."""
        self._drop_expired()
        displaced = self._displaced_by(frame)
        chat = KeptChat(look(frame))
        for scene_id in displaced:
            del self._kept[scene_id]
        scene_id = secrets.token_hex(16)
        self._kept[scene_id] = _Kept(chat, self._clock())
        return scene_id

    def chat(self, scene_id: str) -> KeptChat:
        chat = self.remove(scene_id)
        self._kept[scene_id] = _Kept(chat, self._clock())
        return chat

    def remove(self, scene_id: str) -> KeptChat:
        self._drop_expired()
        if scene_id not in self._kept:
            raise UnknownSceneError("the server does not keep this scene")
        return self._kept.pop(scene_id).chat

    def _drop_expired(self) -> None:
        oldest_s = self._clock() - self._limits.kept_s
        self._kept = {scene_id: kept for scene_id, kept in self._kept.items() if kept.used_s > oldest_s}

    def _displaced_by(self, frame: Frame) -> list[str]:
        limits = self._limits
        total_bytes = _bytes_of(frame) + sum(_bytes_of(kept.chat.scene.frame) for kept in self._kept.values())
        displaced: list[str] = []
        for scene_id, kept in self._kept.items():
            if len(self._kept) - len(displaced) < limits.scenes and total_bytes <= limits.scene_bytes:
                break
            if (left_s := kept.used_s + limits.protected_s - self._clock()) > 0:
                raise FullError("the server keeps as many scenes as it may, all in use", math.ceil(left_s))
            displaced.append(scene_id)
            total_bytes -= _bytes_of(kept.chat.scene.frame)
        return displaced


def _bytes_of(frame: Frame) -> int:
    return frame.rgb.nbytes + (0 if frame.depth_m is None else frame.depth_m.nbytes)
