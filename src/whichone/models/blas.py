"""Keeps NumPy's thread pool asleep while networks are about to run."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit = ExitStack()
_users = 0


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """After a matrix product, BLAS threads spin for 100 ms, which slows ONNX Runtime by a third on two cores.

    The setting is the whole process's, so it is put back when the last thread leaves.
    """
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
