"""The one thread on which the library runs, and what a client can have it do.

ONNX Runtime spreads each request over the cores already. With a single thread the event loop stays free, a
conversation's turns cannot overlap, and the simulator's OpenGL context stays where it was made.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from whichone.apps.serving.errors import BusyError, NothingAskedError, UnknownObjectError
from whichone.apps.serving.limits import ServiceLimits
from whichone.apps.serving.scenes import SceneStore
from whichone.chat import Turn
from whichone.dialogue import Answer
from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.manipulation import Grasps, Gripper
from whichone.models.idle import idle_work
from whichone.perception import SceneObject
from whichone.recognition.memory import Word
from whichone.scene import Result, Scene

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

    def __init__(self, load: Callable[[], Grounder], limits: ServiceLimits) -> None:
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
        chat.result = result = chat.scene.find(text)
        return result

    def answer(self, scene_id: str, line: Line) -> Result:
        chat = self.scenes.chat(scene_id)
        if chat.result is None:
            raise NothingAskedError("nothing was asked for in this scene yet; call find first")
        chat.result = result = chat.result.answer(self._meant(scene_id, line))
        return result

    def say(self, scene_id: str, line: Line, *, afresh: bool) -> Turn:
        chat = self.scenes.chat(scene_id)
        if afresh:
            chat.result = None
        return chat.say(self._meant(scene_id, line))

    def ask(self, scene_id: str, text: str) -> Answer:
        return self.scene(scene_id).ask(text)

    def grasps(self, scene_id: str, object_id: int, max_opening_m: float) -> Grasps:
        thing = self.object(scene_id, object_id)
        return self.scene(scene_id).grasps(thing, gripper=Gripper(max_opening_m=max_opening_m))

    def teach(self, scene_id: str, object_id: int, text: str, *, attribute: bool) -> Word:
        thing = self.object(scene_id, object_id)
        return self.grounder.teach(thing, text, attribute=attribute)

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
