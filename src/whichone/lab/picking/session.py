"""The closed loop: look, understand, ask, plan and move. It sees only frames and words."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.lab.evaluation.dialogue.conversing import MOST_QUESTIONS
from whichone.lab.picking.cell import Cell
from whichone.lab.picking.film import Film
from whichone.lab.picking.robot import Reach, Robot
from whichone.language.program import Verb
from whichone.manipulation import Placements
from whichone.scene.result import Result

Person = Callable[[Result], str | None]
"""Answers a result's question, or gives None to walk away."""


@dataclass(frozen=True)
class Outcome:
    result: Result
    """After all answers."""
    message: str
    questions: int = 0
    done: Verb | None = None
    """What the robot went through the motions of; the judge says whether it worked."""
    refusal: str | None = None
    """Why it stayed still though it knew the object."""


class Session:
    def __init__(self, grounder: Grounder, cell: Cell, film: Film | None = None) -> None:
        self._grounder, self._cell, self._film = grounder, cell, film
        self._robot = Robot(cell, watch=lambda: film.watch(cell) if film else None)
        self._holding: Reach | None = None
        self._just_lifted: Result | None = None

    def free_the_hand(self) -> None:
        """Put back what the last instruction lifted, and get out of the camera's way."""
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
        outcome = replace(self._act(result), questions=questions)
        if not outcome.done:
            self._show(result, robot=outcome.message)
        return outcome

    def _understand(self, frame: Frame, text: str) -> Result:
        """ "Put it there" means what was just lifted and put back."""
        lifted, self._just_lifted = self._just_lifted, None
        if lifted and lifted.scene.context.parse(text)[0].program.refers_back:
            return lifted.answer(text)
        return self._grounder.look(frame, workspace=self._cell.workspace_m).find(text)

    def _act(self, result: Result) -> Outcome:
        program, action = result.trace.program, result.action
        # Said to a picking robot, a bare description is an order to pick.
        is_description = program is not None and not (program.verb or program.asked or program.unexplained)
        verb = action.verb if action else Verb.PICK if is_description else None
        if result.object is None or verb in (None, Verb.POINT_AT):
            return Outcome(result, result.scene.ask(result.text).text if program and program.asked else result.message)
        if verb is Verb.GO_TO:
            goal = result.scene.base_pose(result.object)
            self._show(result, robot=result.message)
            self._robot.drive(goal.pose)
            return Outcome(result, f"I am facing it from {goal.distance_m:.2f} m.", done=Verb.GO_TO)
        grasps = result.scene.grasps(result.object)
        if not grasps:
            return _refused(result, str(grasps.reason), grasps.explanation)
        if (reach := next(self._robot.reaches(grasps, result.scene.view), None)) is None:
            return _refused(result, "out_of_reach", "my arm cannot get to it")
        if action and action.destination:
            return self._place(
                result, reach, result.scene.placements(result.object, action.destination, grasp=reach.grasp)
            )
        return self._pick(result, reach)

    def _pick(self, result: Result, reach: Reach) -> Outcome:
        self._show(result, robot=result.message, reach=reach)
        self._robot.pick(reach)
        self._holding, self._just_lifted = reach, result
        return Outcome(result, result.message, done=Verb.PICK)

    def _place(self, result: Result, reach: Reach, placements: Placements) -> Outcome:
        if not placements:
            return _refused(result, str(placements.reason), placements.explanation)
        if (way := next(filter(None, (self._robot.way_to(reach, place) for place in placements)), None)) is None:
            return _refused(result, "out_of_reach", "that place is out of my reach")
        self._show(result, robot=result.message, reach=reach)
        self._robot.pick(reach)
        self._robot.place(reach, way)
        self._robot.park()
        return Outcome(result, "I have put it there.", done=Verb.PLACE)

    def _show(self, result: Result, *, person: str = "", robot: str = "", reach: Reach | None = None) -> None:
        if self._film:
            self._film.say(self._cell, result, person=person, robot=robot, grasps=[reach.grasp] if reach else [])


def _refused(result: Result, reason: str, explanation: str) -> Outcome:
    return Outcome(result, f"I cannot: {explanation}.", refusal=reason)
