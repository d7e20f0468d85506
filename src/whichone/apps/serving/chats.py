"""A scene as the server keeps it: with its conversation, and for a live view with the watch that renews it."""

from dataclasses import replace

from whichone.chat import Chat, Turn
from whichone.frames import Frame
from whichone.manipulation.actions import Action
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

    def step_about(self, object_id: int) -> Action | None:
        """The first step of the latest plan that takes this object."""
        plan = self.result.plan if self.result else ()
        return next((step for step in plan if step.object.id == object_id), None)

    def record(self, turn: Turn) -> Turn:
        """Make the turn the latest. Returns it."""
        self.result, self._latest, self.turns = turn.result, turn, self.turns + 1
        if self.watch:
            self.watch.keep(turn.result)
        return turn

    def look(self, frame: Frame) -> None:
        """Move a live view on to this frame. The request stays on its objects."""
        if self.watch:
            self.scene = self.watch.look(frame)
            self.result = self.watch.result if self.result else None
