"""From programs, geometry and evidence to a belief about which object is meant. It sees no text and no pixels."""

from whichone.reasoning.belief import WRONG_PICK_COST, Belief, Mismatch, Status, Step, check_wrong_pick_cost
from whichone.reasoning.layout import Layout, Seat
from whichone.reasoning.reasoner import Reasoner
from whichone.reasoning.wording import say, say_constraint, say_mismatch

__all__ = [
    "WRONG_PICK_COST",
    "Belief",
    "Layout",
    "Mismatch",
    "Reasoner",
    "Seat",
    "Status",
    "Step",
    "check_wrong_pick_cost",
    "say",
    "say_constraint",
    "say_mismatch",
]
