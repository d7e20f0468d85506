"""The one thread on which the library runs, and what a client can have it do.

ONNX Runtime spreads each request over the cores already. With a single thread the event loop stays free, a
conversation's turns cannot overlap, and the simulator's OpenGL context stays where it was made.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from whichone.apps.serving.errors import BusyError, NothingAskedError, NotLiveError, UnknownObjectError
from whichone.apps.serving.limits import ServiceLimits
from whichone.apps.serving.live import LiveView
from whichone.apps.serving.scenes import SceneStore
from whichone.chat import Turn
from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.manipulation import Grasps, Gripper, SuctionCup
from whichone.models.idle import idle_work
from whichone.perception import SceneObject
from whichone.recognition.memory import Word
from whichone.scene import Result, Scene, Watch

Outcome = TypeVar("Outcome")
Line = str | tuple[float, float] | int
"""Words, the x and y of a pixel, or an object's id."""

LOADING_STEPS = (
    "Loading the models; the first start downloads them",
    "Trying them on a frame",
    "Trying them on a sentence",
)


class Service:
    """Begins to load at once; requests that come meanwhile wait their turn. Use its scenes only within `run`."""

    def __init__(self, load: Callable[[], Grounder], limits: ServiceLimits, live: LiveView | None = None) -> None:
        self.live = live
        self.scenes = SceneStore(limits)
        self.steps_done = 0
        self._limits = limits
        self._thread = ThreadPoolExecutor(1, "whichone")
        self.loading: Future[Grounder] = self._thread.submit(self._warmed_up, load)

    @property
    def grounder(self) -> Grounder:
        return self.loading.result()

    async def run(self, job: Callable[[], Outcome]) -> Outcome:
        submitted = self._thread.submit(idle_work.giving_way()(job))
        outcome = asyncio.wrap_future(submitted)
        try:
            await asyncio.wait([outcome], timeout=self._limits.wait_s)
        finally:  # also where the client has cancelled the request
            never_began = submitted.cancel()
        if never_began:
            cause = "the server is busy" if self.loading.done() else "the models are still loading"
            raise BusyError(f"{cause}; try again shortly")
        return await outcome

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def look(self, frame: Frame, *, speaker: str = "camera", robot: str = "camera") -> str:
        """Returns the id under which the scene is kept."""
        scene_id = self.scenes.add(frame, partial(self.grounder.look, speaker=speaker, robot=robot))
        self.scene(scene_id).work_ahead()
        return scene_id

    def watch(self) -> str:
        """Returns the id of a new scene that follows the camera. Each has its own ids and its own request."""
        live = self._live_view()

        def watching(frame: Frame) -> Watch:
            watch = self.grounder.watch(speaker=live.speaker, robot=live.robot)
            watch.look(frame)
            return watch

        return self.scenes.add(live.source.newest(), watching)

    def move_on(self, scene_id: str) -> None:
        if (chat := self.scenes.chat(scene_id)).watch is None:
            raise NotLiveError("this scene is a still; only one from /api/live has a next frame")
        chat.look(self._live_view().source.newest())

    def scene(self, scene_id: str) -> Scene:
        return self.scenes.chat(scene_id).scene

    def object(self, scene_id: str, object_id: int) -> SceneObject:
        scene = self.scene(scene_id)
        for thing in (*scene.objects, *scene.fixtures):
            if thing.id == object_id:
                return thing
        ids = [thing.id for thing in scene.objects]
        raise UnknownObjectError(f"the scene has no such object; its objects' ids are {ids}")

    def find(self, scene_id: str, text: str) -> Result:
        chat = self.scenes.chat(scene_id)
        result = chat.scene.find(text)
        return chat.record(Turn(result.message, result)).result

    def answer(self, scene_id: str, line: Line) -> Result:
        result = self.latest(scene_id).result.answer(self._meant(scene_id, line))
        return self.scenes.chat(scene_id).record(Turn(result.message, result)).result

    def say(self, scene_id: str, line: Line, *, afresh: bool) -> Turn:
        chat = self.scenes.chat(scene_id)
        if afresh:
            chat.result = None
        return chat.record(chat.say(self._meant(scene_id, line)))

    def latest(self, scene_id: str) -> Turn:
        if (turn := self.scenes.chat(scene_id).latest) is None:
            raise NothingAskedError("nothing was asked for in this scene yet; call find first")
        return turn

    def grasps(self, scene_id: str, object_id: int, gripper: Gripper | SuctionCup) -> Grasps:
        """By the part that the latest plan names, if any."""
        chat, thing = self.scenes.chat(scene_id), self.object(scene_id, object_id)
        step = chat.step_about(object_id)
        return chat.scene.grasps(thing, gripper=gripper, part=step.part if step else None)

    def teach(self, scene_id: str, object_id: int, text: str, *, attribute: bool) -> Word:
        thing = self.object(scene_id, object_id)
        return self.grounder.teach(thing, text, attribute=attribute)

    def _live_view(self) -> LiveView:
        if self.live is None:
            raise NotLiveError("this server follows no camera; start it with a source")
        return self.live

    def _meant(self, scene_id: str, line: Line) -> str | tuple[float, float] | SceneObject:
        return self.object(scene_id, line) if isinstance(line, int) else line

    def _warmed_up(self, load: Callable[[], Grounder]) -> Grounder:
        """Networks open on first use, and the first person to ask should not pay for that."""
        grounder = load()
        self.steps_done += 1
        scene = grounder.look(Frame.sample())
        self.steps_done += 1
        scene.ask("is there a red mug with a handle?")  # a question, since those never teach
        self.steps_done += 1
        return grounder
