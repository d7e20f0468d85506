"""The objects of one frame, and all that can be asked about them."""

from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from whichone.base.errors import InputError
from whichone.dialogue import Agenda, Answer, Context
from whichone.dialogue.scene_questions import Answerer
from whichone.dialogue.second_look import grounded
from whichone.export import to_detections
from whichone.export.drawing import draw_objects, encoded
from whichone.frames import Frame
from whichone.language import messages, refusals
from whichone.language.follow_ups import as_command
from whichone.language.program import Person, Verb
from whichone.manipulation import (
    BasePose,
    Clearing,
    Grasp,
    GraspPlanner,
    Grasps,
    Gripper,
    Placements,
    Refusal,
    SuctionCup,
    plan_base_pose,
)
from whichone.manipulation.actions import Action, Place
from whichone.manipulation.clearing import plan_clearing
from whichone.manipulation.planner import where_to_hold, without_depth
from whichone.models.idle import idle_work
from whichone.perception import Fixture, SceneObject, View
from whichone.scene.counterparts import Counterparts
from whichone.scene.planning import place_in, placements_at, resumed
from whichone.scene.result import Result
from whichone.scene.verifying import Verdict, verdict_on

if TYPE_CHECKING:
    from supervision import Detections

_DESCRIPTIONS_TRIED = 12
_Tool = Gripper | SuctionCup | None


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
    def grasps(
        self, thing: SceneObject, *, gripper: _Tool = None, part: str | None = None, avoid: str | None = None
    ) -> Grasps:
        """Grasps of the object, best first; if there are none, `.reason` and `.explanation` say why.

        Args:
            gripper: parallel jaws or a suction cup, with its sizes in metres; the default is a Franka Hand.
            part: where to hold it, such as "handle", or `action.part`.
            avoid: a part to keep away from, such as "blade".
        """
        return self._grasps_in(self._where(thing)[0].view, thing, gripper, part, avoid)

    @idle_work.giving_way()
    def clearing(
        self, thing: SceneObject, *, gripper: _Tool = None, part: str | None = None, avoid: str | None = None
    ) -> Clearing:
        """What to set aside, in order and each with a grasp and places, so that the object can be taken.

        It is empty if the object can be taken as it is, or with a `.reason` if no removal helps. The arguments are
        those of `grasps`.
        """

        def grasps_of(view: View, one: SceneObject) -> Grasps:
            return self._grasps_in(view, one, gripper, *((part, avoid) if one is thing else ()))

        return plan_clearing(self._where(thing)[0].view.for_planning(thing), thing, grasps_of, gripper)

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
        place = place_in(context, context.parse(as_command(where))[0], index) if isinstance(where, str) else where
        if isinstance(where, str) and place is None:
            raise InputError(f'cannot tell where "{where}" is; name a place by objects that `find` finds')
        if not isinstance(place, Place):
            raise InputError(f'where is {where!r:.40}; give words such as "in the bowl", or the destination of a "put"')
        self._where(next(iter(place.objects), thing))
        return placements_at(context, thing, place, grasp)

    @idle_work.giving_way()
    def verify(self, action: Action, later: "Scene") -> Verdict:
        """Whether a step that picks or places, and was planned on this scene, has come out as asked.

        Args:
            later: of a frame after the step, from the same camera pose unless both frames have extrinsics.
        """
        counterparts = self._counterparts(action, later)
        if action.verb not in (Verb.PICK, Verb.PLACE):
            raise InputError(f"a step that is `{action.verb}` moves no object; verify one that picks or places")
        return verdict_on(action, counterparts)

    @idle_work.giving_way()
    def resume(self, action: Action, later: "Scene") -> Action | None:
        """A step of this scene's plan as a step of `later`, to go on with or to try again after a new look.

        It is about the same object and landmarks, wherever they are now; None if one of them is not seen.
        """
        return resumed(action, self._counterparts(action, later))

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

    def _grasps_in(
        self, view: View, thing: SceneObject, gripper: _Tool, part: str | None = None, avoid: str | None = None
    ) -> Grasps:
        """The guards judge the frame as it was seen, whatever has been taken out of `view`."""
        for name, words in (("part", part), ("avoid", avoid)):
            if not (words is None or (isinstance(words, str) and words.strip())):
                raise InputError(f'{name} is {words!r:.40}; give a word such as "handle", or None')
        context, index = self._where(thing)
        if isinstance(thing, Fixture):
            return Grasps(reason=Refusal.FIXTURE, explanation=refusals.FIXTURE)
        if thing.held_by == "robot":
            return Grasps(reason=Refusal.ROBOT, explanation=refusals.HELD)
        if context.appearance.may_be_person(index):
            return Grasps(reason=Refusal.PERSON, explanation=refusals.PERSON)
        if context.view.bodies.may_be_robot(thing):
            return Grasps(reason=Refusal.ROBOT, explanation=refusals.ROBOT)
        view = view.for_planning(thing)
        if (refusal := without_depth(view, index := view.index_of(thing))) is not None:
            return refusal
        if part is None and avoid is None:
            return self.grasp_planner.grasps(view, index, gripper)
        where = where_to_hold(view, index, part=part, avoid=avoid)
        return where if isinstance(where, Grasps) else self.grasp_planner.grasps(view, index, gripper, where=where)

    def _counterparts(self, action: Action, later: "Scene") -> Counterparts:
        if not isinstance(action, Action):
            raise InputError(f"action is {action!r:.40}; give `result.action`, or a step of `result.plan`")
        if not isinstance(later, Scene):
            raise InputError(f"later is a {type(later).__name__}; give the scene of a new frame, from `grounder.look`")
        return Counterparts(self._where(action.object)[0], later.context)

    def _where(self, thing: SceneObject) -> tuple[Context, int]:
        """What any sentence about this frame has brought in counts as one of its objects."""
        context = self.context.holding(thing)
        return context, context.view.index_of(thing)

    def _repr_png_(self) -> bytes:
        return encoded(draw_objects(self.frame, self.objects, fixtures=self.fixtures), "PNG")

    def __repr__(self) -> str:
        return f"Scene({len(self.objects)} objects, {self.frame!r})"
