"""The action and the services of whichone_msgs.

Their callbacks are coroutines that wait for the worker, so the one ROS thread goes on taking images meanwhile.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from whichone_msgs.action import Find
from whichone_msgs.srv import Answer, Forget, ListWords, Teach

from whichone.apps.ros.protocol import Request
from whichone.apps.ros.reports import Report
from whichone.apps.ros.typed import result_message, word_message
from whichone.apps.ros.worker import Goal, Outcome, Worker
from whichone.base.errors import InputError, WhichoneError
from whichone.grounder import Grounder


class Calls:
    def __init__(self, node: Node, worker: Worker, grounder: Grounder) -> None:
        self._node, self._worker, self._grounder = node, worker, grounder
        self._goals: dict[bytes, tuple[Goal, Future]] = {}
        group = ReentrantCallbackGroup()
        ActionServer(node, Find, "~/find", self._find, cancel_callback=self._cancel, callback_group=group)
        for name, kind, work, on_error in (
            ("answer", Answer, self._answer, lambda reason: {"result": result_message(worker.failure(reason))}),
            ("teach", Teach, self._teach, _unsuccessful),
            ("forget", Forget, self._forget, _unsuccessful),
            ("list_words", ListWords, self._list_words, _unsuccessful),
        ):
            node.create_service(kind, f"~/{name}", self._callback(work, on_error), callback_group=group)

    async def _find(self, handle: ServerGoalHandle) -> Find.Result:
        ended = Future()

        def hear(outcome: Outcome) -> None:
            message = result_message(outcome)
            if isinstance(outcome, Report) and outcome.awaits_answer:
                self._on_ros_thread(lambda: ended.done() or handle.publish_feedback(Find.Feedback(result=message)))
            else:
                self._resolve(ended, message)

        goal, key = Goal(hear), bytes(handle.goal_id.uuid)
        self._goals[key] = goal, ended
        try:
            if not handle.is_cancel_requested:
                self._worker.submit(partial(self._worker.pursue, goal, handle.request.text))
                await ended
        except InputError as error:
            ended.set_result(result_message(self._worker.failure(str(error))))
        del self._goals[key]
        if handle.is_cancel_requested:
            handle.canceled()
            return Find.Result(result=result_message(self._worker.failure("the goal was cancelled")))
        result = ended.result()
        (handle.succeed if result.status == result.FOUND else handle.abort)()
        return Find.Result(result=result)

    def _cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        if waiting := self._goals.get(bytes(handle.goal_id.uuid)):
            waiting[0].cancelled.set()
            self._resolve(waiting[1], None)
        return CancelResponse.ACCEPT

    def _callback(self, work: Callable[[Any], dict], on_error: Callable[[str], dict]) -> Callable:
        """For a service: `work` runs on the worker's thread, and gives the fields of the response."""

        async def callback(request: Any, response: Any) -> Any:
            done = Future()

            def job() -> None:
                try:
                    self._resolve(done, work(request))
                except WhichoneError as error:
                    self._resolve(done, on_error(str(error)))

            try:
                self._worker.submit(job)
            except InputError as error:
                return type(response)(**on_error(str(error)))
            return type(response)(**await done)

        return callback

    def _answer(self, request: Answer.Request) -> dict:
        outcome = self._worker.respond(Request(id=self._worker.new_id(), text=request.text), must_answer=True)
        return {"result": result_message(outcome)}

    def _teach(self, request: Teach.Request) -> dict:
        if request.means:
            word = self._grounder.teach_synonym(request.text, means=request.means)
        else:
            shown = self._worker.shown_objects(request.object_ids)
            word = self._grounder.teach(shown, request.text, attribute=request.attribute)
        return {"success": True, "word": word_message(word)}

    def _forget(self, request: Forget.Request) -> dict:
        return {"success": True, "word": word_message(self._grounder.memory.forget(request.text))}

    def _list_words(self, _: ListWords.Request) -> dict:
        return {"success": True, "words": list(map(word_message, self._grounder.memory.words()))}

    def _resolve(self, future: Future, value: object) -> None:
        self._on_ros_thread(lambda: future.done() or future.set_result(value))

    def _on_ros_thread(self, call: Callable[[], object]) -> None:
        """This also wakes the executor, which a future that is set from another thread need not."""
        self._node.executor.create_task(call)


def _unsuccessful(reason: str) -> dict:
    return {"success": False, "message": reason}
