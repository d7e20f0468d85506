"""The objects of one frame, and all that can be asked about them."""

from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from whichone.actions import Place
from whichone.appearance.unknown import unknown_probability
from whichone.dialogue import Conversation, Surroundings
from whichone.dialogue.destination import destination_in
from whichone.dialogue.names import in_robots_words
from whichone.errors import InputError
from whichone.frames import Frame
from whichone.grasping import (
    BasePose,
    Grasp,
    Grasps,
    Gripper,
    Placements,
    Refusal,
    plan_base_pose,
    plan_grasps,
    plan_placement,
    plan_placement_on,
)
from whichone.language.program import Constraint, Person, Relation
from whichone.perception import SceneObject
from whichone.reasoning import Belief, Status, say_constraint
from whichone.reasoning.answers import Answerer
from whichone.reasoning.placing import Destination
from whichone.result import Answer, Result

if TYPE_CHECKING:
    from supervision import Detections

_DESCRIPTIONS_TRIED = 12


@dataclass(frozen=True, eq=False)
class Scene(Surroundings):
    """Made by `Grounder.look`."""

    @property
    def frame(self) -> Frame:
        return self.view.frame

    def find(self, text: str) -> Result:
        """Which object the sentence means. One that gives a name, as in "the red one is my mug", also teaches it."""
        conversation = Conversation.begun(self, self.parse(text))
        return Result(self, text, conversation.target.belief, conversation)

    def ask(self, question: str | Result) -> Answer:
        """Answer a question about the scene: how many, whether, what colour, where or what.

        To ask of "it", pass what `result.answer("where is it?")` gave.
        """
        belief = question.belief if isinstance(question, Result) else self.ground(self.parse(question))
        answerer = Answerer(self.reasoner, self.layout, self.knowledge, self.evidence.names, self.evidence.colours)
        answer = answerer.answer(belief)
        objects = tuple(self.objects[index] for index in answer.objects)
        return Answer(in_robots_words(answer.text), answer.value, objects, answer.probability, answer.status)

    def describe(self, thing: SceneObject) -> str:
        """The shortest natural phrase that picks out just this object, or else the nearest to that."""
        tried = []
        for description in islice(
            self.describer(Person.SPEAKER).descriptions(self.index_of(thing)), _DESCRIPTIONS_TRIED
        ):
            if self.find(description.text).objects == (thing,):
                return description.text
            tried.append(description.text)
        return tried[0]

    def is_unknown(self, thing: SceneObject) -> bool:
        """Whether recognition is too uninformed to give the object a name."""
        sight = self.evidence.sight(self.index_of(thing))
        return unknown_probability(sight, self.teachings.appearance.lexicon) > 0.5

    def attributes(self, thing: SceneObject) -> dict[str, float]:
        """The probability of each colour, shape, material and size."""
        return self.evidence.attributes(self.index_of(thing))

    def grasps(self, thing: SceneObject, *, gripper: Gripper | None = None) -> Grasps:
        """Parallel-jaw grasps, best first; if there are none, `.reason` and `.explanation` say why."""
        index = self.index_of(thing)
        if self.evidence.may_be_person(index):
            return Grasps(reason=Refusal.PERSON, explanation="it may be part of a person, or touch one")
        return plan_grasps(self.view, index, gripper=gripper)

    def placements(self, thing: SceneObject, where: Place | str, *, grasp: Grasp | None = None) -> Placements:
        """Free poses for the object, best first. With `grasp`, the gripper that holds it is kept clear too.

        `where` is `result.action.destination`, or words such as "left of the bowl".
        """
        index = self.index_of(thing)
        place = self._place_called(where, index) if isinstance(where, str) else where
        if not isinstance(place, Place):
            raise InputError(f'where is {where!r:.40}; give words such as "in the bowl", or the destination of a "put"')
        if place.relation in (Relation.ON, Relation.INSIDE):
            host, inside = self.index_of(place.objects[0]), place.relation is Relation.INSIDE
            return plan_placement_on(self.view, index, host, inside=inside, grasp=grasp)
        return plan_placement(self.view, index, place.destination.score, grasp=grasp)

    def place_of(self, destination: Destination, said: Constraint | None = None) -> Place | None:
        """None unless all of its landmarks were found."""
        if any(landmark.status is not Status.FOUND for landmark in destination.landmarks):
            return None
        objects = tuple(self.objects[index] for landmark in destination.landmarks for index in landmark.members)
        return Place(say_constraint(said or destination.place), destination.relation, objects, destination)

    def base_pose(self, thing: SceneObject, *, stand_off_m: float = 0.7, robot_radius_m: float = 0.25) -> BasePose:
        """Where a mobile base should stand to face the object."""
        return plan_base_pose(self.view, self.index_of(thing), stand_off_m=stand_off_m, robot_radius_m=robot_radius_m)

    def to_detections(self) -> "Detections":
        """All objects as `supervision.Detections`."""
        from whichone.export import to_detections

        return to_detections(self.objects)

    def index_of(self, thing: SceneObject) -> int:
        """The object's place in `objects`."""
        if thing is None:
            raise InputError("there is no object: `result.object` is None unless `result.status` is found")
        if not any(thing is other for other in self.objects):
            raise InputError(f"{thing!r} is not one of this scene's objects; take it from `scene.objects` or a result")
        return self.objects.index(thing)

    def _place_called(self, where: str, moved: int) -> Place:
        certain = np.eye(len(self.objects))[moved]
        destination = destination_in(self, Belief(certain, 0.0, certain, parse=self.parse(f"put it {where}")[0]))
        if not (place := destination and self.place_of(destination)):
            raise InputError(f'cannot tell where "{where}" is; name a place by objects that `find` finds')
        return place

    def _repr_png_(self) -> bytes:
        from whichone.drawing import draw_objects, encoded

        return encoded(draw_objects(self.frame, self.objects), "PNG")
