"""What to call the things in a scene, where a person is shown them and an id would mean nothing."""

import numpy as np

from whichone.language.concepts import Aspect, Concept
from whichone.perception import Fixture, SceneObject
from whichone.recognition.memory import Kind
from whichone.scene import Scene


def plain_name(scene: Scene, thing: SceneObject) -> str:
    """Its colour and kind: "red mug". Unlike `Scene.describe`, it costs no search and may fit other objects too."""
    if isinstance(thing, Fixture):
        return thing.label.name.lower()
    context = scene.context.holding(thing)
    looks, index = context.appearance, context.view.index_of(thing)
    colour, noun = next(iter(looks.colours(index)), ""), next(iter(looks.names(index)), "thing")
    return noun if colour in ("", *noun.split()) else f"{colour} {noun}"


def taught_names(scene: Scene, thing: SceneObject) -> list[str]:
    """Those that probably mean this object."""
    context = scene.context.holding(thing)
    only = np.arange(len(context.objects)) == context.view.index_of(thing)
    names = (word.text for word in context.taught_words.memory.words() if word.kind is Kind.NAME)
    return [name for name in names if context.evidence.probability(Concept(Aspect.NAME, name), only).max() > 0.5]
