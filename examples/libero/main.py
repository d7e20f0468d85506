"""Scores whichone on a suite of LIBERO."""

import argparse
import contextlib
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from episodes import Outcome, append_to_log, read_log, run_episode, summary
from simulator import Simulator, Suite
from teaching import teach

import whichone


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    add = parser.add_argument
    add("suite", help="libero_spatial or libero_object, also with _swap, _task or _lan")
    add("--states", type=int, nargs="+", default=[0], metavar="N", help="initial states, from 0 to 49; by default 0")
    add("--tasks", type=int, nargs="+", metavar="N", help="from 0 to 9; by default all")
    add("--taught", action="store_true", help="first teach each product's name from three renders")
    add("--json", action="store_true", help="print the figures and every episode as JSON")
    add("--video", type=Path, metavar="FILE", help="film the first episode that is run, as .mp4")
    add("--log", type=Path, metavar="FILE", help="append each episode as it ends, and skip those that it holds")
    options = parser.parse_args()
    if options.video and options.video.suffix != ".mp4":
        parser.error(f"--video is {options.video}; give a name that ends in .mp4")
    for path in (options.video, options.log):
        if path and (path.is_dir() or not path.parent.is_dir()):
            parser.error(f"cannot write {path}; name a file in a folder that exists")
    return options


def _checked(option: str, numbers: list[int], count: int) -> list[int]:
    if wrong := [number for number in numbers if not 0 <= number < count]:
        raise whichone.InputError(f"{option} has {wrong[0]}; give numbers from 0 to {count - 1}")
    return sorted(set(numbers))


def _outcomes(options: argparse.Namespace) -> Iterator[Outcome]:
    suite = Suite(options.suite)
    tasks = _checked("--tasks", options.tasks or list(range(len(suite.files))), len(suite.files))
    states = _checked("--states", options.states, min(len(suite.states(task)) for task in tasks))
    logged = read_log(options.log) if options.log else []
    done = {(one.task, one.state): one for one in logged if (one.suite, one.taught) == (suite.name, options.taught)}
    yield from (done[task, state] for task in tasks for state in states if (task, state) in done)
    left = {task: todo for task in tasks if (todo := [state for state in states if (task, state) not in done])}
    if not left:
        return
    grounder, video = whichone.Grounder(), options.video
    if options.taught:
        teach(grounder, suite.products())
    for task, todo in left.items():
        with contextlib.closing(Simulator(suite, task)) as simulator:
            for state in todo:
                outcome, video = run_episode(simulator, state, grounder, taught=options.taught, video=video), None
                if options.log:
                    append_to_log(options.log, outcome)
                yield outcome


def main() -> int:
    options, outcomes = _options(), []
    try:
        for one in _outcomes(options):
            outcomes.append(one)
            verdict = "success" if one.success else f"failed ({one.cause}). {one.message}"
            print(f"task {one.task}, state {one.state}: {verdict}", file=sys.stderr if options.json else sys.stdout)
    except whichone.WhichoneError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    if options.json:
        episodes = [asdict(one) for one in sorted(outcomes, key=lambda one: (one.task, one.state))]
        print(json.dumps({**summary(outcomes), "episodes": episodes}, indent=2))
    else:
        print(*(f"{name}: {value}" for name, value in summary(outcomes).items()), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
