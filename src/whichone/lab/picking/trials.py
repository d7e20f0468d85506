"""Running seeded trials."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from tqdm import tqdm

from whichone.base.errors import InputError
from whichone.base.files import replacing
from whichone.grounder import Grounder
from whichone.lab.cluster import ordered_map
from whichone.lab.evaluation.dialogue import SimulatedUser, Truth
from whichone.lab.evaluation.grounding import Setting
from whichone.lab.picking.cell import Conditions
from whichone.lab.picking.film import Film
from whichone.lab.picking.judge import Failure, Judge
from whichone.lab.picking.panda import CUP, GRIPPER
from whichone.lab.picking.session import Person, Session
from whichone.lab.picking.tasks import Difficulty, Task, Wording, draw_order, draw_task
from whichone.lab.sim import Catalogue, Clutter, Workplace
from whichone.scene.result import Result

_FILMED_TRIALS = 5


@dataclass(frozen=True)
class Trial:
    number: int
    difficulty: Difficulty
    wording: Wording
    kind: str
    text: str
    target: str
    status: str
    questions: int
    refusal: str | None
    lifted: tuple[str, ...]
    wrong_object: bool
    failure: Failure | None
    removals: int = 0
    failed_attempts: int = 0
    pushed_another: bool = False
    message: str = ""


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """Trial number n is decided by the seed and n alone. The splits take turns."""

    seed: int = 0
    difficulties: tuple[Difficulty, ...] = tuple(Difficulty)
    wordings: tuple[Wording, ...] = tuple(Wording)
    clutter: Clutter = Clutter.SPREAD
    rows_px: int = Conditions.rows_px
    objects: Path | None = None
    robot: Path | None = None
    weights: Path | None = None
    place: Workplace = Workplace.TABLE
    suction: bool = False
    two_steps: bool = False

    def __post_init__(self) -> None:
        if self.place is not Workplace.TABLE and (self.two_steps or self.clutter is not Clutter.SPREAD):
            raise InputError(f"--steps and --clutter are for the table; leave them out with --place {self.place}")

    @cached_property
    def conditions(self) -> Conditions:
        catalogue = Catalogue.from_option(self.objects)
        return Conditions(
            catalogue, self.clutter, self.rows_px, self.robot, self.place, CUP if self.suction else GRIPPER
        )

    @property
    def grounder(self) -> Grounder:
        return Setting(weights=self.weights).grounder()

    def run(self, trials: int, *, workers: int = 1, film: Film | None = None, log: Path | None = None) -> list[Trial]:
        """The first few trials are filmed. Each is added to `log` as it ends, and is not run again if it is there."""
        done = list(self._logged(log))[:trials] if log else []
        filmed = min(trials, len(done) + _FILMED_TRIALS) if film else len(done)
        unloaded = replace(self)  # Each worker loads its own models.
        first = (self.trial(number, film) for number in range(len(done), filmed))
        rest = ordered_map((self if workers == 1 else unloaded).trial, range(filmed, trials), workers=workers)
        for trial in tqdm(chain(first, rest), initial=len(done), total=trials, unit="trial", disable=None):
            done.append(trial)
            if log:
                with replacing(log) as partial:
                    rows = [asdict(self), *map(asdict, done)]
                    partial.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))
        return done

    def task(self, number: int) -> Task:
        draw = draw_order if self.two_steps else draw_task
        return draw(self.conditions, np.random.default_rng([self.seed, number]), *self._split(number))

    def trial(self, number: int, film: Film | None = None) -> Trial:
        judge = Judge(task := self.task(number))
        outcome = Session(self.grounder, task.cell, film, judge.witness).carry_out(task.frame, task.text, _person(task))
        return Trial(
            number,
            *self._split(number),
            kind=task.kind,
            text=task.text,
            target=", ".join(step.target.item.name for step in task.steps),
            status=outcome.result.status.value,
            questions=outcome.questions,
            refusal=outcome.refusal,
            lifted=tuple(task.cell.world.items[index].name for lift in judge.lifts for index in lift.indices),
            wrong_object=judge.moved_a_wrong_object(outcome),
            failure=judge.failure(outcome),
            removals=outcome.removals,
            failed_attempts=outcome.failed_attempts,
            pushed_another=judge.pushed_another(),
            message=outcome.message,
        )

    def _split(self, number: int) -> tuple[Difficulty, Wording]:
        splits = [(difficulty, wording) for wording in self.wordings for difficulty in self.difficulties]
        return splits[number % len(splits)]

    def _logged(self, log: Path) -> Iterator[Trial]:
        if not log.parent.is_dir():
            raise InputError(f"cannot write {log}: there is no folder {log.parent}")
        if not log.exists():
            return
        try:
            options, *rows = map(json.loads, log.read_text().splitlines())
            trials = [Trial(**row | {"lifted": tuple(row["lifted"])}) for row in rows]
        except (OSError, ValueError, TypeError, KeyError):
            raise InputError(f"{log} holds no trials; name a new file") from None
        if options != json.loads(json.dumps(asdict(self), default=str)):
            raise InputError(f"{log} holds trials that were run with other options; repeat those, or name a new file")
        yield from trials


def _person(task: Task) -> Person:
    """Sees what the robot means by "this one", hears which words it asks about, and answers in words only."""
    truth = Truth.of_shot(task.shot)

    def answer(result: Result) -> str:
        step = task.steps[min(result.agenda.talks.index(result.conversation), len(task.steps) - 1)]
        meant = step.landmark if result.conversation.open and step.landmark else step.target
        user = SimulatedUser(truth, meant.id, points=True)
        return reply if isinstance(reply := user(result), str) else user.describe(truth.index_of(meant.id))

    return answer
