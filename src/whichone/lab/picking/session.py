"""The closed loop: look, understand, ask, plan, move and look again. It sees only frames and words."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.lab.evaluation.dialogue.conversing import MOST_QUESTIONS
from whichone.lab.picking.cell import Cell
from whichone.lab.picking.film import Film
from whichone.lab.picking.robot import Path, Reach, Robot
from whichone.language.program import Verb
from whichone.manipulation import Clearing, Grasp, Grasps, Placements, Refusal, Removal
from whichone.manipulation.actions import Action
from whichone.perception import SceneObject
from whichone.reasoning import Status
from whichone.scene import Scene
from whichone.scene.result import Result

Person = Callable[[Result], str | None]
"""Answers a result's question, or gives None to walk away."""
Witness = Callable[[int, bool], AbstractContextManager[object]]
"""Is entered for each lift, with the number of the step and whether the lift only clears the way."""

_Places = Callable[[Grasp], Placements]

MOST_ATTEMPTS = 5
"""At one step."""
MOST_REMOVALS = 6
_REACHES_TRIED = 10
_SAME_GRASP = 0.3


@dataclass
class Outcome:
    result: Result
    """After all answers."""
    questions: int
    message: str = ""
    plan: tuple[Action, ...] = ()
    done: Verb | None = None
    """What the robot last went through the motions of; the judge says whether it worked."""
    refusal: str | None = None
    """Why it stopped though it knew the object."""
    removals: int = 0
    """Things that it set aside, and pushes."""
    failed_attempts: int = 0


class _StuckError(Exception):
    def __init__(self, reason: str, explanation: str) -> None:
        self.reason, self.explanation = reason, explanation


