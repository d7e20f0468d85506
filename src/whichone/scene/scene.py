"""The objects of one frame, and all that can be asked about them."""

from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from whichone.base.errors import InputError
from whichone.dialogue import Agenda, Answer, Context
from whichone.dialogue.destination import destination_in
from whichone.dialogue.scene_questions import Answerer
from whichone.dialogue.second_look import grounded, with_fixtures
from whichone.export import to_detections
from whichone.export.drawing import draw_objects, encoded
from whichone.frames import Frame
from whichone.language import messages, refusals
from whichone.language.follow_ups import as_command
from whichone.language.program import Person, Relation
from whichone.manipulation import (
    BasePose,
    Grasp,
    GraspPlanner,
    Grasps,
    Gripper,
    Placements,
    Refusal,
    SuctionCup,
    plan_base_pose,
    plan_placement,
    plan_placement_on,
)
from whichone.manipulation.actions import Place
from whichone.manipulation.placement import plan_placement_on_level
from whichone.models.idle import idle_work
from whichone.perception import Fixture, FixtureKind, SceneObject, View
from whichone.reasoning import Belief
from whichone.scene.result import Result

if TYPE_CHECKING:
    from supervision import Detections

_DESCRIPTIONS_TRIED = 12


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """Made by `Grounder.look`.

    A method that takes an object raises InputError unless it is of this frame, and one that takes text raises
    InputError if it is no string or is too long.
    """

    context: Context
    grasp_planner: GraspPlanner
    added: tuple[SceneObject, ...] = ()
    """What sentences have brought in since the first look."""

    @property
    def view(self) -> View:
        """What perception found: the objects, and the surface that they stand on."""
        return self.context.view

    @property
    def frame(self) -> Frame:
        """The frame that was looked at."""
        return self.view.frame

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        """All objects in view. In `result.scene`, those that the sentence made it find follow the others."""
        return tuple(one for one in (*self.context.first_look.objects, *self.added) if not isinstance(one, Fixture))

    @property
    def fixtures(self) -> tuple[Fixture, ...]:
        """The surfaces, containers and furniture in view. They need depth."""
        return (*self.view.fixtures, *(one for one in self.added if isinstance(one, Fixture)))

    @idle_work.giving_way()
    def find(self, text: str) -> "Result[Scene]":
        """Which object the sentence means. One that gives a name, as in "the red one is my mug", also teaches it."""
        agenda = Agenda.begun(self.context, self.context.parse(text))
        return Result(self.after(agenda.context), text, agenda)

    def work_ahead(self) -> Future[None]:
        """Embed the objects on another thread, so that a later sentence is answered sooner. No answer changes.

        The work stops while any request runs, and for good when another scene's begins. The future ends with it.
        """
        return idle_work.begin(self.context.appearance.steps_ahead())

    def after(self, context: Context) -> "Scene":
        """This scene as a sentence left it, whose conversation has that context."""
        if context is self.context:
            return self
        seen = {*self.objects, *self.fixtures}
        return replace(self, context=context, added=(*self.added, *(one for one in context.objects if one not in seen)))

    @idle_work.giving_way()
    def ask(self, question: str | Result) -> Answer:
        """Answer a question about the scene: how many, whether, what colour, where or what.

        To ask of "it", pass what `result.answer("where is it?")` gave.
        """
        if isinstance(question, Result):
            return Answerer(question.scene.context).answer(question.belief)
        context, belief = grounded(self.context, self.context.parse(question))
        return Answerer(context).answer(belief)

    @idle_work.giving_way()
    def describe(self, thing: SceneObject) -> str:
        """The shortest natural phrase that picks out just this object, or else the nearest to that."""
        (context, index), tried = self._where(thing), []
        if isinstance(thing, Fixture):
            return messages.fixture_called(thing.label.name.lower())
        for description in islice(context.describer(Person.SPEAKER).descriptions(index), _DESCRIPTIONS_TRIED):
            if Scene(context.as_first_look(), self.grasp_planner).find(description.text).objects == (thing,):
                return description.text
            tried.append(description.text)
        return tried[0]

    def is_unknown(self, thing: SceneObject) -> bool:
        """Whether recognition is too uninformed to give the object a name."""
        context, index = self._where(thing)
        return context.appearance.unknown_probability(index) > 0.5

    @idle_work.giving_way()
    def attributes(self, thing: SceneObject) -> dict[str, float]:
        """The probability of each colour, shape, material and size."""
        context, index = self._where(thing)
        return context.appearance.attributes(index)

    @idle_work.giving_way()
    def grasps(self, thing: SceneObject, *, gripper: Gripper | SuctionCup | None = None) -> Grasps:
        """Grasps of the object, best first; if there are none, `.reason` and `.explanation` say why.

        Args:
            gripper: parallel jaws or a suction cup, with its sizes in metres; the default is a Franka Hand.
        """
        context, index = self._where(thing)
        if isinstance(thing, Fixture):
            return Grasps(reason=Refusal.FIXTURE, explanation=refusals.FIXTURE)
        if thing.held_by == "robot":
            return Grasps(reason=Refusal.ROBOT, explanation=refusals.HELD)
        if context.appearance.may_be_person(index):
            return Grasps(reason=Refusal.PERSON, explanation=refusals.PERSON)
        if context.view.bodies.may_be_robot(thing):
            return Grasps(reason=Refusal.ROBOT, explanation=refusals.ROBOT)
        view = context.view.for_planning(thing)
        return self.grasp_planner.grasps(view, view.index_of(thing), gripper)

    @idle_work.giving_way()
    def placements(self, thing: SceneObject, where: Place | str, *, grasp: Grasp | None = None) -> Placements:
        """Free poses for the object, best first; if there are none, `.reason` says why.

        Args:
            where: `result.action.destination`, or words such as "left of the bowl".
            grasp: how the object is held, so that the gripper is kept clear too.

        Raises:
            InputError: `where` names no place, or an object that is not found.
        """
        context, index = self._where(thing)
        place = _place_called(context, where, index) if isinstance(where, str) else where
        if not isinstance(place, Place):
            raise InputError(f'where is {where!r:.40}; give words such as "in the bowl", or the destination of a "put"')
        host = next(iter(place.objects), thing)
        self._where(host)
        view = context.view.for_planning(host, thing)
        index, destination = view.index_of(thing), place.destination
        if place.relation not in (Relation.ON, Relation.INSIDE):
            return plan_placement(view, index, destination.score, grasp=grasp)
        host_index, fit = view.index_of(host), destination.score_on_host
        if isinstance(host, Fixture) and host.kind is not FixtureKind.CONTAINER:
            return plan_placement_on_level(view, index, host_index, fit, grasp=grasp)
        return plan_placement_on(
            view, index, host_index, inside=place.relation is Relation.INSIDE, grasp=grasp, fit=fit
        )

    def base_pose(self, thing: SceneObject, *, stand_off_m: float = 0.7, robot_radius_m: float = 0.25) -> BasePose:
        """Where a mobile base should stand to face the object.

        Args:
            stand_off_m: from the object to the middle of the base, along the floor.
            robot_radius_m: of the circle that must be free.

        Raises:
            NeedsDepthError: there is no depth on the object.
        """
        context, index = self._where(thing)
        return plan_base_pose(context.view, index, stand_off_m=stand_off_m, robot_radius_m=robot_radius_m)

    def with_pointing(self, pointing: bool) -> "Scene":
        """The same scene for a person who can, or cannot, see what the robot points at."""
        return replace(self, context=replace(self.context, pointing=pointing))

    def to_detections(self) -> "Detections":
        """All objects as `supervision.Detections`."""
        return to_detections(self.objects)

    def _where(self, thing: SceneObject) -> tuple[Context, int]:
        """What any sentence about this frame has brought in counts as one of its objects."""
        context = self.context.holding(thing)
        return context, context.view.index_of(thing)

    def _repr_png_(self) -> bytes:
        return encoded(draw_objects(self.frame, self.objects, fixtures=self.fixtures), "PNG")

    def __repr__(self) -> str:
        return f"Scene({len(self.objects)} objects, {self.frame!r})"


def _place_called(context: Context, where: str, moved: int) -> Place:
    parse = context.parse(as_command(where))[0]
    context = with_fixtures(context, *parse.program.goals)
    certain = np.eye(len(context.objects))[moved]
    destination = destination_in(context, Belief(certain, 0.0, certain, parse=parse))
    if not (place := destination and Place.of(destination, context.objects)):
        raise InputError(f'cannot tell where "{where}" is; name a place by objects that `find` finds')
    return place
