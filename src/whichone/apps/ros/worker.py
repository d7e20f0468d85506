"""Serving requests one at a time, whether they come by topic, action or service, and following up the last."""

import itertools
import queue
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rclpy.node import Node

from whichone.apps.ros.inputs import Inputs
from whichone.apps.ros.outputs import Outputs
from whichone.apps.ros.protocol import Request, Settings
from whichone.apps.ros.reports import Failure, Report, header_at
from whichone.base.errors import InputError, WhichoneError
from whichone.base.terminal import printable
from whichone.frames import Frame
from whichone.frames.recordings import Capture
from whichone.grounder import Grounder
from whichone.language.follow_ups import is_cue
from whichone.manipulation import Gripper, SuctionCup
from whichone.models.idle import idle_work
from whichone.perception import SceneObject
from whichone.perception.tracking.change_detection import Thumbnail
from whichone.scene.result import Result

_MAX_WAITING_REQUESTS = 8
_WAIT_FOR_FRAME_S = 1.0

Outcome = Report | Failure


@dataclass(frozen=True, eq=False)
class Goal:
    """A caller who hears of a request until it is settled, whoever answers its questions."""

    hear: Callable[[Outcome], None]
    cancelled: threading.Event = field(default_factory=threading.Event)


class Worker:
    """ROS callbacks only `submit`; `serve` does the work on its own thread, so the newest frame is truly so."""

    def __init__(
        self, node: Node, settings: Settings, inputs: Inputs, grounder: Grounder, gripper: Gripper | SuctionCup
    ) -> None:
        self._node, self._settings, self._inputs, self._gripper = node, settings, inputs, gripper
        self._watch = grounder.watch(speaker=settings.speaker, robot=settings.robot, work_ahead=settings.work_ahead)
        self._outputs = Outputs(node)
        self._jobs: queue.Queue[Callable[[], object]] = queue.Queue(_MAX_WAITING_REQUESTS)
        self._numbers = itertools.count(1)
        self._last: Result | None = None
        """As it was published. None once the request has been ended, so that no later word revives it."""
        self._request_id: str | None = None
        self._following = False
        self._goal: Goal | None = None
        self._answerable_until = 0.0
        self._last_seen: Thumbnail | None = None
        self._last_took_s = 0.0

    def new_id(self) -> str:
        return f"auto-{next(self._numbers)}"

    def submit(self, job: Callable[[], object]) -> None:
        """Raises InputError if too many wait."""
        try:
            self._jobs.put_nowait(job)
        except queue.Full:
            raise InputError(f"{_MAX_WAITING_REQUESTS} requests are waiting already; wait for their results") from None

    @property
    def load(self) -> dict[str, object]:
        return {"requests waiting": self._jobs.qsize(), "last request took (ms)": round(1000 * self._last_took_s)}

    def serve(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                job = self._jobs.get(timeout=min(1 / self._settings.track_rate_hz, 10))
            except queue.Empty:
                job = self._keep_track
            if self._goal_is_cancelled:
                self._end("the goal was cancelled", self._request_id)
            elif self._goal and self._last and not (self._last.waiting_for or self._question_is_open):
                self._end(f"no answer came within {self._settings.answer_within_s:g} s", self._request_id)
            job()

    @idle_work.giving_way()
    def respond(self, request: Request, *, goal: Goal | None = None, must_answer: bool = False) -> Outcome:
        started = time.monotonic()
        try:
            is_answer = self._is_answer(request)
            if must_answer and not is_answer:
                return self._end("that continues no open request; send it as a new goal", request.id)
            if not is_answer:
                self._close(self.failure("a newer request replaced this one"))
                self._goal = goal
            self._following = False
            capture = self._inputs.newest(wait_s=_WAIT_FOR_FRAME_S)
            self._watch.look(capture.frame, robot_mask=capture.robot_mask)
            result = self._watch.answer(request.text) if is_answer else self._watch.find(request.text)
            report = self._report(result, capture)
        except WhichoneError as error:
            # A question stays open for another try. A cue does not, since these words may have taken it back.
            return (self.refuse if self._question_is_open else self._end)(str(error), request.id)
        self._last, self._request_id = result, request.id
        self._answerable_until = time.monotonic() + self._settings.answer_within_s
        self._following = self._settings.follow and result.status == "found"
        if self._goal_is_cancelled:
            return self._end("the goal was cancelled", request.id)
        self._outputs.publish(report, request.id, ask=True)
        self._node.get_logger().info(printable(f"{request.id}: {result.status}: {result.message}"))
        self._last_took_s = time.monotonic() - started
        self._tell_goal(report)
        return report

    def pursue(self, goal: Goal, text: str) -> None:
        if not goal.cancelled.is_set():
            self.respond(Request(id=self.new_id(), text=text, new=True), goal=goal)

    def shown_objects(self, ids: Sequence[int]) -> list[SceneObject]:
        """Of the last result: those with these ids, or else those that it found."""
        if self._last is None or not (ids or self._last.objects):
            raise InputError("the last result found no object; find one first, or give object_ids from its candidates")
        by_id = {each.object.id: each.object for each in self._last.candidates}
        if unknown := [id_ for id_ in ids if id_ not in by_id]:
            raise InputError(f"the last result has no object {unknown[0]}, only {sorted(by_id)}")
        return [by_id[id_] for id_ in ids] or list(self._last.objects)

    def failure(self, reason: str) -> Failure:
        camera_frame, now_ns = self._inputs.camera.frame_id, self._node.get_clock().now().nanoseconds
        return Failure(reason, header_at(now_ns, self._settings.target_frame or camera_frame), camera_frame)

    def refuse(self, reason: str, request_id: str | None) -> Failure:
        self._node.get_logger().warning(printable(f"{request_id}: {reason}" if request_id else reason))
        self._outputs.refuse(failure := self.failure(reason), request_id)
        return failure

    def _end(self, reason: str, request_id: str | None) -> Failure:
        self._close(failure := self.refuse(reason, request_id))
        return failure

    def _close(self, failure: Failure) -> None:
        self._last, self._following = None, False
        self._tell_goal(failure)

    def _tell_goal(self, outcome: Outcome) -> None:
        if self._goal:
            self._goal.hear(outcome)
            if isinstance(outcome, Failure) or not outcome.awaits_answer:
                self._goal = None

    @property
    def _goal_is_cancelled(self) -> bool:
        return self._goal is not None and self._goal.cancelled.is_set()

    @property
    def _question_is_open(self) -> bool:
        return bool(self._last and self._last.conversation.question and time.monotonic() < self._answerable_until)

    def _is_answer(self, request: Request) -> bool:
        if request.new or (last := self._last) is None:
            return False
        is_in_time = time.monotonic() < self._answerable_until
        return is_cue(request.text, last.waiting_for) or (is_in_time and last.agenda.is_continued_by(request.text))

    def _keep_track(self) -> None:
        """Follows the objects while someone needs their ids to last. Otherwise it only works ahead."""
        is_needed = self._question_is_open or self._following
        if not (is_needed or self._settings.work_ahead):
            return
        try:
            capture = self._inputs.newest()
            if is_needed or self._is_at_rest(capture.frame):
                self._watch.look(capture.frame, robot_mask=capture.robot_mask)
            if self._following and self._request_id is not None and (result := self._watch.result):
                self._outputs.publish(self._report(result, capture), self._request_id, ask=False)
        except WhichoneError as error:
            if self._following:
                self._outputs.refuse(self.failure(str(error)), self._request_id)

    def _is_at_rest(self, frame: Frame) -> bool:
        """Work on a moving scene would be out of date by the next request, and keep that waiting."""
        earlier, self._last_seen = self._last_seen, Thumbnail.of(frame)
        return earlier is not None and not self._last_seen.changes_since(earlier).any()

    def _report(self, result: Result, capture: Capture) -> Report:
        return Report.of(result, capture, self._gripper, self._settings.target_frame)