class Session:
    def __init__(
        self, grounder: Grounder, cell: Cell, film: Film | None = None, witness: Witness = lambda *_: nullcontext()
    ) -> None:
        self._grounder, self._cell, self._film, self._witness = grounder, cell, film, witness
        self._robot = Robot(cell, watch=lambda: film.watch(cell) if film else None)
        self._holding: Reach | None = None
        self._just_lifted: Result | None = None
        self._steps: list[tuple[Scene, Action]] = []
        """Each step of the plan, on the latest scene in which its things were seen."""
        self._latest: Scene | None = None
        self._tried: list[Grasp] = []
        """For the present instruction: grasps that failed, and moves that were to make room."""

    def free_the_hand(self) -> None:
        """Put back what was last lifted, and get out of the camera's way."""
        if self._holding:
            self._robot.put_back(self._holding)
            self._robot.park()
            self._holding = None

    def carry_out(self, frame: Frame, text: str, person: Person) -> Outcome:
        result, questions = self._understand(frame, text), 0
        self._show(result, person=text)
        while result.question and questions < MOST_QUESTIONS:
            self._show(result, robot=result.message)
            questions += 1
            if (answer := person(result)) is None:
                break
            self._show(result, person=answer)
            result = result.answer(answer)
        program = result.trace.program
        message = result.scene.ask(result.text).text if program and program.asked else result.message
        outcome = Outcome(result, questions, message, _plan_of(result))
        self._tried = []
        self._steps, self._latest = [(result.scene, action) for action in outcome.plan], result.scene
        try:
            for number in range(len(outcome.plan)):
                self._do_step(number, outcome)
        except _StuckError as stuck:
            outcome.refusal, outcome.message = stuck.reason, f"I cannot: {stuck.explanation}."
        if outcome.refusal or not outcome.done:
            self._show(result, robot=outcome.message)
        return outcome

    def _understand(self, frame: Frame, text: str) -> Result:
        """ "Put it there" means what was just lifted and put back."""
        lifted, self._just_lifted = self._just_lifted, None
        if lifted and lifted.scene.context.parse(text)[0].program.refers_back:
            return lifted.answer(text)
        result = self._look(frame).find(text)
        return self._look(self._cell.photograph()[0]).find(text) if result.status is Status.NOT_FOUND else result

    def _look(self, frame: Frame) -> Scene:
        return self._grounder.look(frame, workspace=self._cell.workspace_m, robot_mask=self._cell.robot_mask)

    def _look_again(self, first: int) -> Scene:
        """The steps from that one on follow their objects into the new frame."""
        self._latest = later = self._look(self._cell.photograph()[0])
        for number, (scene, action) in enumerate(self._steps):
            if number >= first and (resumed := scene.resume(action, later)):
                self._steps[number] = later, resumed
        return later

    def _do_step(self, number: int, outcome: Outcome) -> None:
        if self._holding or outcome.done is Verb.GO_TO:
            self.free_the_hand()
            self._look_again(number)
        _, action = self._steps[number]
        if action.verb is Verb.GO_TO:
            goal = self._current(number)[0].base_pose(action.object)
            self._show(outcome.result, robot=outcome.result.message)
            self._robot.drive(goal.pose)
            outcome.done, outcome.message = Verb.GO_TO, f"I am facing it from {goal.distance_m:.2f} m."
        elif action.verb is not Verb.POINT_AT:
            limits = outcome.failed_attempts + MOST_ATTEMPTS, outcome.removals + MOST_REMOVALS
            try:
                is_done = self._take(number, outcome, *limits)
            except _StuckError:
                # What the sensor's noise hid or cut in pieces, another frame may show.
                self._look_again(number)
                is_done = self._take(number, outcome, *limits)
            if not is_done:
                raise _StuckError("failed", f"I have tried {MOST_ATTEMPTS} times")

    def _current(self, number: int) -> tuple[Scene, Action]:
        if self._steps[number][0] is not self._latest:
            raise _StuckError("lost", "I do not see it any more")
        return self._steps[number]

    def _take(self, number: int, outcome: Outcome, most_failed: int, most_removals: int) -> bool:
        while outcome.failed_attempts < most_failed:
            scene, action = self._current(number)
            grasps = scene.grasps(action.object, gripper=self._cell.gripper, part=action.part)
            try:
                reach, way = self._first_way(scene, action.object, grasps, _places_for(scene, action))
            except _StuckError as stuck:
                may_help = stuck.reason != Refusal.NO_ROOM and outcome.removals < most_removals
                if not (may_help and self._make_room(number, outcome)):
                    raise
            else:
                if self._attempt(number, reach, way, outcome):
                    return True
        return False

    def _make_room(self, number: int, outcome: Outcome) -> bool:
        """Whether it could set something aside, or else push. One move is made, since others may shift."""
        scene, action = self._steps[number]
        clearing = scene.clearing(action.object, gripper=self._cell.gripper, part=action.part)
        is_set_aside = bool(clearing) and self._set_aside(number, clearing[0], outcome)
        if not (is_set_aside or self._push(number, clearing, outcome)):
            return False
        self._robot.park()
        outcome.removals += 1
        self._look_again(number)
        return True

    def _set_aside(self, number: int, removal: Removal, outcome: Outcome) -> bool:
        scene, _ = self._steps[number]
        if self._has_tried(removal.grasp):
            return False
        try:
            reach, way = self._first_way(scene, removal.object, Grasps((removal.grasp,)), lambda _: removal.placements)
        except _StuckError:
            return False
        self._show(outcome.result, robot="I will move something out of the way first.")
        self._tried.append(removal.grasp)
        with self._witness(number, True):
            self._robot.pick(reach)
        if self._robot.holds:
            self._robot.place(reach, way)
        return True

    def _push(self, number: int, clearing: Clearing, outcome: Outcome) -> bool:
        view = self._steps[number][0].view
        reaches = (
            reach
            for push in clearing.pushes
            if not self._has_tried(push.start)
            for reach in self._robot.reaches([push.start], view, push.object, push.shift_m)
        )
        if (reach := next(reaches, None)) is None:
            return False
        self._show(outcome.result, robot="I will push it to make room.")
        self._tried.append(reach.grasp)
        with self._witness(number, True):
            self._robot.push(reach)
        return True

    def _has_tried(self, grasp: Grasp) -> bool:
        """Within about 3 cm and 15 degrees."""
        differences = ((grasp.pose.matrix - one.pose.matrix) * (1, 1, 1, 10) for one in self._tried)
        return any(np.abs(difference).max() < _SAME_GRASP for difference in differences)

    def _attempt(self, number: int, reach: Reach, way: list[Path], outcome: Outcome) -> bool:
        """Whether the step is done, as far as the robot can tell."""
        scene, action = self._steps[number]
        place = action.destination
        self._show(outcome.result, robot=outcome.result.message, reach=reach if scene is outcome.result.scene else None)
        with self._witness(number, False):
            self._robot.pick(reach)
        outcome.done = Verb.PLACE if place else Verb.PICK
        if not self._robot.holds:
            self._robot.park()
            self._look_again(number)
        elif not place:
            self._holding, self._just_lifted = reach, outcome.result
            return True
        else:
            self._robot.place(reach, way)
            self._robot.park()
            if (verdict := scene.verify(action, self._look_again(number))).done is not False:
                outcome.message = "I have put it there."
                return True
            self._show(outcome.result, robot=f"That did not work: {verdict.explanation}.")
        outcome.failed_attempts += 1
        self._tried.append(reach.grasp)
        return False

    def _first_way(
        self, scene: Scene, thing: SceneObject, grasps: Grasps, places: _Places | None
    ) -> tuple[Reach, list[Path]]:
        """The best grasp that the arm reaches, and from which it gets to a place, if one is wanted."""
        if not grasps:
            raise _StuckError(str(grasps.reason), grasps.explanation)
        stuck = _StuckError("out_of_reach", "my arm cannot get to it")
        reaches = self._robot.reaches(sorted(grasps, key=self._has_tried), scene.view, thing)
        for reach in islice(reaches, _REACHES_TRIED):
            if places is None:
                return reach, []
            placements = places(reach.grasp)
            if way := next(filter(None, (self._robot.way_to(reach, one) for one in placements)), None):
                return reach, way
            reason = str(placements.reason or "out_of_reach")
            stuck = _StuckError(reason, placements.explanation or "that place is out of my reach")
        raise stuck

    def _show(self, result: Result, *, person: str = "", robot: str = "", reach: Reach | None = None) -> None:
        if self._film:
            self._film.say(self._cell, result, person=person, robot=robot, grasps=[reach.grasp] if reach else [])


def _plan_of(result: Result) -> tuple[Action, ...]:
    """Said to a picking robot, a bare description is an order to pick."""
    program = result.trace.program
    is_description = program is not None and not (program.verb or program.asked or program.unexplained)
    return result.plan or ((Action(Verb.PICK, result.object),) if is_description and result.object else ())


def _places_for(scene: Scene, action: Action) -> _Places | None:
    if (place := action.destination) is None:
        return None
    return cache(lambda grasp: scene.placements(action.object, place, grasp=grasp))
