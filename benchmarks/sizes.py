"""Processor time of each command and HTTP endpoint, at a usual size and at ten times that.

Run `PYTHONPATH=tests python benchmarks/sizes.py` with the extra `dev`; the inputs are made by the tests' writers.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import typer
from fastapi.testclient import TestClient
from helpers import solid_scenes
from helpers.ros_messages import record
from PIL import Image

from whichone import Frame, Grounder
from whichone.apps.cli.printing import print_figures
from whichone.apps.web import create_app
from whichone.lab.evaluation.dialogue.many_words import grounder_taught
from whichone.lab.evaluation.enlarging import enlarged
from whichone.lab.evaluation.serving import files_of

SENTENCE = "the mug behind the red box"
LONG_SENTENCE = SENTENCE + " that is to the left of the can next to the green bowl which is behind the banana" * 3
TALK = "pick up the mug\nthe red one\nhow many mugs are there?\nput the ball in the bowl\nthanks\n"
BLOCK = "the second red thing from the left"

Row = tuple[str, Callable[[], object]]


def finer(frame: Frame, times: int) -> Frame:
    """With that many times the pixels."""
    return enlarged(frame, *(round(side * times**0.5) for side in frame.shape[::-1]))


def blocks(count: int) -> Frame:
    places = [(x, y, 0) for y in np.linspace(-0.2, 0.3, 8) for x in np.linspace(-0.3, 0.3, 10)][:: 80 // count]
    depth_m, masks, _ = solid_scenes.render([solid_scenes.Block((0.03,) * 3, place) for place in places], pitch_deg=65)
    rgb = np.full((*depth_m.shape, 3), 170, np.uint8)
    for number, mask in enumerate(masks):
        rgb[mask] = np.roll((200, 30, 30), number)
    return Frame(rgb, depth_m, solid_scenes.CAMERA)


def command(*arguments: str, lines: str = "") -> None:
    environment = os.environ | {"WHICHONE_MEMORY": "memory.sqlite"}
    done = subprocess.run(
        [sys.executable, "-m", "whichone", *arguments], input=lines, capture_output=True, text=True, env=environment
    )
    Path("memory.sqlite").unlink(missing_ok=True)
    if not done.stdout:
        sys.exit(f"whichone {' '.join(arguments)} failed: {done.stderr}")


def commands(times: int, frame: Frame, crowd: Frame, sentence: str) -> Iterator[Row]:
    sample, words = Frame.sample(), ("--memory", "words.sqlite")
    for name, each in (("sample", sample), ("frame", frame), ("crowd", crowd)):
        each.save(name)
    shifts = (partial(np.roll, shift=number, axis=1) for number in range(5 * times))
    bag = record(Path(), "mcap", (replace(sample, rgb=by(sample.rgb), depth_m=by(sample.depth_m)) for by in shifts))
    photos = [f"{number}.png" for number in range(3 * times)]
    for number, photo in enumerate(photos):
        Image.fromarray(sample.rgb[251:347, 50 + number : 170]).save(photo)
    yield "demo, 6 words", partial(command, "demo", sentence)
    yield "find --json --grasps, 640x480", partial(command, "find", "frame", SENTENCE, "--json", "--grasps")
    yield "find --json, 8 objects", partial(command, "find", "crowd", BLOCK, "--json")
    yield "find, 100 taught words", partial(command, "find", "sample", "my travel mug", *words)
    yield "find, 5 moving frames", partial(command, "find", str(bag), SENTENCE)
    yield "chat, 5 lines", partial(command, "chat", "sample", lines=TALK * times)
    yield "check, 640x480", partial(command, "check", "frame")
    yield "teach, 3 photos", partial(command, "teach", "rex", *photos)
    yield "memory list, 100 words", partial(command, "memory", "list", *words)
    yield "memory export", partial(command, "memory", "export", "words.json", "--overwrite", *words)
    yield "memory import", partial(command, "memory", "import", "words.json")


def endpoints(grounder: Grounder, frame: Frame, crowd: Frame, sentence: str) -> Iterator[Row]:
    """Those of a scene are timed once its crops are embedded. The client's share is included."""
    with TestClient(create_app(lambda: grounder), base_url="http://localhost/api") as client:

        def send(method: str, path: str, **content: Any) -> Any:
            return client.request(method, path, **content).raise_for_status()

        for size, each, text in (("640x480", frame, SENTENCE), ("8 objects", crowd, BLOCK)):
            files = files_of(each)
            scene = f"/scenes/{send('POST', '/scenes', files=files).json()['id']}"
            post = partial(send, "POST")
            yield f"POST /find, {size}", partial(post, "/find", files=files, data={"text": text})
            yield f"POST /scenes, {size}", partial(post, "/scenes", files=files)
            for path in ("", "/picture", "/objects/3", "/objects/3/grasps"):
                yield f"GET scene{path}, {size}", partial(send, "GET", scene + path)
            for path, body in {
                "/find": {"text": text},
                "/answer": {"pixel": (320, 240)},
                "/ask": {"text": "how many red things are there?"},
                "/say": {"text": "the red thing", "afresh": True},
                "/teach": {"object_id": 3, "text": "rex"},
            }.items():
                yield f"POST scene{path}, {size}", partial(post, scene + path, json=body)
        scene = f"/scenes/{send('POST', '/sample').json()['id']}"
        yield "POST scene/find, 6 words", partial(send, "POST", f"{scene}/find", json={"text": sentence})
        yield "GET /words, 100 words", partial(send, "GET", "/words")
        yield "GET /words/picture", partial(send, "GET", "/words/picture", params={"text": "my travel mug"})


def milliseconds(action: Callable[[], object]) -> float:
    def spent_s() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    start_s = spent_s()
    action()
    return 1000 * (spent_s() - start_s)


def main(runs: int = 3, only: str = "", json: bool = False) -> None:
    """Medians in ms of the rows whose name contains ONLY. A row's name says the usual size, which is what grows."""
    figures: dict[str, dict[str, int]] = {}
    for column, times in (("usual_ms", 1), ("ten_times_ms", 10)):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            grounder = grounder_taught(100 * times, Path("words.sqlite"))
            inputs = finer(Frame.sample(), times), blocks(8 * times), SENTENCE if times == 1 else LONG_SENTENCE
            for rows, warm_ups in ((commands(times, *inputs), 0), (endpoints(grounder, *inputs), 1)):
                for name, action in (row for row in rows if only in row[0]):
                    spent_ms = [milliseconds(action) for _ in range(warm_ups + runs)]
                    figures.setdefault(name, {})[column] = round(median(spent_ms[warm_ups:]))
    print_figures(figures, as_json=json)


if __name__ == "__main__":
    typer.run(main)
