"""Time from each ROS call to its reply, at a usual size and at ten times that, with the node in a second process.

Run `.ci/ros.sh --python benchmarks/ros_calls.py`, which builds the messages and keeps ROS off the network.
"""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import typer
from apps.ros.harness import RAW_TOPICS, Robot, is_fresh, robot_with_node
from sizes import BLOCK, LONG_SENTENCE, SENTENCE, blocks, finer

from whichone import Frame
from whichone.apps.cli.printing import print_figures
from whichone.lab.evaluation.dialogue.many_words import grounder_taught

Timing = tuple[str, float]


def timed(name: str, call: Callable[[], object]) -> Timing:
    start_s = time.perf_counter()
    call()
    return name, 1000 * (time.perf_counter() - start_s)


def find(robot: Robot, text: str) -> None:
    """Until the result, or a question."""
    ended = robot.send_goal(text).get_result_async()
    robot.run_until(lambda: ended.done() or robot.heard["feedback"])
    check(ended.result().result.result if ended.done() else robot.last("feedback"))


def check(result: Any) -> None:
    if result.status == "error":
        raise SystemExit(result.message)


def show(robot: Robot, frame: Frame, text: str) -> None:
    """Until the node has this frame, and has embedded its objects."""
    robot.film_frame(frame)
    robot.say_until(text, is_fresh(robot))


def calls(robot: Robot, times: int, runs: int) -> Iterator[Timing]:
    def service(name: str, **fields: object) -> None:
        if not (response := robot.call(name, **fields)).success:
            raise SystemExit(response.message)

    sample, sentence = Frame.sample(), SENTENCE if times == 1 else LONG_SENTENCE
    show(robot, sample, sentence)
    for _ in range(runs):
        yield timed("find, 6 words", partial(find, robot, sentence))
        find(robot, "the banana")
        yield timed("teach, 100 words", partial(service, "teach", text="rex"))
        yield timed("list_words, 100 words", partial(service, "list_words"))
        yield timed("forget, 100 words", partial(service, "forget", text="rex"))

    show(robot, blocks(8 * times), BLOCK)
    for _ in range(runs):
        yield timed("find, 8 objects", partial(find, robot, BLOCK))

    show(robot, frame := finer(sample, times), SENTENCE)
    for _ in range(runs):
        yield timed("request topic, 640x480", partial(robot.say, SENTENCE, new=True))
        yield timed("find, 640x480", partial(find, robot, SENTENCE))
        yield timed("find with placements, 640x480", partial(find, robot, "put the ball left of the bowl"))
        find(robot, "the mug")
        yield timed("answer, 640x480", lambda: check(robot.call("answer", text="the red one").result))
        goal = robot.send_goal("the mug")
        robot.last("feedback")
        yield timed("cancel, 640x480", lambda goal=goal: goal.cancel_goal_async() and robot.end_of(goal))

    shifts = (partial(np.roll, shift=8 * number, axis=1) for number in itertools.count(1))
    for by in itertools.islice(shifts, runs):
        robot.film_frame(replace(frame, rgb=by(frame.rgb), depth_m=by(frame.depth_m)))
        robot.stamps_ns.clear()
        robot.run_until(lambda: len(robot.stamps_ns) > 2)
        yield timed("find after the image has shifted, 640x480", partial(find, robot, SENTENCE))


def main(runs: int = 3, json: bool = False) -> None:
    """Medians in ms. A row's name says the usual size, which is what grows."""
    figures: dict[str, dict[str, int]] = {}
    for column, times in (("usual_ms", 1), ("ten_times_ms", 10)):
        with tempfile.TemporaryDirectory() as folder:
            grounder_taught(100 * times, memory := Path(folder) / "words.sqlite")
            # Without work ahead, a call after a move bears the whole cost of it.
            parameters = ("-p", f"memory:={memory}", "-p", "work_ahead:=false", "-p", "max_age_s:=10")
            with robot_with_node(Path(folder), RAW_TOPICS, *parameters) as robot:
                robot.period_s = 0.5
                timings = list(calls(robot, times, runs))
        for name in dict(timings):
            figures.setdefault(name, {})[column] = round(median(ms for each, ms in timings if each == name))
    print_figures(figures, as_json=json)


if __name__ == "__main__":
    typer.run(main)
