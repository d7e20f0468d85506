"""What a sentence asks the robot to do with the object."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from typing_extensions import Self

from whichone.language.program import Constraint, Relation, Verb
from whichone.language.wording import say_constraint
from whichone.perception import SceneObject
from whichone.reasoning import Status
from whichone.reasoning.placing import Destination


@dataclass(frozen=True)
class Place:
    """Where something is to be put: in a relation to objects, or in a region of the table."""

    text: str
    """Such as "left of the bowl"."""
    relation: Relation | None
    """None for a region."""
    objects: tuple[SceneObject, ...]
    destination: Destination = field(repr=False)

    @classmethod
    def of(cls, place: Destination, objects: Sequence[SceneObject], said: Constraint | None = None) -> Self | None:
        """None unless all of its landmarks were found among the objects. `said` replaces its wording."""
        if any(landmark.status is not Status.FOUND for landmark in place.landmarks):
            return None
        landmarks = tuple(objects[index] for landmark in place.landmarks for index in landmark.members)
        return cls(say_constraint(said or place.place), place.relation, landmarks, place)


@dataclass(frozen=True)
class Action:
    """An order that was understood in full, and the object that it is about."""

    verb: Verb
    """pick, go_to, point_at or place."""
    object: SceneObject
    destination: Place | None = None
    """For `place`; `Scene.placements` turns it into poses."""
