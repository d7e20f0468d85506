"""Runs one episode, and keeps and sums up the outcomes."""

import contextlib
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

import imageio
from policy import Policy
from scoring import Scorer
from simulator import FRONT_CAMERA, EpisodeOver, Simulator

import whichone


@dataclass(frozen=True)
class Outcome:
    suite: str
    taught: bool
    task: int
    state: int
    instruction: str
    success: bool
    cause: str | None
    message: str
    insisted: bool
    wrong_object: bool
    steps: int
    seconds: float
    """Of processor time."""


def run_episode(
    simulator: Simulator, state: int, grounder: whichone.Grounder, *, taught: bool, video: Path | None
) -> Outcome:
    started = time.process_time()
    policy = Policy(grounder, simulator.reset(state), simulator.instruction)
    scorer, refusal = Scorer(simulator), None
    with _filming(simulator, video), contextlib.suppress(EpisodeOver):
        try:
            policy.run()
        except whichone.InputError as error:
            refusal = str(error)
    return Outcome(
        suite=simulator.suite.name,
        taught=taught,
        task=simulator.task,
        state=state,
        instruction=simulator.instruction,
        success=simulator.success,
        cause=scorer.cause(policy.plans),
        message=refusal or "".join(plan.message for plan in policy.plans[:1]),
        insisted=any(plan.insisted for plan in policy.plans),
        wrong_object=scorer.wrong_object,
        steps=simulator.steps,
        seconds=round(time.process_time() - started, 1),
    )


@contextlib.contextmanager
def _filming(simulator: Simulator, video: Path | None) -> Iterator[None]:
    if video is None:
        yield
        return
    with imageio.get_writer(video, fps=simulator.env.env.control_freq, output_params=["-s", "800x600"]) as writer:
        simulator.watchers.append(lambda: writer.append_data(simulator.cameras.picture(FRONT_CAMERA)))
        yield


def read_log(log: Path) -> list[Outcome]:
    outcomes = []
    for number, line in enumerate(log.read_text(errors="replace").splitlines() if log.exists() else (), 1):
        try:
            outcomes.append(Outcome(**json.loads(line)))
        except (ValueError, TypeError):
            raise whichone.InputError(
                f"line {number} of {log} is not an episode; delete that line, or give another --log"
            ) from None
    return outcomes


def append_to_log(log: Path, outcome: Outcome) -> None:
    with log.open("a") as file:
        file.write(json.dumps(asdict(outcome)) + "\n")


def summary(outcomes: list[Outcome]) -> dict[str, object]:
    def percent(flags: Iterator[bool]) -> float:
        return round(100 * fmean(flags), 1)

    return {
        "success": percent(one.success for one in outcomes),
        "success_without_insisting": percent(one.success and not one.insisted for one in outcomes),
        "wrong_object": percent(one.wrong_object for one in outcomes),
        "count": len(outcomes),
        "causes": dict(Counter(one.cause for one in outcomes if one.cause).most_common()),
        "seconds_per_episode": round(fmean(one.seconds for one in outcomes), 1),
    }
