"""Where something is to be put, once answers have settled which objects the place is named by."""

from collections.abc import Sequence
from dataclasses import replace

from whichone.dialogue.context import Context
from whichone.dialogue.inquiry import Inquiry
from whichone.language.trees import with_landmarks
from whichone.reasoning import Belief
from whichone.reasoning.placing import Destination, destination_of


def destination_in(context: Context, belief: Belief, answered: Sequence[Inquiry] = ()) -> Destination | None:
    """The answers may be about an earlier frame than `context` is, so their objects are matched by id."""
    if answered and (parse := belief.parse):
        goals = with_landmarks(parse.program.goals, [inquiry.known for inquiry in answered])
        belief = replace(belief, parse=replace(parse, program=parse.program.with_goals(goals)))
    return destination_of(context.reasoner, belief, context.layout, context.evidence)
