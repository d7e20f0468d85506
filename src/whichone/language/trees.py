"""Walking and rewriting the tree of a program."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

from whichone.language.program import (
    AnyOf,
    Bearing,
    Constraint,
    Goal,
    MemberOf,
    Move,
    Not,
    Person,
    Phrase,
    Ranked,
    Related,
    Toward,
)

Node = Phrase | Constraint | Person
Tree = TypeVar("Tree")


def walk(node: Node | None) -> Iterator[Node]:
    """The node and everything below it."""
    if node is not None:
        yield node
        for child in _children(node):
            yield from walk(child)


def rewritten(node: Tree, change: Callable[[Any], Any]) -> Tree:
    """A copy of a program, or of any part of one, in which `change` has been applied from the leaves up."""
    copy: Any = node
    if isinstance(node, tuple):
        copy = tuple(rewritten(part, change) for part in node)
    elif is_dataclass(copy) and not isinstance(copy, type):
        copy = replace(copy, **{name: rewritten(part, change) for name, part in vars(copy).items()})
    return change(copy)


def phrases_below(node: Node) -> Iterator[Phrase]:
    """The landmarks, anchors and groups that a constraint names itself."""
    for child in _children(node):
        if isinstance(child, Phrase):
            yield child
        elif child is not None:
            yield from phrases_below(child)


def landmarks_of(goals: Sequence[Goal]) -> list[Phrase]:
    return [phrase for goal in goals for phrase in phrases_below(goal)]


def with_landmarks(goals: Sequence[Goal], landmarks: Sequence[Phrase]) -> tuple[Goal, ...]:
    """With these in the places of `landmarks_of(goals)`."""
    waiting = iter(landmarks)

    def changed(goal: Any) -> Any:
        match goal:
            case Not(inner):
                return Not(changed(inner))
            case Related(landmarks=said):
                return replace(goal, landmarks=tuple(next(waiting) if isinstance(one, Phrase) else one for one in said))
            case Move(anchor=Phrase()):
                return replace(goal, anchor=next(waiting))
        return goal

    return tuple(map(changed, goals))


def _children(node: Node) -> tuple[Node | None, ...]:
    match node:
        case Phrase(children) | AnyOf(children):
            return children
        case Related(landmarks=landmarks, viewpoint=viewpoint):
            return (*landmarks, viewpoint)
        case (
            Ranked(anchor=other, viewpoint=viewpoint)
            | Move(anchor=other, viewpoint=viewpoint)
            | Bearing(landmark=other, viewpoint=viewpoint)
        ):
            return other, viewpoint
        case Toward(viewpoint=only) | MemberOf(only) | Not(only):
            return (only,)
    return ()
