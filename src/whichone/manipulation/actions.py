"""What a sentence asks the robot to do with the object."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from typing_extensions import Self

from whichone.language.program import Goal, Related, Relation, Verb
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
    """None for a region, a move, and a place that is only ruled out."""
    objects: tuple[SceneObject, ...]
    """The landmarks of that relation."""
    destination: Destination = field(repr=False)
    landmarks: tuple[tuple[SceneObject, ...], ...] = field(default=(), repr=False)
    """The things of each of the destination's landmarks."""

    @classmethod
    def of(cls, place: Destination, objects: Sequence[SceneObject], said: Sequence[Goal] = ()) -> Self | None:
        """None unless all of its landmarks were found among the objects. `said` replaces its wording."""
        if any(landmark.status is not Status.FOUND for landmark in place.landmarks):
            return None
        landmarks = tuple(objects[index] for landmark in place.own_landmarks for index in landmark.members)
        said = said or place.goals
        # "On the left side of the mug" is two goals as it is said, and may be one as it is meant.
        first, further = said[0], said[1 + len(said) - len(place.goals) :]
        first = replace(first, relation=place.relation) if isinstance(first, Related) and place.relation else first
        named = tuple(tuple(objects[index] for index in landmark.members) for landmark in place.landmarks)
        return cls(" and ".join(map(say_constraint, (first, *further))), place.relation, landmarks, place, named)


@dataclass(frozen=True)
class Action:
    """One step of an order that was understood in full, and the object that it is about."""

    verb: Verb
    """pick, go_to, point_at or place."""
    object: SceneObject
    destination: Place | None = None
    """For `place`; `Scene.placements` turns it into poses."""
    part: str | None = None
    """Of the object, as it was said: "handle", "lid"; for `go_to`, "left side"."""
    recipient: str | None = None
    """For `pick`, who is to be handed the object: "speaker", or someone else as they were named."""
    route: tuple[str, ...] = ()
    """For `go_to`, the way as it was said: "turn left", "through the door"."""
