"""Everything that perception makes of one frame."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Protocol

from numpy.typing import ArrayLike

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.perception.bodies import Bodies
from whichone.perception.detected import Detected
from whichone.perception.explanation import reaches_in
from whichone.perception.factors import Factors, shipped_factors
from whichone.perception.geometry import Geometry, Relocation
from whichone.perception.objects import Fixture, SceneObject
from whichone.perception.second_look import SecondLook
from whichone.perception.support import Support


@dataclass(frozen=True, eq=False)
class View:
    frame: Frame
    support: Support | None
    """The main one, which says where up is; None without depth."""
    objects: tuple[SceneObject, ...]
    """What a sentence is judged on. Fixtures join them only for a sentence that names one."""
    factors: Factors = field(default_factory=shipped_factors, repr=False)
    """By which its geometry is judged."""
    detected: Detected | None = field(default=None, repr=False)
    """None where the detector did not have to look."""
    fixtures: tuple[Fixture, ...] = ()
    bodies: Bodies = field(default_factory=Bodies, repr=False)
    second_look: SecondLook | None = field(default=None, repr=False)
    explained: float | None = None
    """From 0 to 1: how much of the frame the segmenter accounted for."""
    moved: tuple[Relocation, ...] = ()
    """Where earlier steps of a plan will have put things. Only `geometry` heeds it."""

    @cached_property
    def geometry(self) -> Geometry:
        return reduce(Geometry.after, self.moved, Geometry.of(self.objects, self.support, self.factors))

    @cached_property
    def ids(self) -> tuple[int, ...]:
        """Of the objects, in their order."""
        return tuple(thing.id for thing in self.objects)

    def index_of(self, thing: SceneObject) -> int:
        """The object's place in `objects`. Raises InputError if it is not there."""
        if thing is None:
            raise InputError("there is no object: `result.object` is None unless `result.status` is found")
        if not any(thing is other for other in self.objects):
            raise InputError(f"{thing!r} is not one of this scene's objects; take it from `scene.objects` or a result")
        return self.objects.index(thing)

    def is_near_a_person(self, thing: SceneObject) -> bool:
        """The detector checks, if it has not looked yet and anything in view might be a body."""
        detected, suspect = (
            self.detected,
            self.support is None or self.bodies.may_show_a_body or any(map(reaches_in, self.objects)),
        )
        if detected is None and self.second_look and suspect:
            detected = self.second_look.detected
        return thing.held_by == "person" or self.bodies.is_near_a_person(thing, detected)

    def for_planning(self, *things: SceneObject) -> "View":
        """On the level of the first of the things, with all of them among its objects, and no other fixture."""
        objects = tuple(dict.fromkeys([*(one for one in self.objects if not isinstance(one, Fixture)), *things]))
        support = things[0].support or self.support
        return (
            self
            if objects == self.objects and support is self.support
            else replace(self, support=support, objects=objects)
        )


class ObjectFinder(Protocol):
    """Instance segmentation of a frame. Threads may share one."""

    def look(
        self,
        frame: Frame,
        *,
        boxes: Iterable[ArrayLike] | None = None,
        masks: Iterable[ArrayLike] | None = None,
        workspace: ArrayLike | None = None,
    ) -> View:
        """The frame's support and objects, with ids from 0. The options are those of `Grounder.look`.

        `robot_mask` is passed too, but only where the caller gave one.
        """
