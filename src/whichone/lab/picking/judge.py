"""What truly came of a trial."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from whichone.base.enums import StrEnum
from whichone.lab.picking.session import Outcome
from whichone.lab.picking.tasks import SIDES, Step, Task
from whichone.lab.sim import TrueObject
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.relations import MARGIN_M
from whichone.lab.sim.shot import true_objects
from whichone.language.program import Parse, Phrase, Program, Related, Relation
from whichone.manipulation.actions import Action
from whichone.perception import SceneObject

_PUSHED_M = 0.03
_ON_THE_TABLE_M = 0.01


class Failure(StrEnum):
    """docs/simulated-arm.md says what each means."""

    PARSING, PERCEPTION, GRASPING, PLACING = "parsing", "perception", "grasping", "placing"


class Lift(NamedTuple):
    step: int
    clears_the_way: bool
    indices: tuple[int, ...]
    """Of the objects that came up."""


class Judge:
    """Watches one task. The robot learns nothing from it."""

    def __init__(self, task: Task) -> None:
        self._task, self._centres_m = task, task.cell.centres_m()
        self.lifts: list[Lift] = []

    @contextmanager
    def witness(self, step: int, clears_the_way: bool) -> Iterator[None]:
        undersides_m = self._task.cell.undersides_m()
        yield
        self.lifts.append(Lift(step, clears_the_way, tuple(self._task.cell.lifted(undersides_m))))

    def moved_a_wrong_object(self, outcome: Outcome) -> bool:
        """Clearing the way is no fault, unless it is the way to something that was not asked for."""
        steps = self._task.steps
        return any(
            lift.step >= len(steps)
            or (
                not self._is(outcome.plan[lift.step].object, steps[lift.step].target)
                if lift.clears_the_way
                else lift.indices != (steps[lift.step].target.id - 1,)
            )
            for lift in self.lifts
            if lift.indices or lift.clears_the_way  # A push lifts nothing.
        )

    def pushed_another(self) -> bool:
        """Whether something that was neither asked for nor lifted has shifted."""
        shifted = np.linalg.norm(self._task.cell.centres_m() - self._centres_m, axis=1) > _PUSHED_M
        handled = [step.target.id - 1 for step in self._task.steps] + [i for lift in self.lifts for i in lift.indices]
        return bool(np.delete(shifted, handled).any())

    def failure(self, outcome: Outcome) -> Failure | None:
        steps = self._task.steps
        taken = {lift.step: lift.indices for lift in self.lifts if not lift.clears_the_way}
        undone = [
            number
            for number, step in enumerate(steps)
            if taken.get(number) != (step.target.id - 1,) or not self._is_in_place(step)
        ]
        if not undone and not self.moved_a_wrong_object(outcome):
            return None
        if len(outcome.plan) != len(steps) or not all(map(self._is_about, outcome.plan, steps)):
            return Failure.PARSING if self._was_misread(outcome) else Failure.PERCEPTION
        if undone and steps[first := undone[0]].landmark:
            was_lifted = taken.get(first) == (steps[first].target.id - 1,)
            return Failure.PLACING if was_lifted or outcome.refusal == "no_room" else Failure.GRASPING
        return Failure.GRASPING

    def _is_in_place(self, step: Step) -> bool:
        if step.landmark is None or step.goal is None:
            return True
        shot, placements, relation = self._task.shot, self._task.cell.world.placements, step.goal.relation
        if relation is Relation.INSIDE:
            now = true_objects(placements, shot.viewpoint, shot.instances, shot.true_depth_m)
            holds = SceneGraph(replace(shot, objects=now)).relations[relation].sure
            return bool(holds[shot.objects.index(step.target), shot.objects.index(step.landmark)])
        thing, landmark = (placements[one.id - 1] for one in (step.target, step.landmark))
        if abs(thing.points_m[:, 2].min()) > _ON_THE_TABLE_M:
            return False
        if relation is Relation.NEXT_TO:
            return bool(KDTree(thing.points_m).query(landmark.points_m[::5])[0].min() < MARGIN_M)
        x, y, _ = shot.viewpoint.to_speaker(thing.centre_m) - shot.viewpoint.to_speaker(landmark.centre_m)
        along_m = x * SIDES[relation][0] + y * SIDES[relation][1]
        return bool(along_m > MARGIN_M and along_m >= max(abs(x), abs(y)))

    def _is_about(self, action: Action, step: Step) -> bool:
        landmarks = action.destination.objects if action.destination else ()
        if step.landmark is None:
            return self._is(action.object, step.target) and not landmarks
        return self._is(action.object, step.target) and any(self._is(one, step.landmark) for one in landmarks)

    def _is(self, thing: SceneObject, true: TrueObject) -> bool:
        """Whether most of the pixels of a found object are the true one's."""
        return bool((self._task.shot.instances[thing.window][thing.mask_in_box] == true.id).mean() > 0.5)

    def _was_misread(self, outcome: Outcome) -> bool:
        program, context, steps = outcome.result.trace.program, outcome.result.scene.context, self._task.steps
        if program is None or program.unexplained or program.asked or program.prohibited:
            return True
        if [bool(one.destination) for one in program.steps] != [bool(step.landmark) for step in steps]:
            return True
        for read, step in zip(program.steps, steps, strict=True):
            if read.target is None or _unordered(read.target) != _unordered(step.phrase):
                parses = [Parse(Program(step.phrase), 1.0, ())]
                ranking = context.reasoner.ground(parses, context.layout, context.appearance).ranking
                return bool(len(ranking)) and self._is(context.objects[ranking[0]], step.target)
        return False


def _unordered(phrase: Phrase) -> frozenset:
    return frozenset(
        (claim.relation, *(_unordered(one) if isinstance(one, Phrase) else one for one in claim.landmarks))
        if isinstance(claim, Related)
        else claim
        for claim in phrase.constraints
    )
