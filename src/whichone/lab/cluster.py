"""One ordered map, over local processes or a Ray cluster."""

import logging
import multiprocessing
import os
import pickle
import signal
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

from whichone.base.errors import InputError, SetupError, WhichoneError

Job = TypeVar("Job")
Answer = TypeVar("Answer")

MAX_WORKERS = 256
_JOBS_IN_FLIGHT_PER_WORKER = 3
_CONNECT_TIMEOUT_S = 5

_function_of_worker: Callable[[Any], Any]


def ordered_map(
    function: Callable[[Job], Answer], jobs: Iterable[Job], *, workers: int = 1, ray_address: str | None = None
) -> Iterator[Answer]:
    """Yield `function(job)` for each job, in order, wherever it runs.

    `function` is pickled once and kept by each worker, so it may carry large inputs and cache what it loads.
    With one worker and no Ray, everything runs in this process.
    """
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"the number of workers must be 1 to {MAX_WORKERS}, not {workers}")
    if ray_address is not None:
        return _on_ray(function, jobs, ray_address)
    return _on_processes(function, jobs, workers) if workers > 1 else (function(job) for job in jobs)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_order(
    submit: Callable[[Job], Any], wait: Callable[[Any], Answer], jobs: Iterable[Job], workers: int
) -> Iterator[Answer]:
    """Only a few jobs are out at once, so memory stays flat however many there are."""
    pending: deque[Any] = deque()
    for job in jobs:
        pending.append(submit(job))
        if len(pending) >= _JOBS_IN_FLIGHT_PER_WORKER * workers:
            yield wait(pending.popleft())
    while pending:
        yield wait(pending.popleft())


def _on_processes(function: Callable[[Job], Answer], jobs: Iterable[Job], workers: int) -> Iterator[Answer]:
    # Neither OpenGL nor ONNX Runtime survives a fork.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (function,))
    try:
        yield from _in_order(lambda job: pool.submit(_call, job), lambda future: future.result(), jobs, workers)
    except BrokenProcessPool as error:
        raise SetupError("a worker process died, perhaps for lack of memory; use fewer workers") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function_of_worker
    _function_of_worker = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(job: Any) -> Any:
    return _function_of_worker(job)


def _on_ray(function: Callable[[Job], Answer], jobs: Iterable[Job], address: str) -> Iterator[Answer]:
    import ray

    joins = not ray.is_initialized()
    if joins:
        _join_ray(address)
    try:
        # Wrapped in a tuple, the reference reaches the worker unfetched, and serves as the key of its cache.
        shared, task = (ray.put(pickle.dumps(function)),), ray.remote(_call_shared)
        cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
        yield from _in_order(lambda job: task.remote(shared, job), cast(Callable[[Any], Answer], ray.get), jobs, cores)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, WhichoneError):
            raise error.cause from error
        raise
    except ray.exceptions.RayError as error:
        raise SetupError(
            f"Ray failed ({type(error).__name__}); check the cluster at {address} and run again"
        ) from error
    finally:
        if joins:
            ray.shutdown()


def _join_ray(address: str) -> None:
    import ray

    try:
        if address != "auto":
            _knock(address)
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        raise SetupError(
            f"cannot join a Ray cluster at {address!r} ({error}); "
            "run `ray start --head --disable-usage-stats` and give its HOST:PORT"
        ) from error


def _knock(address: str) -> None:
    """Ray retries a dead address for many minutes."""
    parts = urlsplit(address if "//" in address else f"//{address}")
    if not parts.hostname or not parts.port:
        raise ValueError("no host and port")
    socket.create_connection((parts.hostname, parts.port), _CONNECT_TIMEOUT_S).close()


def _call_shared(shared: tuple[Any], job: Any) -> Any:
    return _fetched(shared[0])(job)


@lru_cache(maxsize=1)
def _fetched(reference: Any) -> Callable[[Any], Any]:
    import ray

    return pickle.loads(ray.get(reference))
