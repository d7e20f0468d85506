"""Turns what a caller passes to `Grounder.teach` into views of an object."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from weakref import WeakKeyDictionary

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.language.lessons import check_not_reserved
from whichone.language.parser import SentenceParser
from whichone.perception import ObjectFinder, SceneObject, View
from whichone.recognition.evidence import Appearance
from whichone.recognition.examples import TaughtView
from whichone.recognition.memory.words import MAX_EXAMPLES, checked_text

Shown = SceneObject | Frame | str | Path
"""An object of a scene, or a photo of one thing."""

_origins: WeakKeyDictionary[SceneObject, tuple[View, int]] = WeakKeyDictionary()


def remember_origins(view: View) -> None:
    """An object does not know its frame, and may be taught after its scene is gone."""
    # Copies, because a value that held its own key would never be freed.
    things = tuple(replace(thing, rests_on=None) for thing in view.objects)
    copy = View(view.frame, view.support, things, view.factors)
    for index, thing in enumerate(view.objects):
        _origins[thing] = copy, index


def taught_views_of(shown: Shown | Iterable[Shown], finder: ObjectFinder, appearance: Appearance) -> list[TaughtView]:
    several = isinstance(shown, Iterable) and not isinstance(shown, str | bytes) and not hasattr(shown, "shape")
    things = list(islice(shown, MAX_EXAMPLES + 1)) if several else [shown]  # type: ignore[arg-type]
    if not 1 <= len(things) <= MAX_EXAMPLES:
        raise InputError(f"teach from 1 to {MAX_EXAMPLES} views of the object")
    origins = (_origin(thing, finder) for thing in things)
    return [TaughtView.of(view.objects[index], index, appearance.evidence(view)) for view, index in origins]


def _origin(shown: object, finder: ObjectFinder) -> tuple[View, int]:
    match shown:
        case None:
            raise InputError("there is no object: `result.object` is None unless `result.status` is found")
        case SceneObject() if shown in _origins:
            return _origins[shown]
        case str() | Path():
            return _only_object(Frame.load(shown), finder), 0
        case Frame():
            return _only_object(shown, finder), 0
    raise InputError(
        f"cannot teach from this {type(shown).__name__}; pass one of `scene.objects`, a Frame or a photo's path"
    )


def _only_object(frame: Frame, finder: ObjectFinder) -> View:
    """A photo is taken to be filled by its object."""
    if frame.depth_m is None:
        height, width = frame.shape
        return finder.look(frame, boxes=[(0, 0, width, height)])
    view = finder.look(frame)
    if len(view.objects) != 1:
        raise InputError(
            f"the frame shows {len(view.objects)} objects, not one; teach the object of a result, or use --which"
        )
    return view


def teachable(text: str, parser: SentenceParser) -> str:
    """The words, tidied. Raises InputError if they are no name, or are reserved for commands and answers."""
    check_not_reserved(text := checked_text(text), parser)
    return text
