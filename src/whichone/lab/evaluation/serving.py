"""Measures `whichone serve` on loopback: what HTTP adds to the library's time, and how it bears a crowd.

Run `python -m whichone.lab.evaluation.serving`. It needs the extra `dev`, and prints JSON.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil
import typer

from whichone.base.errors import SetupError
from whichone.frames import Frame
from whichone.frames.folders import scene_files
from whichone.grounder import Grounder

_SENTENCES = ("the mug behind the red box", "the leftmost mug", "pick up the banana", "the scissors")
_QUESTION, _REPLIES = "pick up the mug", ("the left one", "the right one")
_START_S = 600
_PATIENCE_S = 120
_PROBE_INTERVAL_S = 0.1
_RETRY_S = 0.25
"""Sooner than the server asks for, to keep its queue full."""
_MOST_REQUESTS = 2000
"""Of one client."""

Files = dict[str, bytes]
Figures = dict[str, float]


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen

    def client(self, **options: Any) -> httpx.Client:
        return httpx.Client(base_url=self.url, timeout=_PATIENCE_S, trust_env=False, verify=False, **options)


@dataclass(frozen=True)
class Case:
    """A frame's files, and what the library makes of each sentence, and of each reply to `_QUESTION`."""

    files: Files
    expected: dict[str, Any]


@contextmanager
def running_server(folder: Path, *options: str) -> Iterator[Server]:
    """A ready server in a process of its own, on a free port, with its memory and its log in the folder."""
    log = folder / "server.log"
    command = [sys.executable, "-m", "whichone", "serve", "--port", "0", "--memory", str(folder / "memory.sqlite")]
    command += options
    environment = {name: value for name, value in os.environ.items() if name != "WHICHONE_TOKEN"}
    with log.open("w") as stream, subprocess.Popen(command, stderr=stream, env=environment) as process:
        try:
            yield _when_ready(process, log)
        finally:
            process.kill()


def files_of(frame: Frame) -> Files:
    """The fields of an upload."""
    with tempfile.TemporaryDirectory() as folder:
        frame.save(folder)
        paths = zip(("color", "depth", "camera"), scene_files(Path(folder)), strict=True)
        return {field: path.read_bytes() for field, path in paths if path}


