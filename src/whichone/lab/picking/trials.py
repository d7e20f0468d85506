"""Running seeded trials, and judging each from the simulator's truth."""

from dataclasses import dataclass, replace
from enum import auto
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from tqdm import tqdm

from whichone.base.enums import StrEnum
from whichone.grounder import Grounder
from whichone.lab.cluster import ordered_map
from whichone.lab.evaluation.dialogue import SimulatedUser, Truth
from whichone.lab.evaluation.grounding import Setting
from whichone.lab.picking.cell import Conditions
from whichone.lab.picking.film import Film
from whichone.lab.picking.session import Outcome, Person, Session
from whichone.lab.picking.tasks import Difficulty, Task, Wording, draw_task
from whichone.lab.sim import Catalogue, Clutter
from whichone.language.program import Parse, Phrase, Program, Related, Relation, Verb
from whichone.manipulation import Refusal
from whichone.perception import SceneObject

_FILMED_TRIALS = 5


class Failure(StrEnum):
    PARSING = auto()
    """The sentence was misread, and the true reading would have put the target first."""
    PERCEPTION = auto()
    """Any other way of not settling on the target: finding, naming or relating objects."""
    GRASPING = auto()
    """The robot knew the target, and refused, missed or dropped it, or lifted another along with it."""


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

    @cached_property
    def conditions(self) -> Conditions:
        catalogue = Catalogue.from_option(self.objects)
        return Conditions(catalogue, self.clutter, self.rows_px, self.robot)

    @property
    def grounder(self) -> Grounder:
        return Setting(weights=self.weights).grounder()

    def run(self, trials: int, *, workers: int = 1, film: Film | None = None) -> list[Trial]:
        """The first few trials are filmed."""
        filmed = min(trials, _FILMED_TRIALS) if film else 0
        unloaded = replace(self)  # Each worker loads its own models.
        first = (self.trial(number, film) for number in range(filmed))
        rest = ordered_map((self if workers == 1 else unloaded).trial, range(filmed, trials), workers=workers)
        return list(tqdm(chain(first, rest), total=trials, unit="trial", disable=None))

    def trial(self, number: int, film: Film | None = None) -> Trial:
        splits = [(difficulty, wording) for wording in self.wordings for difficulty in self.difficulties]
        split, rng = splits[number % len(splits)], np.random.default_rng([self.seed, number])
        task = draw_task(self.conditions, rng, *split)
        undersides_m = task.cell.undersides_m()
        outcome = Session(self.grounder, task.cell, film).carry_out(task.frame, task.text, _person(task))
        lifted = task.cell.lifted(undersides_m)
        return Trial(
            number,
            *split,
            kind=task.kind.value,
            text=task.text,
            target=task.target.item.name,
            status=outcome.result.status.value,
            questions=outcome.questions,
            refusal=outcome.refusal,
            lifted=tuple(task.cell.world.items[index].name for index in lifted),
            wrong_object=bool(set(lifted) - {task.target.id - 1}),
            failure=_failure(task, outcome, lifted),
        )


def _person(task: Task) -> Person:
    """Sees what the robot means by "this one", and answers in words only."""
    truth = Truth.of_shot(task.shot)
    user = SimulatedUser(truth, task.target.id, points=True)
    return lambda result: (
        reply if isinstance(reply := user(result), str) else user.describe(truth.index_of(task.target.id))
    )


def _failure(task: Task, outcome: Outcome, lifted: list[int]) -> Failure | None:
    if lifted == [task.target.id - 1]:
        return None
    result = outcome.result
    if _is_target(result.object, task) and (outcome.refusal or outcome.done is Verb.PICK):
        return None if outcome.refusal == Refusal.COVERED and _is_covered(task) else Failure.GRASPING
    program, scene = result.trace.program, result.scene
    if program and program.target and _unordered(program.target) == _unordered(task.phrase):
        return Failure.PARSING if program.asked or program.prohibited or program.destination else Failure.PERCEPTION
    ranking = scene.context.reasoner.ground(
        [Parse(Program(task.phrase), 1.0, ())], scene.context.layout, scene.context.appearance
    ).ranking
    return Failure.PARSING if len(ranking) and _is_target(scene.objects[ranking[0]], task) else Failure.PERCEPTION


def _is_target(thing: SceneObject | None, task: Task) -> bool:
    """Whether most of the pixels of a found object are the target's."""
    return thing is not None and bool(
        (task.shot.instances[thing.window][thing.mask_in_box] == task.target.id).mean() > 0.5
    )


def _is_covered(task: Task) -> bool:
    index = task.shot.objects.index(task.target)
    return any(task.graph.relations[relation].sure[:, index].any() for relation in (Relation.ON, Relation.INSIDE))


def _unordered(phrase: Phrase) -> frozenset:
    return frozenset(
        (claim.relation, *(_unordered(one) if isinstance(one, Phrase) else one for one in claim.landmarks))
        if isinstance(claim, Related)
        else claim
        for claim in phrase.constraints
    )
