"""A camera watched over time: its objects keep their ids, and a request outlives the frame it was made on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from threading import RLock
from typing import Any, Protocol, runtime_checkable

from numpy.typing import ArrayLike

from whichone.base.arrays import Bools
from whichone.base.errors import InputError
from whichone.dialogue.second_look import grounded, with_fixtures
from whichone.frames import Frame
from whichone.frames.outlines import check_same_scene
from whichone.models.idle import idle_work
from whichone.perception import Fixture, ObjectFinder, SceneObject, View
from whichone.perception.tracking.change_detection import Thumbnail
from whichone.perception.tracking.tracker import Tracker
from whichone.reasoning import Status
from whichone.recognition import ObjectFeatures
from whichone.scene.result import Result
from whichone.scene.scene import Scene


@runtime_checkable
class IncrementalFinder(Protocol):
    """An `ObjectFinder` with a shortcut for a frame of which only a part has changed."""

    def look_again(self, frame: Frame, earlier: View, changed: Bools, **options: Any) -> tuple[View, Bools] | None:
        """The frame's view and the area that was looked at anew, or None if the whole frame needs a `look`."""


class Watch:
    """Made by `Grounder.watch`, one for each camera. One thread may call `look` while another asks."""

    def __init__(
        self,
        finder: ObjectFinder,
        scene_of: Callable[[View, Mapping[int, ObjectFeatures]], Scene],
        workspace: ArrayLike | None = None,
        *,
        work_ahead: bool = False,
    ) -> None:
        self._work_ahead = work_ahead
        self._finder, self._scene_of, self._workspace = finder, scene_of, workspace
        self._lock = RLock()
        self._tracker = Tracker()
        self._perceived: Thumbnail | None = None
        """Each part as it was when its objects were last found anew, so that slow drift adds up to a change."""
        self._found: View | None = None
        """As the finder gave it, before tracking."""
        self._scene: Scene | None = None
        self._request: Result | None = None
        self._others: set[int] = set()
        """Ids seen beside the target of `follow`, which therefore are not it."""

    def look(
        self,
        frame: Frame,
        *,
        boxes: Iterable[ArrayLike] | None = None,
        masks: Iterable[ArrayLike] | None = None,
        robot_mask: ArrayLike | None = None,
    ) -> Scene:
        """The next frame's scene. Objects that have not moved are the last frame's, and cost next to nothing.

        The arguments and errors are those of `Grounder.look`.
        """
        if not isinstance(frame, Frame):
            raise InputError(f"look() needs a Frame, not {type(frame).__name__}; from a recording, pass capture.frame")
        with self._lock:
            thumbnail = Thumbnail.of(frame) if boxes is None and masks is None else None
            changed = thumbnail.changes_since(self._perceived) if thumbnail and self._perceived else None
            if self._scene and changed is not None and not changed.any():
                context = replace(self._scene.context, view=replace(self._scene.view, frame=frame))
                self._scene = replace(self._scene, context=context)
                return self._scene
            check_same_scene(frame)
            options: dict[str, Any] = {"workspace": self._workspace}
            if robot_mask is not None:
                options["robot_mask"] = robot_mask
            with idle_work.giving_way():
                if thumbnail and self._perceived and (in_part := self._look_at_changes(frame, changed, options)):
                    found, area = in_part
                    thumbnail = self._perceived.renewed(thumbnail, area)
                else:
                    found = self._finder.look(frame, boxes=boxes, masks=masks, **options)
                view, unchanged = self._tracker.update(self._with_second_look(found))
                self._scene = self._scene_of(view, self._known_features(view, unchanged))
                self._found, self._perceived = found, thumbnail
                if self._work_ahead:
                    self._scene.work_ahead()
            return self._scene

    @property
    def scene(self) -> Scene:
        """The latest. Raises InputError before the first `look`."""
        if self._scene is None:
            raise InputError("the watch has seen no frame yet; call watch.look(frame) first")
        return self._scene

    def find(self, text: str) -> Result[Scene]:
        """Make a request on the latest frame, in place of any earlier one."""
        with self._lock:
            self._others = set()
            return self.keep(self.scene.find(text))

    def answer(self, reply: str | SceneObject | ArrayLike) -> Result[Scene]:
        """Words are taken as of the frame that the question was about; a pixel and the result are on the latest.

        Raises InputError before the first `find`, and as `Result.answer` does.
        """
        with self._lock:
            if (asked := self.result) is None:
                raise InputError("there is nothing to answer; call watch.find(text) first")
            return self.keep(asked.answer(reply))

    def keep(self, result: Result[Scene]) -> Result[Scene]:
        """Make a result of the latest scene the request, as `find` and `answer` do with theirs. Returns it."""
        with self._lock:
            self._request = result
            self._tracker.adopt(result.scene.added)
            return result

    @property
    def result(self) -> Result[Scene] | None:
        """The request on the latest frame: the same target wherever it is now, and `not_found` while it is unseen."""
        with self._lock:
            if (request := self._request) is None:
                return None
            context, asked = self.scene.context, request.agenda.context
            if asked.origin and asked.origin.recognition is context.recognition:
                context = replace(asked, view=replace(asked.view, frame=self.scene.frame))  # nothing has moved since
            else:
                context = with_fixtures(context, *(step.program.target for step in request.agenda.talks))
            return replace(request, scene=self.scene.after(context))

    def follow(self, text: str) -> Result[Scene]:
        """For calling on every frame with nobody to ask: looks until it finds, then stays with that object.

        While the target is unseen it looks again, but never takes an object that was once seen beside the target.
        """
        with self._lock:
            request, result = self._request, self.result
            if request is None or result is None or request.text != text or not _was_found(request):
                result = self.find(text)
            elif result.status is not Status.FOUND:
                fresh = self.scene.find(text)
                if fresh.objects and self._others.isdisjoint(thing.id for thing in fresh.objects):
                    result = self.keep(fresh)
            if result.status is Status.FOUND:
                self._others |= {thing.id for thing in self.scene.objects if thing not in result.objects}
                self._others &= self._tracker.known_ids
            return result

    def _look_at_changes(
        self, frame: Frame, changed: Bools | None, options: dict[str, Any]
    ) -> tuple[View, Bools] | None:
        if self._found is None or changed is None or not isinstance(self._finder, IncrementalFinder):
            return None
        return self._finder.look_again(frame, self._found, changed, **options)

    def _with_second_look(self, view: View) -> View:
        """A target that only the second look found needs one in every new frame."""
        if self._request is None or (parse := self._request.conversation.target.belief.parse) is None:
            return view
        asked = self._request.agenda.context
        if set(asked.objects) <= {*asked.first_look.objects, *asked.view.fixtures}:
            return view
        context, _ = grounded(self._scene_of(view, {}).context, [parse])
        return replace(view, objects=tuple(one for one in context.objects if not isinstance(one, Fixture)))

    def _known_features(self, view: View, unchanged: set[int]) -> dict[int, ObjectFeatures]:
        """What is known of the unchanged objects' looks, by their index in the new view."""
        if self._scene is None:
            return {}
        known = list(self._scene.context.appearance.features_by_index.items())  # the work ahead may be adding to it
        earlier = {self._scene.objects[index].id: features for index, features in known}
        return {index: earlier[id_] for index, id_ in enumerate(view.ids) if id_ in unchanged & earlier.keys()}


def _was_found(request: Result) -> bool:
    """On the frame where it was made."""
    return request.conversation.status(request.conversation.target.belief) is Status.FOUND
