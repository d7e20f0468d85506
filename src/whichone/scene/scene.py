"""The objects of one frame, and all that can be asked about them."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from whichone.base.errors import InputError
from whichone.dialogue import Answer, Context, Conversation
from whichone.dialogue.destination import destination_in
from whichone.dialogue.scene_questions import Answerer
from whichone.export import to_detections
from whichone.export.drawing import draw_objects, encoded
from whichone.frames import Frame
from whichone.language import refusals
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
    plan_base_pose,
    plan_placement,
    plan_placement_on,
)
from whichone.manipulation.actions import Place
from whichone.perception import SceneObject, View
from whichone.reasoning import Belief
from whichone.scene.result import Result

if TYPE_CHECKING:
    from supervision import Detections

_DESCRIPTIONS_TRIED = 12


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """Made by `Grounder.look`.

    A method that takes an object raises InputError unless it is one of `objects`, and one that takes text raises
    InputError if it is no string or is too long.
    """

    context: Context
    grasp_planner: GraspPlanner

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
        """All objects in view, whether or not anything has been said of them."""
        return self.view.objects

    def find(self, text: str) -> "Result[Scene]":
        """Which object the sentence means. One that gives a name, as in "the red one is my mug", also teaches it."""
        return Result(self, text, Conversation.begun(self.context, self.context.parse(text)))

    def ask(self, question: str | Result) -> Answer:
        """Answer a question about the scene: how many, whether, what colour, where or what.

        To ask of "it", pass what `result.answer("where is it?")` gave.
        """
        context = self.context
        belief = question.belief if isinstance(question, Result) else context.ground(context.parse(question))
        return Answerer(context).answer(belief)

    def describe(self, thing: SceneObject) -> str:
        """The shortest natural phrase that picks out just this object, or else the nearest to that."""
        tried = []
        descriptions = self.context.describer(Person.SPEAKER).descriptions(self.view.index_of(thing))
        for description in islice(descriptions, _DESCRIPTIONS_TRIED):
            if self.find(description.text).objects == (thing,):
                return description.text
            tried.append(description.text)
        return tried[0]

    def is_unknown(self, thing: SceneObject) -> bool:
        """Whether recognition is too uninformed to give the object a name."""
        return self.context.appearance.unknown_probability(self.view.index_of(thing)) > 0.5

    def attributes(self, thing: SceneObject) -> dict[str, float]:
        """The probability of each colour, shape, material and size."""
        return self.context.appearance.attributes(self.view.index_of(thing))

    def grasps(self, thing: SceneObject, *, gripper: Gripper | None = None) -> Grasps:
        """Grasps of the object, best first; if there are none, `.reason` and `.explanation` say why.

        Args:
            gripper: its sizes in metres; the default is a Franka Hand.
        """
        index = self.view.index_of(thing)
        if self.context.appearance.may_be_person(index):
            return Grasps(reason=Refusal.PERSON, explanation=refusals.PERSON)
        return self.grasp_planner.grasps(self.view, index, gripper)

    def placements(self, thing: SceneObject, where: Place | str, *, grasp: Grasp | None = None) -> Placements:
        """Free poses for the object, best first; if there are none, `.reason` says why.

        Args:
            where: `result.action.destination`, or words such as "left of the bowl".
            grasp: how the object is held, so that the gripper is kept clear too.

        Raises:
            InputError: `where` names no place, or an object that is not found.
        """
        index = self.view.index_of(thing)
        place = self._place_called(where, index) if isinstance(where, str) else where
        if not isinstance(place, Place):
            raise InputError(f'where is {where!r:.40}; give words such as "in the bowl", or the destination of a "put"')
        if place.relation in (Relation.ON, Relation.INSIDE):
            host, inside = self.view.index_of(place.objects[0]), place.relation is Relation.INSIDE
            return plan_placement_on(self.view, index, host, inside=inside, grasp=grasp)
        return plan_placement(self.view, index, place.destination.score, grasp=grasp)

    def base_pose(self, thing: SceneObject, *, stand_off_m: float = 0.7, robot_radius_m: float = 0.25) -> BasePose:
        """Where a mobile base should stand to face the object.

        Args:
            stand_off_m: from the object to the middle of the base, along the floor.
            robot_radius_m: of the circle that must be free.

        Raises:
            NeedsDepthError: there is no depth on the object.
        """
        index = self.view.index_of(thing)
        return plan_base_pose(self.view, index, stand_off_m=stand_off_m, robot_radius_m=robot_radius_m)

    def with_pointing(self, pointing: bool) -> "Scene":
        """The same scene for a person who can, or cannot, see what the robot points at."""
        return replace(self, context=replace(self.context, pointing=pointing))

    def to_detections(self) -> "Detections":
        """All objects as `supervision.Detections`."""
        return to_detections(self.objects)

    def _place_called(self, where: str, moved: int) -> Place:
        certain, parse = np.eye(len(self.objects))[moved], self.context.parse(as_command(where))[0]
        destination = destination_in(self.context, Belief(certain, 0.0, certain, parse=parse))
        if not (place := destination and Place.of(destination, self.objects)):
            raise InputError(f'cannot tell where "{where}" is; name a place by objects that `find` finds')
        return place

    def _repr_png_(self) -> bytes:
        return encoded(draw_objects(self.frame, self.objects), "PNG")

    def __repr__(self) -> str:
        return f"Scene({len(self.objects)} objects, {self.frame!r})"
