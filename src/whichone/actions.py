"""What a sentence asks the robot to do with the object."""

from dataclasses import dataclass, field

from whichone.language.program import Relation, Verb
from whichone.perception import SceneObject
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


@dataclass(frozen=True)
class Action:
    verb: Verb
    """pick, go_to, point_at or place."""
    object: SceneObject
    destination: Place | None = None
    """For `place`; `Scene.placements` turns it into poses."""
