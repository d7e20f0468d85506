"""From programs, geometry and evidence to a belief about which object is meant. It sees no text and no pixels."""

from whichone.reasoning.belief import WRONG_PICK_COST, Belief, Status, Step, check_wrong_pick_cost
from whichone.reasoning.layout import Layout, Perspective
from whichone.reasoning.reasoner import Reasoner
from whichone.reasoning.relation_model import RelationModel
from whichone.reasoning.relations import GeometricRelations

__all__ = [
    "WRONG_PICK_COST",
    "Belief",
    "GeometricRelations",
    "Layout",
    "Perspective",
    "Reasoner",
    "RelationModel",
    "Status",
    "Step",
    "check_wrong_pick_cost",
]
