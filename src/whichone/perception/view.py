"""Everything that perception makes of one frame."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from numpy.typing import ArrayLike

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.perception.detected import Detected
from whichone.perception.factors import Factors, shipped_factors
from whichone.perception.geometry import Geometry
from whichone.perception.objects import SceneObject
from whichone.perception.support import Support


@dataclass(frozen=True, eq=False)
class View:
    frame: Frame
    support: Support | None
    """None without depth."""
    objects: tuple[SceneObject, ...]
    factors: Factors = field(default_factory=shipped_factors, repr=False)
    """By which its geometry is judged."""
    detected: Detected | None = field(default=None, repr=False)
    """None where the detector did not have to look."""

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry.of(self.objects, self.support, self.factors)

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
        """The frame's support and objects, with ids from 0. The options are those of `Grounder.look`."""
