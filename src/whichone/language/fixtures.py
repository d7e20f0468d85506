"""The nouns of fixtures, and which of them a sentence holds."""

import re

from whichone.language.concepts import Aspect, Concept
from whichone.language.nouns import plural
from whichone.language.program import Is, Phrase

_NOUNS = {
    "floor": "floor ground carpet rug",
    "table": "table desk counter countertop worktop workbench bench tabletop",
    "shelf": "shelf bookshelf bookcase rack ledge",
    "container": "bin tote crate",
    "furniture": "couch sofa armchair chair stool bed cabinet cupboard wardrobe dresser drawer nightstand fridge",
}
KIND_OF = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}
"""For each noun, the name of the segmenter's label."""
ALSO_OBJECTS = dict.fromkeys(("box", "basket", "tray", "container", "tub"), "container")
"""These are mostly said of what a hand could lift."""
SURFACES = ("floor", "table", "shelf")

_ANY = "|".join(form for noun in KIND_OF for form in (plural(noun), noun))
NOUN = re.compile(rf"\b({_ANY})\b(?!-)", re.IGNORECASE)
REGION_OF = re.compile(r"\b(?:at|in) the (?:\w+[ -]){1,3}(of) the (?:\w+ )?$", re.IGNORECASE)
"""Before a noun: "at the front of the tote" is in the tote, and not in front of it."""
SIDE_OF = re.compile(
    r"\b(?<!top )(?<!out )(?<!off )(?<!in front )(?<!to the left )(?<!to the right )of (the|this) (\w+ )?$",
    re.IGNORECASE,
)
MODIFIERS = re.compile(r"\bthe ((?:(?!the )\w+ ){1,2})$", re.IGNORECASE)
BEFORE_THE_ONLY_TABLE = re.compile(
    r"(^|\b(under|underneath|beneath|below|(go|drive|walk|come) to) )the (\w+ )?$", re.IGNORECASE
)
"""All objects are on it and touch it, so other words about it say how to move one: "tap it against the table", say."""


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
    """Whether its own noun might mean one, as "box" might."""
    return any(isinstance(one, Is) and kind_named(one.concept) for one in phrase.constraints)
