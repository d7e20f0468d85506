"""The seam for relations that another module judges, in place of the reasoner's geometry."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

from whichone.arrays import Floats
from whichone.language.program import Relation, Scale
from whichone.reasoning.choice import Fit
from whichone.reasoning.layout import Layout

RELATION_OF_SCALE = {
    Scale.LEFT: Relation.LEFT_OF,
    Scale.RIGHT: Relation.RIGHT_OF,
    Scale.BACK: Relation.BEHIND,
    Scale.FRONT: Relation.IN_FRONT_OF,
    Scale.FAR: Relation.FURTHER_THAN,
    Scale.NEAR: Relation.CLOSER_THAN,
    Scale.BIG: Relation.BIGGER_THAN,
    Scale.SMALL: Relation.SMALLER_THAN,
}
"""The leftmost is the one that is left of the others."""
_RIVAL_PASSED = 8.0
"""The preference for each rival that an object surely comes before."""


@dataclass(frozen=True, eq=False, kw_only=True)
class JudgedLayout(Layout):
    truths: Mapping[Relation, Floats]
    """[subject, landmark]: the probability that the relation holds, as the camera sees it."""

    @classmethod
    def of(cls, layout: Layout, truths: Mapping[Relation, Floats]) -> Self:
        return cls(**{field.name: getattr(layout, field.name) for field in fields(Layout)}, truths=truths)


def judged_relation(layout: Layout, relation: Relation | None) -> Floats | None:
    return layout.truths.get(relation) if relation and isinstance(layout, JudgedLayout) else None


def judged_first(layout: Layout, scale: Scale, rivals: Floats) -> Fit | None:
    """Equation 15 of Tziafas and Kasaei: the first on a scale has its relation to most of its rivals."""
    truth = judged_relation(layout, RELATION_OF_SCALE.get(scale))
    return None if truth is None else Fit.preferring(_RIVAL_PASSED * truth @ rivals)
