"""The seam between the reasoner and whatever judges spatial relations."""

from typing import Protocol

from whichone.base.arrays import Floats
from whichone.language.program import Degree, Relation, Scale
from whichone.perception import View
from whichone.reasoning.choice import Fit
from whichone.reasoning.layout import Layout, Perspective


class RelationModel(Protocol):
    """Judges relations between the objects of a scene. Groups and empty places are always judged by geometry."""

    def layout(self, view: View, *, speaker: str, robot: str) -> Layout:
        """The geometry of a view, for people at these sides of it. Raises InputError for a side that it cannot take."""

    def relate(self, layout: Layout, relation: Relation, degree: Degree, perspective: Perspective) -> Fit:
        """How the relation suits each pair, as arrays [subject, landmark]."""

    def first(self, layout: Layout, scale: Scale, rivals: Floats) -> Fit | None:
        """How a superlative suits each object, given how probably each is a rival; None leaves it to geometry."""