def overhead(server: Server, grounder: Grounder, cases: Sequence[Case], rounds: int) -> Figures:
    """Medians in ms from a new frame's files to the first answer. The two take turns, so both meet the same load."""
    rows = []
    with server.client() as client:
        for number in range(-len(_SENTENCES), rounds):  # the first few fill both sides' caches of phrases
            files, text = cases[number // len(_SENTENCES) % len(cases)].files, _SENTENCES[number % len(_SENTENCES)]
            start = time.perf_counter()
            frame = _frame_of(files)
            decoded = time.perf_counter()
            grounder.look(frame).find(text).message  # noqa: B018
            answered = time.perf_counter()
            client.post("/api/find", files=files, data={"text": text}).raise_for_status().json()
            rows.append((decoded - start, answered - start, time.perf_counter() - answered))
    decoding, library, http = 1000 * np.array(rows[len(_SENTENCES) :]).T
    return {
        "library_ms": float(np.median(library)),
        "of_which_decoding_ms": float(np.median(decoding)),
        "http_ms": float(np.median(http)),
        "added_percent": float(100 * np.median(http / library - 1)),
        "added_to_a_frame_in_memory_percent": float(100 * np.median(http / (library - decoding) - 1)),
    }


def crowd(server: Server, cases: Sequence[Case], clients: int, seconds: float) -> Figures:
    """Half the clients send one-shot requests and half hold conversations; every reply is held to the library's."""
    deadline, process = time.monotonic() + seconds, psutil.Process(server.process.pid)
    health_ms, memory_mb = [], []
    with ThreadPoolExecutor(clients) as pool, server.client() as prober:
        visits = [pool.submit(_Visitor(server, cases, number, deadline).visit) for number in range(clients)]
        while time.monotonic() < deadline:
            health_ms.append(1000 * prober.get("/healthz").raise_for_status().elapsed.total_seconds())
            memory_mb.append(process.memory_info().rss / 2**20)
            time.sleep(_PROBE_INTERVAL_S)
    outcomes = sum((visit.result() for visit in visits), Counter[str]())
    quarters = np.array_split(memory_mb, 4)
    return {
        **{outcome: outcomes[outcome] for outcome in ("right", "clean_429", "wrong")},
        "right_for_the_worst_served_client": min(visit.result()["right"] for visit in visits),
        **{f"healthz_p{share}_ms": float(np.percentile(health_ms, share)) for share in (50, 99, 100)},
        **{f"peak_mb_in_quarter_{number}": float(part.max()) for number, part in enumerate(quarters, 1)},
    }


class _Visitor:
    def __init__(self, server: Server, cases: Sequence[Case], number: int, deadline: float) -> None:
        self._client, self._cases, self._deadline = server.client(), cases, deadline
        self._visit = self._converse if number % 2 else self._find_once
        self._random = np.random.default_rng(number)
        self._outcomes = Counter[str]()

    def visit(self) -> Counter[str]:
        with self._client:
            while self._may_go_on():
                self._visit(self._cases[int(self._random.integers(len(self._cases)))])
        return self._outcomes

    def _find_once(self, case: Case) -> None:
        text = str(self._random.choice(_SENTENCES))
        self._send("POST", "/api/find", case.expected[text].__eq__, files=case.files, data={"text": text})

    def _converse(self, case: Case) -> None:
        if scene := self._send("POST", "/api/scenes", lambda scene: bool(scene["objects"]), files=case.files):
            path = f"/api/scenes/{scene['id']}"
            for step, text in (("find", _QUESTION), ("answer", str(self._random.choice(_REPLIES)))):
                self._send("POST", f"{path}/{step}", case.expected[text].__eq__, json={"text": text})
            self._send("DELETE", path, lambda nothing: nothing is None)

    def _send(self, method: str, path: str, is_right: Callable[[Any], bool], **content: Any) -> Any:
        """The reply, once the request is let in; None if it is wrong or time is up."""
        while self._may_go_on():
            response = self._client.request(method, path, **content)
            reply = response.json() if response.content else None
            if response.status_code != HTTPStatus.TOO_MANY_REQUESTS or "retry-after" not in response.headers:
                right = response.is_success and is_right(reply)
                self._outcomes["right" if right else "wrong"] += 1
                return reply if right else None
            self._outcomes["clean_429"] += 1
            time.sleep(_RETRY_S * self._random.uniform(0.5, 1.5))
        return None

    def _may_go_on(self) -> bool:
        return time.monotonic() < self._deadline and self._outcomes.total() < _MOST_REQUESTS


def _when_ready(process: subprocess.Popen, log: Path) -> Server:
    deadline = time.monotonic() + _START_S
    while process.poll() is None and time.monotonic() < deadline:
        if address := re.search(r"(http://\S+) \(", log.read_text()):
            server = Server(address[1], process)
            with server.client() as client:
                if client.get("/healthz").json()["status"] == "ready":
                    return server
        time.sleep(_PROBE_INTERVAL_S)
    raise SetupError(f"the server did not start: {log.read_text().strip()}")


def _frame_of(files: Files) -> Frame:
    return Frame.from_files(files["color"], files["depth"], files["camera"])


def _cases(grounder: Grounder) -> Iterator[Case]:
    """The sample and its mirror image, whose answers differ, so that a mix-up between clients would show."""
    sample = Frame.sample()
    mirrored = replace(sample, rgb=np.fliplr(sample.rgb), depth_m=np.fliplr(np.asarray(sample.depth_m)))
    for files in map(files_of, (sample, mirrored)):
        scene = grounder.look(_frame_of(files))
        results = {text: scene.find(text) for text in (*_SENTENCES, _QUESTION)}
        results |= {reply: results[_QUESTION].answer(reply) for reply in _REPLIES}
        yield Case(files, {text: json.loads(result.to_json()) for text, result in results.items()})


def main(rounds: int = 60, clients: int = 16, seconds: float = 60) -> None:
    """Time ROUNDS new frames, then let CLIENTS loose for SECONDS. Zero skips either part."""
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server:
        grounder = Grounder()
        cases = list(_cases(grounder))
        parts = {
            "overhead": (rounds, partial(overhead, server, grounder, cases, rounds)),
            "crowd": (clients and seconds, partial(crowd, server, cases, clients, seconds)),
        }
        figures = {name: measure() for name, (wanted, measure) in parts.items() if wanted}
    rounded = {name: {key: round(value, 1) for key, value in part.items()} for name, part in figures.items()}
    print(json.dumps(rounded, indent=1))


if __name__ == "__main__":
    typer.run(main)
