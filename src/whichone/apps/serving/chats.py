"""A scene as the server keeps it: with its conversation, and for a live view with the watch that renews it."""

from dataclasses import replace

from whichone.chat import Chat, Turn
from whichone.frames import Frame
from whichone.scene import Scene, Watch


class KeptChat(Chat):
    def __init__(self, seen: Scene | Watch) -> None:
        super().__init__(seen.scene if isinstance(seen, Watch) else seen)
        self.watch = seen if isinstance(seen, Watch) else None
        self.warnings: list[str] = []
        """Doubts about the frame's files."""
        self.turns = 0
        self._latest: Turn | None = None

    @property
    def latest(self) -> Turn | None:
        """The last turn, with its result on the newest frame."""
        return replace(self._latest, result=self.result) if self._latest and self.result else None

    def took(self, turn: Turn) -> Turn:
        self.result, self._latest, self.turns = turn.result, turn, self.turns + 1
        if self.watch:
            self.watch.keep(turn.result)
        return turn

    def look(self, frame: Frame) -> None:
        """Move a live view on to this frame. The request stays on its objects."""
        if self.watch:
            self.scene = self.watch.look(frame)
            self.result = self.watch.result if self.result else None
