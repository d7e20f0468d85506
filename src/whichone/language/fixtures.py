"""The nouns of fixtures and rooms, and when one says nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from whichone.language.concepts import Aspect, Concept
from whichone.language.program import HOSTING, Is, Known, Phrase, Program, Related
from whichone.language.trees import rewritten

_NOUNS = {
    "floor": "floor ground carpet rug",
    "table": "table desk counter countertop worktop workbench bench tabletop tablecloth",
    "shelf": "shelf bookshelf bookcase rack ledge",
    "container": "bin tote crate",
    "furniture": "couch sofa armchair chair stool bed cabinet cupboard wardrobe dresser drawer nightstand fridge",
    "room": "room kitchen bedroom bathroom office hall hallway corridor garage lounge lab garden basement workshop",
}
KIND_OF = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}
"""For each noun, the name of the segmenter's label, or "room", which is never in view."""
ALSO_OBJECTS = dict.fromkeys(("box", "basket", "tray", "container", "tub", "sink", "bathtub"), "container")
ALSO_OBJECTS |= dict.fromkeys(("stove", "oven", "microwave", "dishwasher", "refrigerator", "toilet"), "furniture")
"""The scene decides whether these mean an object or a fixture."""
SURFACES = ("floor", "table", "shelf")


def kind_named(concept: Concept) -> str | None:
    """The kind of fixture that a name may mean, by its last word."""
    return (KIND_OF | ALSO_OBJECTS).get(_last_noun(concept))


def is_fixture_noun(concept: Concept) -> bool:
    return _last_noun(concept) in KIND_OF


def _last_noun(concept: Concept) -> str:
    return concept.words.lower().rpartition(" ")[2] if concept.aspect is Aspect.NAME else ""


def has_fixture_noun(phrase: Phrase) -> bool:
    return any(isinstance(one, Is) and is_fixture_noun(one.concept) for one in phrase.constraints)


def names_a_fixture(phrase: Phrase) -> bool:
    """Whether it might mean one, as "box" might."""
    return any(
        isinstance(one, Known) or (isinstance(one, Is) and kind_named(one.concept)) for one in phrase.constraints
    )


def names_a_place(phrase: Phrase) -> bool:
    """Whether it is of a thing that stays where it is, and so is out of view where it is not found."""
    kinds = (kind_named(one.concept) for one in phrase.constraints if isinstance(one, Is))
    return has_fixture_noun(phrase) or "furniture" in kinds


def without_background(program: Program, matters: Callable[[str], bool]) -> Program:
    """Without "on the table" where that is true of everything.

    Args:
        matters: whether resting on this kind of surface tells any of the scene's objects apart.
    """

    def is_idle(constraint: object) -> bool:
        match constraint:
            case Related(relation, (Phrase(said),)) if relation in HOSTING:
                kinds = (kind_named(one.concept) for one in said if isinstance(one, Is))
                return any(kind in ("table", "floor") and not matters(kind) for kind in kinds)
        return False

    def pruned(node: Any) -> Any:
        if isinstance(node, Phrase):
            return replace(node, constraints=tuple(one for one in node.constraints if not is_idle(one)))
        if isinstance(node, Program) and node.further and is_idle(node.destination):
            return node.with_goals(node.further)
        return node

    return rewritten(program, pruned)
