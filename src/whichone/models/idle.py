"""Work that is done ahead, on one thread, while nobody waits for an answer."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar

from onnxruntime import RunOptions

Step = Callable[[], object]

run_options: ContextVar[RunOptions | None] = ContextVar("run_options", default=None)
"""For each run of a network that may be part of a step. Through them a request breaks the run off."""

_SILENT = 4


class _IdleWork:
    """One for the process, as its cores are. A step must be safe to repeat, and change no result."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._one_at_a_time = threading.Lock()
        self._steps: deque[Step] = deque()
        self._requests = 0
        self._options = RunOptions()
        self._options.log_severity_level = _SILENT

    def begin(self, steps: Iterable[Step]) -> Future[None]:
        """In place of the steps that are still to do. The future ends with these, or when others replace them."""
        with self._changed:
            self._steps, done = deque(steps), Future[None]()
            self._changed.notify_all()
            # Not an executor's thread: at exit that would be waited for while the main one still counts as alive.
            threading.Thread(target=self._work, args=(self._steps, done), name="whichone-ahead").start()
        return done

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Round all that somebody waits for."""
        with self._changed:
            self._requests += 1
            self._options.terminate = True
        try:
            yield
        finally:
            with self._changed:
                self._requests -= 1
                self._changed.notify_all()

    def _work(self, steps: deque[Step], done: Future[None]) -> None:
        run_options.set(self._options)
        with self._one_at_a_time:
            while steps and threading.main_thread().is_alive() and self._may_go_on(steps):
                try:
                    steps[0]()
                except Exception:  # The request that needs this step will meet the error itself, and report it.
                    if self._options.terminate:
                        continue
                steps.popleft()
        done.set_result(None)

    def _may_go_on(self, steps: deque[Step]) -> bool:
        """Waits until no request runs. False if the steps have been replaced."""
        with self._changed:
            self._changed.wait_for(lambda: not self._requests or steps is not self._steps)
            self._options.terminate = bool(self._requests)
            return steps is self._steps


idle_work = _IdleWork()
