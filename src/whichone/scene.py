"""The objects of one frame, and all that can be asked about them."""

from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from whichone.actions import Place
from whichone.appearance import SceneEvidence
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
from whichone.language import Parser
from whichone.language.program import Relation
from whichone.perception import SceneObject, View
from whichone.reasoning import Belief, Layout, Reasoner, Status, say_constraint
from whichone.reasoning.answers import Answerer
from whichone.reasoning.describing import Describer
from whichone.reasoning.placing import Destination, destination_of
from whichone.result import Answer, Result

if TYPE_CHECKING:
    from supervision import Detections

_DESCRIPTIONS_TRIED = 12


@dataclass(frozen=True, eq=False)
class Scene:
    """Made by `Grounder.look`."""

    view: View
    layout: Layout = field(repr=False)
    evidence: SceneEvidence = field(repr=False)
    parser: Parser = field(repr=False)
    reasoner: Reasoner = field(repr=False)
    wrong_pick_cost: float = field(repr=False)

    @property
    def frame(self) -> Frame:
        return self.view.frame

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        return self.view.objects

    def find(self, text: str) -> Result:
        """Which object the sentence means."""
        parses = self.parser.parse(text)
        belief = self.reasoner.ground(parses, self.layout, self.evidence, wrong_pick_cost=self.wrong_pick_cost)
        return Result(self, text, belief)

    def ask(self, text: str) -> Answer:
        """Answer a question about the scene: how many, whether, what colour, where or what."""
        answerer = Answerer(self.reasoner, self.layout, self.evidence, self.evidence.names, self.evidence.colours)
        answer = answerer.answer(self.find(text).belief)
        objects = tuple(self.objects[index] for index in answer.objects)
        return Answer(answer.text, answer.value, objects, answer.probability, answer.status)

    def describe(self, thing: SceneObject) -> str:
        """The shortest natural phrase that picks out just this object, or else the nearest to that."""
        evidence = self.evidence
        describer = Describer(self.reasoner, self.layout, evidence, names=evidence.names, attributes=evidence.colours)
        tried = []
        for description in islice(describer.descriptions(self.index_of(thing)), _DESCRIPTIONS_TRIED):
            if self.find(description.text).objects == (thing,):
                return description.text
            tried.append(description.text)
        return tried[0]

    def attributes(self, thing: SceneObject) -> dict[str, float]:
        """The probability of each colour, shape, material and size."""
        return self.evidence.attributes(self.index_of(thing))

    def grasps(self, thing: SceneObject, *, gripper: Gripper | None = None) -> Grasps:
        """Parallel-jaw grasps, best first; if there are none, `.reason` and `.explanation` say why."""
        index = self.index_of(thing)
        if self.evidence.may_be_person(index):
            return Grasps(reason=Refusal.PERSON, explanation="it may be part of a person")
        return plan_grasps(self.view, index, gripper=gripper)

    def placements(self, thing: SceneObject, where: Place | str, *, grasp: Grasp | None = None) -> Placements:
        """Free poses for the object, best first. With `grasp`, the gripper that holds it is kept clear too.

        `where` is `result.action.destination`, or words such as "left of the bowl".
        """
        index = self.index_of(thing)
        place = self._place_called(where, index) if isinstance(where, str) else where
        if place.relation in (Relation.ON, Relation.INSIDE):
            host, inside = self.index_of(place.objects[0]), place.relation is Relation.INSIDE
            return plan_placement_on(self.view, index, host, inside=inside, grasp=grasp)
        return plan_placement(self.view, index, place.destination.score, grasp=grasp)

    def place_of(self, destination: Destination) -> Place:
        objects = tuple(self.objects[index] for landmark in destination.landmarks for index in landmark.members)
        return Place(say_constraint(destination.place), destination.relation, objects, destination)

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
        belief = Belief(certain, 0.0, certain, parse=self.parser.parse(f"put it {where}")[0])
        destination = destination_of(self.reasoner, belief, self.layout, self.evidence)
        if destination is None or any(one.status is not Status.FOUND for one in destination.landmarks):
            raise InputError(f'cannot tell where "{where}" is; name a place by objects that `find` finds')
        return self.place_of(destination)

    def _repr_png_(self) -> bytes:
        from whichone.drawing import draw_objects, encoded

        return encoded(draw_objects(self.frame, self.objects), "PNG")
