"""Work that is done ahead, on one thread, while nobody waits for an answer."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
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
        self._thread = ThreadPoolExecutor(1, "whichone-ahead")
        self._steps: deque[Step] = deque()
        self._requests = 0
        self._options = RunOptions()
        self._options.log_severity_level = _SILENT

    def begin(self, steps: Iterable[Step]) -> Future[None]:
        """In place of the steps that are still to do. The future ends when none is left."""
        with self._changed:
            self._steps = deque(steps)
            return self._thread.submit(self._work)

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

    def _work(self) -> None:
        run_options.set(self._options)
        while threading.main_thread().is_alive():
            with self._changed:
                self._changed.wait_for(lambda: not self._requests)
                if not (steps := self._steps):
                    return
                self._options.terminate = False
            try:
                steps[0]()
            except Exception:  # The request that needs this step will meet the error itself, and report it.
                if self._options.terminate:
                    continue
            steps.popleft()


idle_work = _IdleWork()
