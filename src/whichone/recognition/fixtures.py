"""How well a noun suits a fixture."""

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.concepts import Aspect, Concept
from whichone.language.fixtures import SURFACES, is_fixture_noun, kind_named
from whichone.perception import Fixture, FixtureKind, View
from whichone.perception.labels import Label

_ALIKE = 0.25
"""From close by, one level surface looks like another."""
_AS_AN_OBJECT = 0.3
"""That a tote is called a box."""


def fixture_probability(fixture: Fixture, kind: str) -> float:
    """That a noun of this kind would be said of it."""
    if kind == "room":
        return 0.0
    own = float(fixture.probabilities[Label[kind.upper()]])
    return min(1.0, 1.25 * own + _ALIKE * own**0.25 * (kind in SURFACES and fixture.kind is FixtureKind.SURFACE))


def to_be_looked_at(concept: Concept, view: View) -> list[bool]:
    """The segmenter's label settles most nouns, but it does not tell a couch from a bed."""
    kind = kind_named(concept)
    return [
        concept.aspect is not Aspect.NAME or (kind == "furniture" and thing.kind is FixtureKind.FURNITURE)
        if isinstance(thing, Fixture)
        else kind not in (*SURFACES, "room")
        for thing in view.objects
    ]


def by_label(concept: Concept, view: View) -> Floats:
    """The probabilities of those that are not `to_be_looked_at`."""
    kind, share = kind_named(concept), 1.0 if is_fixture_noun(concept) else _AS_AN_OBJECT
    is_telling = kind is not None and kind != "furniture"
    fits = np.array(
        [
            fixture_probability(one, kind or "") if is_telling and isinstance(one, Fixture) else 0.0
            for one in view.objects
        ]
    )
    # Beside a shelf, nobody calls the floor one.
    return share * fits * (fits / fits.max(initial=1e-9)) ** 2
