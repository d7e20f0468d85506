"""A camera watched over time: its objects keep their ids, and a request outlives the frame it was made on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from threading import RLock
from typing import TYPE_CHECKING, cast

from numpy.typing import ArrayLike

from whichone.appearance import Sight
from whichone.carrying import carried_to
from whichone.errors import InputError
from whichone.frames import Frame
from whichone.perception import SceneObject, View
from whichone.reasoning import Status
from whichone.streams.stillness import Thumbnail
from whichone.streams.tracker import Tracker

if TYPE_CHECKING:
    from whichone.grounder import Grounder
    from whichone.result import Result
    from whichone.scene import Scene


class Watch:
    """Made by `Grounder.watch`, one for each camera. One thread may call `look` while another asks."""

    def __init__(
        self,
        grounder: Grounder,
        *,
        workspace: ArrayLike | None = None,
        speaker: str = "camera",
        robot: str = "camera",
    ) -> None:
        self._grounder = grounder
        self._workspace, self._speaker, self._robot = workspace, speaker, robot
        self._lock = RLock()
        self._tracker = Tracker()
        self._perceived: Thumbnail | None = None
        """Of the last frame whose objects were found anew, so that slow drift adds up to a change."""
        self._scene: Scene | None = None
        self._request: Result | None = None
        """On the frame where it was made, which is the one that its question is about."""
        self._others: set[int] = set()
        """Ids seen beside the target of `follow`, which therefore are not it."""

    def look(
        self, frame: Frame, *, boxes: Iterable[ArrayLike] | None = None, masks: Iterable[ArrayLike] | None = None
    ) -> Scene:
        """The next frame's scene. If nothing has moved, the objects are the last frame's and cost nothing."""
        if not isinstance(frame, Frame):
            raise InputError(f"look() needs a Frame, not {type(frame).__name__}; from a recording, pass capture.frame")
        with self._lock:
            thumbnail = Thumbnail.of(frame) if boxes is None and masks is None else None
            if self._scene and thumbnail and self._perceived and thumbnail.shows_the_same_as(self._perceived):
                self._scene = replace(self._scene, view=replace(self._scene.view, frame=frame))
                return self._scene
            found = self._grounder.perceiver.look(frame, boxes=boxes, masks=masks, workspace=self._workspace)
            view, unchanged = self._tracker.update(found)
            carried = self._sights(view, unchanged)
            self._scene = self._grounder.scene_of(view, carried=carried, speaker=self._speaker, robot=self._robot)
            self._perceived = thumbnail
            return self._scene

    @property
    def scene(self) -> Scene:
        """The latest."""
        if self._scene is None:
            raise InputError("the watch has seen no frame yet; call watch.look(frame) first")
        return self._scene

    def find(self, text: str) -> Result:
        """Make a request on the latest frame, in place of any earlier one."""
        with self._lock:
            self._request, self._others = self.scene.find(text), set()
            return self._request

    def answer(self, reply: str | SceneObject | ArrayLike) -> Result:
        """Words are taken as of the frame that the question was about; a pixel and the result are on the latest."""
        with self._lock:
            if (asked := self.result) is None:
                raise InputError("there is nothing to answer; call watch.find(text) first")
            result = asked.answer(reply)
            inquiry = result.conversation.target
            self._request = replace(result, scene=cast("Scene", inquiry.scene), belief=inquiry.belief)
            return result

    @property
    def result(self) -> Result | None:
        """The request on the latest frame: the same target wherever it is now, and `not_found` while it is unseen."""
        with self._lock:
            return self._request and carried_to(self.scene, self._request)

    def follow(self, text: str) -> Result:
        """For calling on every frame with nobody to ask: looks until it finds, then stays with that object.

        While the target is unseen it looks again, but never takes an object that was once seen beside the target.
        """
        with self._lock:
            request, result = self._request, self.result
            if request is None or result is None or request.text != text or request.status is not Status.FOUND:
                result = self.find(text)
            elif result.status is not Status.FOUND:
                fresh = self.scene.find(text)
                if fresh.objects and self._others.isdisjoint(thing.id for thing in fresh.objects):
                    self._request = result = fresh
            if result.status is Status.FOUND:
                self._others |= {thing.id for thing in self.scene.objects if thing not in result.objects}
                self._others &= self._tracker.known_ids
            return result

    def _sights(self, view: View, unchanged: set[int]) -> dict[int, Sight]:
        """What is known of the unchanged objects' looks, by their index in the new view."""
        if self._scene is None:
            return {}
        earlier = {self._scene.objects[index].id: sight for index, sight in list(self._scene.evidence.sights.items())}
        return {
            index: earlier[thing.id]
            for index, thing in enumerate(view.objects)
            if thing.id in unchanged & earlier.keys()
        }
