"""Walking a program, and the readings that its words leave open."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from whichone.language.program import (
    AnyOf,
    Bearing,
    Constraint,
    Degree,
    Not,
    Person,
    Phrase,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
)
from whichone.language.trees import Node, walk
from whichone.reasoning.layout import Layout

_SIDEWAYS = 0.6
"""Log odds for the robot's side. It is not fitted: a bare "left" from across the table is to be asked about."""
_AXES = {
    **dict.fromkeys([Scale.LEFT, Scale.RIGHT, Relation.LEFT_OF, Relation.RIGHT_OF], "sideways"),
    **dict.fromkeys([Scale.FRONT, Scale.BACK, Relation.IN_FRONT_OF, Relation.BEHIND], "depth"),
    **dict.fromkeys([Scale.NEAR, Scale.FAR, Relation.CLOSER_THAN, Relation.FURTHER_THAN], "distance"),
    **dict.fromkeys([Scale.TOP, Scale.BOTTOM, Relation.ABOVE, Relation.BELOW], "picture"),
}

_SIDE_OF_PERSON = {
    Relation.LEFT_OF: (Scale.LEFT,),
    Relation.RIGHT_OF: (Scale.RIGHT,),
    Relation.IN_FRONT_OF: (Scale.FRONT, Scale.MIDDLE),
    Relation.FAR_FROM: (Scale.FAR,),
    Relation.FURTHER_THAN: (Scale.FAR,),
    Relation.BEHIND: (Scale.FAR,),
}


def understood(constraints: tuple[Constraint, ...]) -> list[Constraint]:
    """Those that can be evaluated, each once."""
    return list(dict.fromkeys(without_people(one) for one in constraints if not isinstance(one, Unparsed)))


def unparsed_in(node: Node | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.words for part in walk(node) if isinstance(part, Unparsed)))


def viewpoints(node: Node, layout: Layout) -> list[tuple[Person, float]]:
    """Whose side of the table the words that name no one are meant from, with its probability."""
    parts = [] if layout.speaker is layout.robot else list(walk(node))
    for_the_robot = layout.calibration["viewpoint"]
    axes = [axis for part in parts for axis in _open_axes(part)]
    leanings = [_SIDEWAYS if axis == "sideways" else for_the_robot[axis] for axis in axes]
    if not leanings:
        return [(Person.SPEAKER, 1.0)]
    named = any(part is Person.ROBOT for part in parts) - any(part is Person.SPEAKER for part in parts)
    robot = float(expit(np.mean(leanings) + for_the_robot["same person"] * named))
    return [(Person.SPEAKER, 1 - robot), (Person.ROBOT, robot)]


def _open_axes(node: Node) -> list[str]:
    words: tuple[Scale | Relation, ...] = ()
    match node:
        case Related(relation, landmarks, viewpoint=None) if not any(isinstance(one, Person) for one in landmarks):
            words = (relation,)
        case Ranked(scales=(), viewpoint=None):
            return ["distance"]
        case Toward(scales, None) | Ranked(scales, anchor=None, viewpoint=None):
            words = scales
        case Ranked(scales, viewpoint=None):
            words = tuple(scale for scale in scales if scale not in (Scale.NEAR, Scale.FAR))
        case Bearing(viewpoint=None):
            return ["picture"]
    return [_AXES[word] for word in words if word in _AXES]


def without_people(constraint: Constraint) -> Constraint:
    """A relation to a person is a place as that person sees it: "next to me" is "near, from my side"."""
    match constraint:
        case Not(inner):
            return Not(without_people(inner))
        case AnyOf(options):
            return AnyOf(tuple(map(without_people, options)))
        case Related(relation, landmarks, degree):
            people = [landmark for landmark in landmarks if isinstance(landmark, Person)]
            things = tuple(landmark for landmark in landmarks if isinstance(landmark, Phrase))
            if people and things and relation is Relation.BETWEEN:
                return Related(Relation.IN_FRONT_OF, things, Degree.JUST, people[0])
            if people and things:
                return replace(constraint, landmarks=things, viewpoint=people[0])
            if people:
                scales = (
                    (Scale.MIDDLE,) if relation is Relation.BETWEEN else _SIDE_OF_PERSON.get(relation, (Scale.NEAR,))
                )
                return Toward(scales, people[0]) if degree is Degree.PLAIN else Ranked(scales, viewpoint=people[0])
    return constraint
